use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use minamo_core::{Error, Result, check_finite};

use crate::Land;

/// The least radius of a line, in cells. A thinner dam would leak between them.
const LEAST_RADIUS: f32 = 1.5;

/// A change to the land. Water that stands on rising ground is lifted with it, and runs off.
///
/// Along a line, a radius under one and a half cells counts as that.
#[derive(Clone)]
pub struct Edit {
    corners: [Vec2; 2],
    /// Of a line, which reaches this far beyond its corners.
    radius: Option<f32>,
    /// From a place, the ground there, and that radius.
    pub(crate) height: Arc<dyn Fn(Vec2, f32, f32) -> f32 + Send + Sync>,
    /// All that it was made from.
    numbers: [f32; 5],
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
        let height = Arc::new(move |at, ground, _| height(at, ground));
        Self { corners: [a.min(b), a.max(b)], radius: None, height, numbers: [a.x, a.y, b.x, b.y, 0.0] }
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
        let height = Arc::new(move |at: Vec2, ground: f32, radius: f32| {
            let share = ((at - from).dot(line) / line.length_squared().max(1e-12)).clamp(0.0, 1.0);
            shape(ground, (at.distance(from + line * share) / radius).min(1.0))
        });
        Self {
            corners: [from.min(to), from.max(to)],
            radius: Some(radius),
            height,
            numbers: [from.x, from.y, to.x, to.y, size],
        }
    }

    pub(crate) fn validate(&self, land: &Land) -> Result<()> {
        check_finite("an edit's numbers", &self.numbers)?;
        if let Some(radius) = self.radius.filter(|radius| !(f32::MIN_POSITIVE..f32::INFINITY).contains(radius)) {
            return Err(Error::Value(format!("an edit's radius must be above 0, not {radius}")));
        }
        let [least, most] = self.reach_on(land);
        land.check_holds("an edit", land.center.xz().max(least).min(most))
    }

    pub(crate) fn radius_on(&self, land: &Land) -> f32 {
        self.radius.map_or(0.0, |radius| radius.max(LEAST_RADIUS * land.cell))
    }

    /// The least and the greatest x and z that it may change.
    pub(crate) fn reach_on(&self, land: &Land) -> [Vec2; 2] {
        [self.corners[0] - self.radius_on(land), self.corners[1] + self.radius_on(land)]
    }

    /// The same edit, once what was at `p` is at `p - by`.
    pub(crate) fn shifted(&self, by: Vec3) -> Self {
        let before = self.height.clone();
        let height =
            Arc::new(move |at: Vec2, ground: f32, radius: f32| before(at + by.xz(), ground + by.y, radius) - by.y);
        Self { corners: self.corners.map(|corner| corner - by.xz()), height, ..*self }
    }
}

/// At `level` out to half the radius, and from there down or up to the ground.
fn levelled(ground: f32, level: f32, out: f32) -> f32 {
    let share = (2.0 - 2.0 * out).min(1.0);
    ground + (level - ground) * share * share * (3.0 - 2.0 * share)
}
