//! What fingers do to a flow: they pour, dig and build.

use std::collections::BTreeMap;

use glam::Vec2;
use minamo_core::Result;
use minamo_flow::{Edit, Flow, Spring};

use crate::{Action, Pointer};

/// A stroke is a row of dabs this far apart, and each is this high, in radii of the brush.
const SPACING: f32 = 0.5;
const DAB_HEIGHT: f32 = 0.35;

/// A finger pours this many m³/s with a brush of a metre, and a tap as much as this many seconds would.
const POURING: f32 = 2.0;
const TAP: f32 = 0.5;

/// For each finger that is down: how it went down, and where it last left a dab.
#[derive(Clone, Default)]
pub struct Hands(BTreeMap<u64, (Action, Option<Vec2>)>);

impl Hands {
    /// `at` is the point of the land under the pointer, if it is over any.
    pub fn follow(&mut self, flow: &mut Flow, pointer: &Pointer, at: Option<Vec2>, radius: f32) -> Result<()> {
        let Pointer { time, action, finger, .. } = *pointer;
        if matches!(action, Action::Press | Action::Dig | Action::Build) {
            self.0.insert(finger, (action, None));
        }
        let Some((tool, last)) = self.0.get_mut(&finger).filter(|_| !matches!(action, Action::Turn | Action::Zoom))
        else {
            return Ok(());
        };
        let at = at.filter(|_| action != Action::Lift);
        if *tool == Action::Press {
            let rate = (POURING * radius * radius.sqrt()).min(1e4);
            at.iter()
                .filter(|_| action == Action::Press)
                .try_for_each(|at| flow.pour(*at, 1.5 * radius, TAP * rate, time))?;
            flow.set_spring(finger, at.map(|at| Spring::new(at, rate)), time)?;
        } else {
            let height = DAB_HEIGHT * radius * if *tool == Action::Dig { -1.0 } else { 1.0 };
            *last = last.filter(|_| at.is_some());
            while let Some(at) = at.filter(|at| last.is_none_or(|last| last.distance(*at) >= SPACING * radius)) {
                let dab = *last.insert(last.map_or(at, |last| last.move_towards(at, SPACING * radius)));
                flow.edit(Edit::raise(dab, dab, radius, height), time)?;
            }
        }
        if action == Action::Lift {
            self.0.remove(&finger);
        }
        Ok(())
    }
}
