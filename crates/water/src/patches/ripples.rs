use std::time::Duration;

use glam::{Vec2, Vec3};
use minamo_shaders::water::disturbance::DISTURBANCE_RIM;

use super::reader::Snapshot;
use crate::SurfacePoint;
use crate::math::ease;

/// The ripples are carried forward by at most this many seconds, from when they were read.
const LONGEST_GUESS: f32 = 0.05;

/// The water's disturbances, as they were last read back. It needs no device, so game code on any thread can keep a clone.
#[derive(Debug, Clone, Default)]
pub struct Ripples {
    pub(crate) patches: Vec<ReadPatch>,
    pub(crate) time: Duration,
}

#[derive(Debug, Clone)]
pub struct ReadPatch {
    pub latest: Snapshot,
    pub earlier: Option<Snapshot>,
    /// Metres in one of its units of height.
    pub scale: f32,
}

impl Ripples {
    /// `point`, which the waves have over `at`, with these ripples on it.
    pub fn add_to(&self, point: SurfacePoint, at: Vec2) -> SurfacePoint {
        let Some(patch) = self.patch_at(at) else { return point };
        let texel = patch.latest.texels.texel();
        let rise =
            |step: Vec2| (patch.at(at + step, self.time).0 - patch.at(at - step, self.time).0) / (2.0 * step.length());
        let slope = Vec3::new(rise(texel * Vec2::X), 0.0, rise(texel * Vec2::Y));
        let (height, rising) = patch.at(at, self.time);
        SurfacePoint {
            height: point.height + height,
            normal: (point.normal / point.normal.y - slope).normalize(),
            velocity: point.velocity + Vec3::Y * rising,
        }
    }

    pub(crate) fn shift_origin(&mut self, by: Vec2) {
        let snapshots = self.patches.iter_mut().flat_map(|patch| patch.earlier.iter_mut().chain([&mut patch.latest]));
        snapshots.for_each(|snapshot| snapshot.texels.center -= by);
    }

    pub(crate) fn height_at(&self, at: Vec2) -> f32 {
        self.patch_at(at).map_or(0.0, |patch| patch.at(at, self.time).0)
    }

    /// Of those that overlap, the one whose edge is furthest.
    fn patch_at(&self, at: Vec2) -> Option<&ReadPatch> {
        self.patches.iter().max_by(|a, b| a.latest.texels.inset(at).total_cmp(&b.latest.texels.inset(at)))
    }
}

impl ReadPatch {
    /// The height, and how fast that rises: the twin of `disturbance_at` in `disturbance.wesl`.
    fn at(&self, at: Vec2, time: Duration) -> (f32, f32) {
        let Snapshot { time: read_at, texels } = &self.latest;
        let scale = self.scale * ease(0.0, DISTURBANCE_RIM, texels.inset(at));
        let height = texels.at(at).x;
        let since = |earlier: &Snapshot| (height - earlier.texels.at(at).x) / (*read_at - earlier.time).as_secs_f32();
        let rising = self.earlier.as_ref().map_or(0.0, since);
        let late = time.saturating_sub(*read_at).as_secs_f32().min(LONGEST_GUESS);
        ((height + rising * late) * scale, rising * scale)
    }
}
