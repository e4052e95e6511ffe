use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use minamo_core::{Error, Result, check_finite};

/// A change to the land. Water that stands on rising ground is lifted with it, and runs off.
#[derive(Clone)]
pub struct Edit {
    pub(crate) corners: [Vec2; 2],
    pub(crate) height: Arc<dyn Fn(Vec2, f32) -> f32 + Send + Sync>,
    /// What was wrong with its numbers.
    pub(crate) validity: Result<()>,
}

impl Edit {
    /// Within the rectangle between two corners, `height` is given a world x and z and the ground's y, and returns the
    /// new y. Where that is not finite, the ground stays.
    pub fn from_fn(
        corner: impl Into<Vec2>,
        opposite: impl Into<Vec2>,
        height: impl Fn(Vec2, f32) -> f32 + Send + Sync + 'static,
    ) -> Self {
        let (a, b) = (corner.into(), opposite.into());
        let validity = check_finite("the place of an edit", &[a.x, a.y, b.x, b.y]);
        Self { corners: [a.min(b), a.max(b)], height: Arc::new(height), validity }
    }

    /// Raises a ridge along a line, by `height` on the line and by nothing at `radius` from it. Below 0, it digs a channel.
    pub fn raise(from: impl Into<Vec2>, to: impl Into<Vec2>, radius: f32, height: f32) -> Self {
        Self::along(from.into(), to.into(), radius, height, move |ground, out| {
            ground + height * (1.0 - out * out) * (1.0 - out * out)
        })
    }

    /// Builds a dam along a line, with a level top at the world's y of `top`. Higher ground stays as it is.
    pub fn dam(from: impl Into<Vec2>, to: impl Into<Vec2>, radius: f32, top: f32) -> Self {
        Self::along(from.into(), to.into(), radius, top, move |ground, out| ground.max(levelled(ground, top, out)))
    }

    /// Cuts a gate or a canal along a line, with a level floor at the world's y of `floor`. Lower ground stays as it is.
    pub fn cut(from: impl Into<Vec2>, to: impl Into<Vec2>, radius: f32, floor: f32) -> Self {
        Self::along(from.into(), to.into(), radius, floor, move |ground, out| ground.min(levelled(ground, floor, out)))
    }

    /// `shape` takes the ground, and the distance from the line as a share of the radius.
    fn along(
        from: Vec2,
        to: Vec2,
        radius: f32,
        size: f32,
        shape: impl Fn(f32, f32) -> f32 + Send + Sync + 'static,
    ) -> Self {
        let line = to - from;
        let mut edit = Self::from_fn(from.min(to) - radius, from.max(to) + radius, move |at, ground| {
            let share = ((at - from).dot(line) / line.length_squared().max(1e-12)).clamp(0.0, 1.0);
            shape(ground, (at.distance(from + line * share) / radius).min(1.0))
        });
        edit.validity = match radius > 0.0 {
            true => check_finite("an edit's numbers", &[from.x, from.y, to.x, to.y, radius, size]),
            false => Err(Error::Value(format!("an edit's radius must be above 0, not {radius}"))),
        };
        edit
    }

    /// The same edit, once what was at `p` is at `p - by`.
    pub(crate) fn shifted(&self, by: Vec3) -> Self {
        let height = self.height.clone();
        let [least, most] = self.corners.map(|corner| corner - by.xz());
        Self::from_fn(least, most, move |at, ground| height(at + by.xz(), ground + by.y) - by.y)
    }
}

/// At `level` out to half the radius, and from there down or up to the ground.
fn levelled(ground: f32, level: f32, out: f32) -> f32 {
    let share = (2.0 - 2.0 * out).min(1.0);
    ground + (level - ground) * share * share * (3.0 - 2.0 * share)
}
