//! The surface as it is drawn, for things that float on it.

use glam::{Affine2, IVec2, Mat2, Vec2, Vec3, Vec3Swizzles};

use crate::horizon_mesh::Rings;
use crate::patch_reader::PatchReader;
use crate::ripples::Ripples;
use crate::surface::Moment;
use crate::{SurfacePoint, Waves};

/// Where the vertices of the drawn mesh rest.
#[derive(Debug, Clone, Copy)]
pub enum Lattice {
    Endless(Rings),
    /// From whole cells to the world's x and z.
    Square(Affine2),
}

impl Lattice {
    /// The cell size that the vertex shader gives to `displace`.
    fn filter(&self, rest: Vec2) -> f32 {
        match *self {
            Self::Endless(rings) => rings.filter(rest),
            Self::Square(_) => 0.0,
        }
    }

    /// Gives where a vertex rests, by its place from the first corner of the cell that holds `rest`.
    fn around(self, rest: Vec2) -> impl Fn(IVec2) -> Vec2 {
        let (size, cell) = match self {
            Self::Endless(rings) => rings.cell_at(rest),
            Self::Square(to_world) => (0.0, to_world.inverse().transform_point2(rest).floor()),
        };
        move |step| match self {
            Self::Endless(rings) => rings.vertex(size, cell + step.as_vec2()),
            Self::Square(to_world) => to_world.transform_point2(cell + step.as_vec2()),
        }
    }
}

/// All that shapes the surface.
pub struct Floating<'a> {
    pub waves: &'a Waves,
    pub moment: &'a Moment,
    pub ripples: &'a Ripples,
    pub flow: &'a PatchReader,
    /// `None` where there is no one mesh to follow.
    pub lattice: Option<Lattice>,
}

impl Floating<'_> {
    pub fn height_at(&self, at: Vec2) -> f32 {
        let (rest, height) = self.waves.filtered_height(at, self.lattice.map_or(0.0, |lattice| lattice.filter(at)));
        self.lattice
            .and_then(|lattice| self.drawn_height(lattice, at, rest))
            .unwrap_or_else(|| height + self.ripples.at(at).0)
    }

    pub fn surface_at(&self, at: Vec2) -> SurfacePoint {
        let (rest, point) = self.waves.filtered_at(at, self.lattice.map_or(0.0, |lattice| lattice.filter(at)));
        let mut point = self.ripples.add_to(point, at);
        point.height = self.lattice.and_then(|lattice| self.drawn_height(lattice, at, rest)).unwrap_or(point.height);
        let params = &self.moment.params;
        let current = match (&self.moment.flow, &self.flow.latest) {
            (None, _) => Vec2::from_angle(params.wind_angle.to_radians()),
            (_, read) => read.as_ref().map_or(Vec2::ZERO, |flow| flow.at(rest) * 2.0 - 1.0),
        };
        point.velocity += Vec3::new(current.x * params.flow_speed, 0.0, current.y * params.flow_speed);
        point
    }

    /// On the mesh's triangle over `at`. That is nearly always in the cell that holds `rest`, and else in one beside it.
    /// At the edge of a ring, it may be in the next.
    fn drawn_height(&self, lattice: Lattice, at: Vec2, rest: Vec2) -> Option<f32> {
        let nudges = [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
        nudges.into_iter().find_map(|nudge| self.height_near(lattice, at, rest + nudge * lattice.filter(rest)))
    }

    fn height_near(&self, lattice: Lattice, at: Vec2, rest: Vec2) -> Option<f32> {
        let rest_of = lattice.around(rest);
        let vertex = |place: IVec2| {
            let rest = rest_of(place);
            let moved = self.waves.displaced(rest, lattice.filter(rest));
            moved + Vec3::Y * self.ripples.at(moved.xz()).0
        };
        let cells = [0, -1, 1].into_iter().flat_map(|y| [0, -1, 1].map(|x| IVec2::new(x, y)));
        cells.into_iter().find_map(|cell| {
            let [right, below] = [IVec2::X, IVec2::Y].map(|step| vertex(cell + step));
            [cell, cell + 1].into_iter().find_map(|corner| {
                let corner = vertex(corner);
                let weights =
                    Mat2::from_cols((right - corner).xz(), (below - corner).xz()).inverse() * (at - corner.xz());
                let is_inside = weights.cmpge(Vec2::splat(-1e-3)).all() && weights.element_sum() <= 1.001;
                is_inside.then(|| corner.y + weights.dot(Vec2::new(right.y, below.y) - corner.y))
            })
        })
    }
}
