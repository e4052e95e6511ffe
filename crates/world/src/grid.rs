//! One ripple simulation, placed in the world.

use std::collections::BTreeSet;
use std::time::Duration;

use glam::{Vec2, Vec3};
use minamo_click_wave::{Body as Waterline, Model, Simulation};
use minamo_core::Result;
use minamo_water::Patch;

use crate::Gesture;

/// What happens to the ripples, at a world's x and z.
#[derive(Debug, Clone, Copy)]
pub enum Input {
    /// With its radius.
    Splash(Vec2, f32),
    Touch(Vec2, Gesture),
    /// With no waterline, it has left the water.
    Body(u64, Option<Waterline>),
}

pub struct Grid {
    pub ripples: Simulation,
    /// Where it was last told to be. A new one is at the origin.
    pub center: Vec2,
    /// How fast its water flows, and the time up to which it has.
    current: Vec2,
    flowed_until: Duration,
    /// Those that are near enough to push its water.
    bodies: BTreeSet<u64>,
}

impl Grid {
    pub fn new(ripples: Simulation) -> Self {
        Self { ripples, center: Vec2::ZERO, current: Vec2::ZERO, flowed_until: Duration::ZERO, bodies: BTreeSet::new() }
    }

    /// Lays it about `center` for a frame that runs between two times, in which `current` carries all its ripples along.
    pub fn move_to(&mut self, center: Vec2, current: Vec2, [from, until]: [Duration; 2]) -> Result<()> {
        // Moving would calm any other model.
        self.current = if self.ripples.params.model == Model::Dispersive { current } else { Vec2::ZERO };
        self.flowed_until = until;
        let flowed = self.current * (until - from).as_secs_f32();
        self.ripples.shift_origin(-flowed)?;
        if std::mem::replace(&mut self.center, center) == center && flowed == Vec2::ZERO {
            return Ok(());
        }
        self.ripples.set_center(center, from)
    }

    pub fn shift_origin(&mut self, by: Vec2) -> Result<()> {
        self.center -= by;
        self.ripples.shift_origin(by)
    }

    pub fn reset(&mut self) {
        self.ripples.reset();
        self.center = Vec2::ZERO;
        self.bodies.clear();
    }

    pub fn take(&mut self, input: Input, time: Duration) -> Result<()> {
        let input = self.in_flowing_water(input, time);
        let Self { ripples, center, bodies, .. } = self;
        let params = ripples.params;
        match input {
            Input::Splash(at, radius) if params.model == Model::Dispersive => ripples.splash(at, radius, time),
            Input::Splash(at, radius) => {
                let size = (radius / (params.drop_size * params.size)).clamp(0.1, 10.0);
                ripples.drop_scaled(ripples.uv_at(at), time, size, 1.0)
            }
            Input::Touch(at, gesture) => gesture.apply(ripples, ripples.uv_at(at), time),
            Input::Body(id, body) => {
                let is_near = |body: &Waterline| {
                    (body.position - *center).abs().max_element() < params.size / 2.0 + body.length.max(body.beam)
                };
                match body.filter(is_near) {
                    Some(body) => ripples.move_body(id, body, time).map(|()| _ = bodies.insert(id)),
                    None if bodies.remove(&id) => ripples.remove_body(id, time),
                    None => Ok(()),
                }
            }
        }
    }

    /// The water that it happened to at `time` has since flowed on, and feels only how a body moves through it.
    fn in_flowing_water(&self, input: Input, time: Duration) -> Input {
        let flowed = self.current * (self.flowed_until.as_secs_f64() - time.as_secs_f64()) as f32;
        let carried = |body: Waterline| Waterline {
            position: body.position + flowed,
            velocity: body.velocity - Vec3::new(self.current.x, 0.0, self.current.y),
            ..body
        };
        match input {
            Input::Splash(at, radius) => Input::Splash(at + flowed, radius),
            Input::Touch(at, gesture) => Input::Touch(at + flowed, gesture),
            Input::Body(id, body) => Input::Body(id, body.map(carried)),
        }
    }

    pub fn patch(&self) -> Patch {
        let patch = Patch::new(self.ripples.field(), self.ripples.center(), self.ripples.extent());
        if self.ripples.params.model == Model::Dispersive { patch.foam(self.ripples.foam()) } else { patch }
    }
}
