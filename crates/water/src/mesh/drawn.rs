//! The surface as it is drawn, for things that float on it.

use glam::{Affine2, IVec2, Mat2, Vec2, Vec3, Vec3Swizzles};

use super::rings::Rings;
use crate::{Ripples, SurfacePoint, Waves};

/// Where the vertices of the drawn mesh rest.
#[derive(Debug, Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "it is made anew in each frame, where a box would allocate")]
pub enum Lattice {
    Endless(Rings),
    /// From whole cells to the world's x and z.
    Square(Affine2),
}

impl Lattice {
    /// The cell size that the vertex shader gives to `displace`.
    fn filter(&self, rest: Vec2) -> f32 {
        match self {
            Self::Endless(rings) => rings.filter(rest),
            Self::Square(_) => 0.0,
        }
    }

    /// Gives where a vertex rests, by its place from the first corner of the cell that holds `rest`.
    fn around(&self, rest: Vec2) -> impl Fn(IVec2) -> Vec2 {
        let (ring, cell) = match self {
            Self::Endless(rings) => rings.cell_at(rest),
            Self::Square(to_world) => (0, to_world.inverse().transform_point2(rest).floor()),
        };
        move |step| match self {
            Self::Endless(rings) => rings.vertex(ring, cell + step.as_vec2()),
            Self::Square(to_world) => to_world.transform_point2(cell + step.as_vec2()),
        }
    }
}

/// All that shapes the surface.
pub struct Drawn<'a> {
    pub waves: &'a Waves,
    pub ripples: &'a Ripples,
    /// `None` where there is no one mesh to follow.
    pub lattice: Option<&'a Lattice>,
}

impl Drawn<'_> {
    fn filter(&self, at: Vec2) -> f32 {
        self.lattice.map_or(0.0, |lattice| lattice.filter(at))
    }

    pub fn height_at(&self, point: Vec3) -> f32 {
        let at = point.xz();
        let (rest, height) = self.waves.filtered_height(point, self.filter(at));
        self.lattice
            .and_then(|lattice| self.drawn_height(lattice, at, rest))
            .unwrap_or_else(|| height + self.ripples.height_at(at))
    }

    pub fn surface_at(&self, point: Vec3) -> SurfacePoint {
        let at = point.xz();
        let (rest, surface) = self.waves.filtered_at(point, self.filter(at));
        let mut surface = self.ripples.add_to(surface, at);
        surface.height =
            self.lattice.and_then(|lattice| self.drawn_height(lattice, at, rest)).unwrap_or(surface.height);
        surface.velocity += self.waves.base.flow_at(rest, self.waves.base.calm_at(point).slope);
        surface
    }

    pub fn water_at(&self, point: Vec3) -> Option<SurfacePoint> {
        let calm = Some(self.waves.base.calm_at(point)).filter(|calm| calm.is_inside)?;
        Some(self.surface_at(point)).filter(|surface| self.waves.base.holds(point, &calm, surface.height))
    }

    /// On the mesh's triangle over `at`. That is nearly always in the cell that holds `rest`, and else in one beside it.
    /// At the edge of a ring, it may be in the next.
    fn drawn_height(&self, lattice: &Lattice, at: Vec2, rest: Vec2) -> Option<f32> {
        let nudges = [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
        nudges.into_iter().find_map(|nudge| self.height_near(lattice, at, rest + nudge * lattice.filter(rest)))
    }

    fn height_near(&self, lattice: &Lattice, at: Vec2, rest: Vec2) -> Option<f32> {
        let rest_of = lattice.around(rest);
        let vertex = |place: IVec2| {
            let rest = rest_of(place);
            let moved = self.waves.displaced(rest, lattice.filter(rest));
            moved + Vec3::Y * self.ripples.height_at(moved.xz())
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
