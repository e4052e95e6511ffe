//! Projects the ripples, and lists those that reach each tile of the screen.

use std::time::Duration;

use glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use minamo_core::{Camera, Viewport};

use crate::{GrabRippleParams, Model, Placement, Ripple};

const TILES: UVec2 = UVec2::new(24, 16);

/// Texels in a row of the records' texture, and of the lists'.
pub const RECORD_ROW: u32 = 256;
pub const LIST_ROW: u32 = 1024;

/// A ripple as the shader reads it. "Disc" coordinates are the triangle's `c / radius`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Record {
    /// The rows of the homography from NDC to the disc. Their last fields hold the strength; the age, or -1 for a
    /// ripple that lasts; and the distance over which it fades into the scene.
    disc_from_ndc: [Vec4; 3],
    depth_from_ndc: Vec4,
    /// The columns of the map from the disc to clip space.
    clip_from_disc: [Vec4; 3],
    /// Left, top, right and bottom on the screen, in UV.
    bounds: Vec4,
}

/// How the ripples are seen in one frame.
pub struct Sight<'a> {
    pub params: &'a GrabRippleParams,
    pub camera: &'a Camera,
    pub viewport: Viewport,
    pub reversed_z: bool,
    pub time: Duration,
}

#[derive(Default)]
pub struct Screen {
    /// Nearest first, and padded to whole rows.
    pub records: Vec<Record>,
    pub count: u32,
    /// Where each tile's list starts, then the lists, padded to whole rows.
    pub lists: Vec<u32>,
}

impl Screen {
    /// Lays out `ripples`, and returns the part of the frame that they can look up, if any shows.
    pub fn arrange(&mut self, sight: &Sight<'_>, ripples: &[Ripple]) -> Option<Viewport> {
        let matrices = (sight.camera.view_projection(), sight.camera.view.inverse());
        self.records.clear();
        self.records.extend(ripples.iter().filter_map(|ripple| sight.project(ripple, &matrices)));
        let depth = |record: &Record| record.clip_from_disc[2].z / record.clip_from_disc[2].w.max(1e-9);
        let away = if sight.reversed_z { -1.0 } else { 1.0 };
        self.records.sort_by(|a, b| (away * depth(a)).total_cmp(&(away * depth(b))));
        self.count = self.records.len() as u32;

        let covered = self
            .records
            .iter()
            .map(|record| record.bounds)
            .reduce(|a, b| (a.xy().min(b.xy()), a.zw().max(b.zw())).into())?;
        // Ripples add, so together they can reach as far as each does in turn.
        let reach: f32 = self.records.iter().map(|record| sight.reach(record)).sum();
        self.list_by_tile();
        let row = RECORD_ROW as usize * size_of::<Vec4>() / size_of::<Record>();
        self.records.resize(self.records.len().next_multiple_of(row), bytemuck::Zeroable::zeroed());

        let size = UVec2::new(sight.viewport.width, sight.viewport.height);
        let min = ((covered.xy() - reach) * size.as_vec2() - 2.0).as_uvec2().min(size - 1);
        let max = ((covered.zw() + reach) * size.as_vec2() + 3.0).as_uvec2().clamp(min + 1, size);
        Some(Viewport::new(sight.viewport.x + min.x, sight.viewport.y + min.y, max.x - min.x, max.y - min.y))
    }

    /// A counting sort by tile, which keeps each list in the order of the records.
    fn list_by_tile(&mut self) {
        fn for_each_tile(record: &Record, mut visit: impl FnMut(usize)) {
            let [first, last] =
                [record.bounds.xy(), record.bounds.zw()].map(|uv| (uv * TILES.as_vec2()).as_uvec2().min(TILES - 1));
            for y in first.y..=last.y {
                (first.x..=last.x).for_each(|x| visit((y * TILES.x + x) as usize));
            }
        }
        let (lists, starts) = (&mut self.lists, TILES.element_product() as usize + 1);
        lists.clear();
        lists.resize(starts, 0);
        self.records.iter().for_each(|record| for_each_tile(record, |tile| lists[tile] += 1));
        let mut end = starts as u32;
        for count in lists.iter_mut() {
            end += *count;
            *count = end;
        }
        // Each tile now holds the end of its list. Filling backwards brings that to its start.
        lists.resize(end.next_multiple_of(LIST_ROW) as usize, 0);
        for (index, record) in self.records.iter().enumerate().rev() {
            for_each_tile(record, |tile| {
                lists[tile] -= 1;
                let entry = lists[tile] as usize;
                lists[entry] = index as u32;
            });
        }
    }
}

impl Sight<'_> {
    /// `None` for a ripple that has not begun, is off screen, or has no area there.
    fn project(&self, ripple: &Ripple, (clip_from_world, world_from_view): &(Mat4, Mat4)) -> Option<Record> {
        let age = match ripple.life {
            Some((start, lifetime)) => self.time.checked_sub(start)?.div_duration_f32(lifetime),
            None => -1.0,
        };
        let in_world = |right: Vec4, up: Vec4, center: Vec4| {
            let fog = (-self.params.fog * center.distance(world_from_view.w_axis)).exp();
            ([right, -up, center].map(|column| *clip_from_world * column), fog, 0.15 * right.length())
        };
        let ([right, down, center], fog, softness) = match ripple.placement {
            Placement::Screen { center, radius } => {
                let aspect = self.viewport.aspect();
                let extent = 2.0 * radius * aspect.min(1.0) / Vec2::new(aspect, -1.0);
                let center =
                    ((center - 0.5) * Vec2::new(2.0, -2.0)).extend(if self.reversed_z { 1.0 - 1e-6 } else { 1e-6 });
                ([Vec4::X * extent.x, Vec4::Y * extent.y, center.extend(1.0)], 1.0, 0.0)
            }
            Placement::Facing { center, radius } => {
                in_world(world_from_view.x_axis * radius, world_from_view.y_axis * radius, center.extend(1.0))
            }
            Placement::World(transform) => in_world(transform.x_axis, transform.y_axis, transform.w_axis),
        };

        // Tiling and offset move the circle within the UVs. The triangle moves with it, so it never cuts the circle.
        let params = self.params;
        let tiling = Vec2::new(params.tiling_u, params.tiling_v);
        let per_uv = 1.0 / GrabRippleParams::DEFAULT.radius;
        let shift = ((0.5 - Vec2::new(params.offset_u, params.offset_v)) / tiling - 0.5) * per_uv;
        let scale = params.radius * per_uv / tiling;
        let clip_from_disc @ [right, down, center] =
            [right * scale.x, down * scale.y, center + right * shift.x + down * shift.y];

        let bounds = bounds(clip_from_disc)?;
        let to_disc = Mat3::from_cols(right.xyw(), down.xyw(), center.xyw()).try_inverse()?.transpose();
        let strength = ripple.strength * fog * (1.0 - age.max(0.0));
        (to_disc.is_finite() && strength != 0.0).then(|| Record {
            disc_from_ndc: [
                to_disc.x_axis.extend(strength),
                to_disc.y_axis.extend(age),
                to_disc.z_axis.extend(softness),
            ],
            depth_from_ndc: (to_disc * Vec3::new(right.z, down.z, center.z)).extend(0.0),
            clip_from_disc,
            bounds,
        })
    }

    /// The furthest that a ripple can move a lookup, in UV.
    fn reach(&self, record: &Record) -> f32 {
        let across = match self.params.model {
            Model::Classic => 2.0 * self.params.radius,
            Model::Smooth => (record.bounds.zw() - record.bounds.xy()).max_element() / 2.0,
        };
        across * self.params.power / 100.0 * (1.0 + self.params.fringe) * record.disc_from_ndc[0].w.abs()
    }
}

/// The screen rectangle around the disc, in UV; all of it where the disc crosses the camera's plane.
fn bounds([right, down, center]: [Vec4; 3]) -> Option<Vec4> {
    let corners = [center - right - down, center + right - down, center - right + down, center + right + down];
    if corners.iter().any(|corner| corner.w <= 1e-6) {
        return corners.iter().any(|corner| corner.w > 1e-6).then_some(Vec4::new(0.0, 0.0, 1.0, 1.0));
    }
    let [a, b, c, d] = corners.map(|corner| corner.xy() / corner.w * Vec2::new(0.5, -0.5) + 0.5);
    let (min, max) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
    (min.cmplt(Vec2::ONE).all() && max.cmpgt(Vec2::ZERO).all()).then(|| (min, max).into())
}
