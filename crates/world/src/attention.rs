//! Where a camera's ripple grid should lie: on what stands out most in its view.

use glam::{Vec2, Vec3, Vec3Swizzles};
use minamo_core::Camera;
use minamo_water::Waves;

use crate::bodies::Bodies;

/// In sides of the grid: how far its middle lies from what it follows, at the most, so that the wake behind has room.
const LEAD: f32 = 0.25;

/// In sides of the grid. All that is nearer the eye than this counts as this far, and as seen.
const NEAR: f32 = 0.3;

/// A body's weight is its length times its speed in metres a second, kept within these.
const SPEEDS: [f32; 2] = [0.25, 2.0];

/// What a grid follows stays its subject until another stands out this many times more.
const LOYALTY: f32 = 2.0;

/// With nothing to follow, a grid lies where the camera looks, but no more than this many eye heights away.
const FURTHEST_LOOK: f32 = 3.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Subject {
    Body(u64),
    /// A splash or a touch.
    Spot,
}

/// Where the water was lately disturbed, and by something how wide.
#[derive(Debug, Clone, Copy)]
pub struct Spot {
    pub at: Vec2,
    pub width: f32,
}

/// What one camera attends to.
#[derive(Debug, Clone, Copy)]
pub struct Attention {
    pub subject: Option<Subject>,
    /// Of the grid.
    pub center: Vec2,
}

pub struct Happenings<'a> {
    pub waves: &'a Waves,
    pub bodies: &'a Bodies,
    /// Oldest first.
    pub spots: Vec<Spot>,
    /// Of a grid.
    pub side: f32,
}

impl Happenings<'_> {
    pub fn attention(&self, camera: &Camera, before: Option<Attention>) -> Attention {
        let near = NEAR * self.side;
        let looked_at = self.looked_at(camera);
        let eye = if camera.is_orthographic() { looked_at } else { camera.eye() };
        // How large a thing of this weight looks, if it is seen.
        let prominence = |subject: Subject, at: Vec2, weight: f32| {
            let point = Vec3::new(at.x, looked_at.y, at.y);
            let is_in_view = camera.project(point).is_some_and(|uv| (uv - 0.5).abs().max_element() < 0.6);
            let is_followed = before.is_some_and(|before| before.subject == Some(subject));
            let loyalty = if is_followed { LOYALTY } else { 1.0 };
            (is_in_view || at.distance(eye.xz()) < near).then(|| loyalty * weight / point.distance(eye).max(near))
        };

        let followed = self
            .bodies
            .afloat
            .iter()
            .filter(|(_, afloat)| afloat.is_followed && afloat.waterline.draught > -afloat.waterline.length);
        let bodies = followed.filter_map(|(id, afloat)| {
            let body = afloat.waterline;
            let weight = body.length * body.velocity.xz().length().clamp(SPEEDS[0], SPEEDS[1]);
            Some((prominence(Subject::Body(*id), body.position, weight)?, Subject::Body(*id), self.behind(*id)?))
        });
        // The newest one that is seen. The grid stays where it is if it has room for that.
        let spot = self.spots.iter().rev().find_map(|spot| {
            let has_room = |center: &Vec2| (spot.at - center).abs().max_element() < NEAR * self.side;
            let center = before.map(|before| before.center).filter(has_room).unwrap_or(spot.at);
            Some((prominence(Subject::Spot, spot.at, spot.width * SPEEDS[0])?, Subject::Spot, center))
        });
        match bodies.chain(spot).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, subject, center)) => Attention { subject: Some(subject), center },
            None => Attention { subject: None, center: looked_at.xz() },
        }
    }

    /// The middle of a grid that follows this body.
    pub fn behind(&self, id: u64) -> Option<Vec2> {
        let body = self.bodies.afloat.get(&id)?.waterline;
        // A round thing may go any way.
        let lead = ((1.0 - body.beam / body.length) * 2.0).clamp(0.0, 1.0) * LEAD * self.side;
        Some(body.position - body.heading * lead)
    }

    /// A point of the water near the middle of the view.
    fn looked_at(&self, camera: &Camera) -> Vec3 {
        let ray = camera.ray([0.5, 0.5]);
        let under = ray.origin.with_y(self.waves.calm_height_at(ray.origin));
        let hit = ray.hit_plane(under, Vec3::Y).unwrap_or(ray.origin + ray.direction * self.side);
        let furthest = (LEAD * self.side).max(FURTHEST_LOOK * (ray.origin.y - under.y));
        under + (hit - under).with_y(0.0).clamp_length_max(furthest)
    }
}
