use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, Vec3};

use crate::SurfacePoint;
use crate::patch_reader::{PatchReader, Snapshot};
use crate::surface::Moment;

/// The ripples are carried forward by at most this many seconds, from when they were read.
const LONGEST_GUESS: f32 = 0.05;

/// The water's disturbance, as it was last read back. It needs no device, so game code on any thread can keep a clone.
#[derive(Debug, Clone, Default)]
pub struct Ripples {
    latest: Option<Arc<Snapshot>>,
    earlier: Option<Arc<Snapshot>>,
    /// Metres in one of its units of height.
    scale: f32,
    time: Duration,
}

impl Ripples {
    pub(crate) fn new(reader: &PatchReader, moment: &Moment) -> Self {
        let scale = moment.disturbance.as_ref().map_or(0.0, |patch| patch.height_unit() * moment.params.disturbance);
        Self { latest: reader.latest.clone(), earlier: reader.earlier.clone(), scale, time: moment.time }
    }

    /// `point`, which the waves have over `at`, with these ripples on it.
    pub fn add_to(&self, point: SurfacePoint, at: Vec2) -> SurfacePoint {
        let Some(texel) = self.latest.as_ref().map(|latest| latest.texel()) else { return point };
        let rise = |step: Vec2| (self.at(at + step).0 - self.at(at - step).0) / (2.0 * step.length());
        let (slope, (height, rising)) = (Vec3::new(rise(texel * Vec2::X), 0.0, rise(texel * Vec2::Y)), self.at(at));
        SurfacePoint {
            height: point.height + height,
            normal: (point.normal / point.normal.y - slope).normalize(),
            velocity: point.velocity + Vec3::Y * rising,
        }
    }

    /// The height, and how fast that rises: the twin of `disturbance_at` in `surface.wgsl`.
    pub(crate) fn at(&self, at: Vec2) -> (f32, f32) {
        let Some(latest) = &self.latest else { return (0.0, 0.0) };
        let inset = (latest.uv(at).min(1.0 - latest.uv(at)).min_element() / 0.02).clamp(0.0, 1.0);
        let (scale, height) = (self.scale * inset * inset * (3.0 - 2.0 * inset), latest.at(at).x);
        let rising = self
            .earlier
            .as_ref()
            .map_or(0.0, |earlier| (height - earlier.at(at).x) / (latest.time - earlier.time).as_secs_f32());
        let late = self.time.saturating_sub(latest.time).as_secs_f32().min(LONGEST_GUESS);
        ((height + rising * late) * scale, rising * scale)
    }
}
