//! What fingers do to a flow: they pour, dig and build.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use minamo_core::Result;
use minamo_flow::{Edit, Flow, Spring};

use crate::{Action, Pointer};

/// A stroke is a row of dabs this far apart, in radii of the brush. It lies this far above or below the ground.
const SPACING: f32 = 0.5;
const HEIGHT: f32 = 0.6;

/// A finger pours this many m³/s with a brush of a metre, and a tap as much as this many seconds would.
const POURING: f32 = 2.0;
const TAP: f32 = 0.5;

#[derive(Clone)]
struct Stroke {
    tool: Action,
    /// The ground where it first touched the land.
    start: Option<f32>,
    last_dab: Option<Vec2>,
}

/// By finger.
#[derive(Clone, Default)]
pub struct Hands(BTreeMap<u64, Stroke>);

impl Hands {
    /// `point` is the ground under the pointer, before any edit.
    pub fn follow(&mut self, flow: &mut Flow, pointer: &Pointer, point: Option<Vec3>, radius: f32) -> Result<()> {
        let Pointer { time, action, finger, .. } = *pointer;
        if matches!(action, Action::Press | Action::Dig | Action::Build) {
            self.0.insert(finger, Stroke { tool: action, start: None, last_dab: None });
        }
        let Some(stroke) = self.0.get_mut(&finger).filter(|_| !matches!(action, Action::Turn | Action::Zoom)) else {
            return Ok(());
        };
        let point = point.filter(|_| action != Action::Lift);
        if stroke.tool == Action::Press {
            let rate = (POURING * radius * radius.sqrt()).min(1e4);
            if let Some(point) = point.filter(|_| action == Action::Press) {
                flow.pour(point.xz(), 1.5 * radius, TAP * rate, time)?;
            }
            flow.set_spring(finger, point.map(|point| Spring::new(point.xz(), rate)), time)?;
        } else {
            stroke.dabs_to(point, radius).into_iter().try_for_each(|edit| flow.edit(edit, time))?;
        }
        if action == Action::Lift {
            self.0.remove(&finger);
        }
        Ok(())
    }
}

impl Stroke {
    /// A dam keeps the level of its start across a valley, and a cut keeps it through a hill. Elsewhere they follow the ground.
    fn dabs_to(&mut self, point: Option<Vec3>, radius: f32) -> Vec<Edit> {
        let Some(point) = point else {
            self.last_dab = None;
            return vec![];
        };
        let start = *self.start.get_or_insert(point.y);
        let mut edits = vec![];
        while self.last_dab.is_none_or(|last| last.distance(point.xz()) >= SPACING * radius) {
            let from = self.last_dab.unwrap_or(point.xz());
            let to = *self.last_dab.insert(from.move_towards(point.xz(), SPACING * radius));
            edits.push(match self.tool {
                Action::Dig => Edit::cut(from, to, radius, start.min(point.y) - HEIGHT * radius),
                _ => Edit::dam(from, to, radius, start.max(point.y) + HEIGHT * radius),
            });
        }
        edits
    }
}
