use glam::Vec2;
use minamo_scenery::Orbit;

use crate::{Action, Pointer};

/// Moves an [`Orbit`] with a pointer.
#[derive(Debug, Clone, Copy, Default)]
pub struct Steering {
    /// The finger that is dragging, and where it last was.
    grip: Option<(u64, Vec2)>,
}

impl Steering {
    /// Follows a drag with any button, and the wheel.
    pub fn follow(&mut self, orbit: &mut Orbit, pointer: &Pointer) {
        match (pointer.action, self.grip) {
            (Action::Press, None) => self.grip = Some((pointer.finger, pointer.at)),
            (Action::Move, Some((finger, before))) if finger == pointer.finger => {
                self.grip = Some((finger, pointer.at));
                orbit.turn(pointer.at - before);
            }
            (Action::Lift, Some((finger, _))) if finger == pointer.finger => self.grip = None,
            _ => Self::follow_secondary(orbit, pointer),
        }
    }

    /// Follows only a drag with the other button, and the wheel.
    pub fn follow_secondary(orbit: &mut Orbit, pointer: &Pointer) {
        match pointer.action {
            Action::Turn => orbit.turn(pointer.at),
            Action::Zoom => orbit.zoom(pointer.at.y),
            _ => {}
        }
    }
}
