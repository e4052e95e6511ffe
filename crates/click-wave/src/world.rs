//! The water's place in a world: the point that it follows, and the bodies that push it.

use std::collections::VecDeque;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use minamo_core::{Error, Result, check_finite};

use crate::grid::Grid;
use crate::model::{Impulse, Shape};
use crate::sources::Setting;

/// The most bodies in the water, and the most moves that may wait for their time.
const MAX_BODIES: usize = 1024;
const MAX_WAITING: usize = 1 << 20;

/// A body that is not moved again goes on at its velocity for this many seconds, and then stays.
const COASTING: f64 = 0.25;

/// A dome this many times as wide as a hull holds about as much water.
const DOME_WIDTH: f32 = 1.7;

/// The usual bump is above 0 out to 0.41 of its radius.
const BUMP_WIDTH: f32 = 2.2;

/// In cells. A narrower body would be mostly grid noise, so it is widened and made as much shallower.
const NARROWEST: f32 = 4.5;

/// Between these Froude numbers, a hull goes from leaving no foam to leaving the most.
const FOAMING: [f32; 2] = [0.1, 0.55];

/// Something in the water, in metres. Its waterline is an ellipse.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Body {
    /// The world's x and z of its middle.
    pub position: Vec2,
    /// Where its bow points, along x and z.
    pub heading: Vec2,
    /// From bow to stern.
    pub length: f32,
    /// From side to side.
    pub beam: f32,
    /// How far under the surface it reaches. At 0 or less it is clear of the water.
    pub draught: f32,
    /// Through the water, in metres a second. It sinks as y falls.
    pub velocity: Vec3,
}

impl Body {
    /// A round body at rest.
    pub fn round(position: impl Into<Vec2>, diameter: f32, draught: f32) -> Self {
        Self {
            position: position.into(),
            heading: Vec2::X,
            length: diameter,
            beam: diameter,
            draught,
            velocity: Vec3::ZERO,
        }
    }

    fn validate(&self) -> Result<()> {
        let Self { position, heading, length, beam, draught, velocity } = *self;
        check_finite(
            "a body's position, draught and velocity",
            [position.extend(draught), velocity].map(Into::<[f32; 3]>::into).as_flattened(),
        )?;
        let is_sound =
            heading.try_normalize().is_some() && [length, beam].iter().all(|side| (1e-3..=1e3).contains(side));
        is_sound
            .then_some(())
            .ok_or_else(|| Error::Value("a body needs a heading, and a length and beam from 0.001 to 1000 m".into()))
    }

    fn after(self, seconds: f64) -> Self {
        let moved = self.velocity * seconds.min(COASTING) as f32;
        // Deeper than it is wide, a body moves the surface no more.
        Self { position: self.position + moved.xz(), draught: (self.draught - moved.y).clamp(0.0, self.beam), ..self }
    }
}

enum Event {
    Center(Vec2),
    Move(u64, Body),
    Remove(u64),
}

struct Afloat {
    id: u64,
    /// As it was last given, and when.
    given: (Body, f64),
    /// As the water last felt it.
    felt: Body,
}

#[derive(Default)]
pub struct World {
    /// In order of time.
    events: VecDeque<(f64, Event)>,
    bodies: Vec<Afloat>,
    /// The point that the grid follows, as of the last step and as last given.
    pub followed: Vec2,
    pub wanted: Vec2,
    /// What `collect` found.
    pub scrolls: Vec<(u64, IVec2)>,
}

/// The middle of a grid that follows `point`, in whole cells of side `cell`.
pub fn snapped(point: Vec2, cell: f32) -> Vec2 {
    (point / cell).round()
}

impl World {
    pub fn set_center(&mut self, time: f64, center: Vec2) -> Result<()> {
        check_finite("the water's centre", center.as_ref())?;
        self.wanted = center.clamp(Vec2::splat(-1e9), Vec2::splat(1e9));
        self.push(time, Event::Center(self.wanted))
    }

    pub fn move_body(&mut self, time: f64, id: u64, body: Body) -> Result<()> {
        body.validate()?;
        if self.bodies.len() >= MAX_BODIES && self.bodies.iter().all(|afloat| afloat.id != id) {
            return Err(Error::Limit(format!("{MAX_BODIES} bodies are in the water; remove those that are gone")));
        }
        self.push(time, Event::Move(id, body))
    }

    pub fn remove_body(&mut self, time: f64, id: u64) -> Result<()> {
        self.push(time, Event::Remove(id))
    }

    fn push(&mut self, time: f64, event: Event) -> Result<()> {
        if self.events.len() >= MAX_WAITING {
            return Err(Error::Limit(format!("{MAX_WAITING} moves are waiting; call `prepare` between them")));
        }
        self.events.insert(self.events.partition_point(|(earlier, _)| *earlier <= time), (time, event));
        Ok(())
    }

    /// For a new grid, or a clock that has jumped back. They come back when they are next moved.
    pub fn forget_bodies(&mut self) {
        self.bodies.clear();
    }

    pub fn is_idle(&self) -> bool {
        self.events.is_empty() && self.bodies.iter().all(|Afloat { given, felt, .. }| given.0.after(COASTING) == *felt)
    }

    /// Finds the scrolls of the steps after `from`, up to `to`, and adds the bodies' impulses.
    pub fn collect(&mut self, setting: &Setting<'_>, from: u64, to: u64, impulses: &mut Vec<Impulse>) {
        self.scrolls.clear();
        let (cell, before) = (setting.params.size / setting.grid.cells_a_side, impulses.len());
        for step in from + 1..=to {
            if self.is_idle() {
                break;
            }
            let origin = snapped(self.followed, cell);
            while let Some((time, event)) =
                self.events.pop_front_if(|(time, _)| setting.clock.steps_by_seconds(*time) < step)
            {
                self.apply(time, event);
            }
            let center = snapped(self.followed, cell);
            self.scrolls.extend((center != origin).then(|| (step, (center - origin).as_ivec2())));
            let water = Placed { grid: setting.grid, cell, center, step, time: setting.clock.seconds_at(step) };
            for afloat in &mut self.bodies {
                let body = afloat.given.0.after((water.time - afloat.given.1).max(0.0));
                water.push(std::mem::replace(&mut afloat.felt, body), body, impulses);
            }
        }
        if impulses.len() > before {
            impulses.sort_by_key(|impulse| impulse.step);
        }
    }

    fn apply(&mut self, time: f64, event: Event) {
        match event {
            Event::Center(center) => self.followed = center,
            Event::Remove(id) => self.bodies.retain(|afloat| afloat.id != id),
            Event::Move(id, body) => match self.bodies.iter_mut().find(|afloat| afloat.id == id) {
                Some(afloat) => afloat.given = (body, time),
                None => self.bodies.push(Afloat { id, given: (body, time), felt: body.after(0.0) }),
            },
        }
    }
}

/// The grid at one step.
struct Placed<'a> {
    grid: &'a Grid,
    cell: f32,
    /// In cells.
    center: Vec2,
    step: u64,
    time: f64,
}

impl Placed<'_> {
    /// The water rises where a body has come, and falls where it has left.
    fn push(&self, before: Body, now: Body, impulses: &mut Vec<Impulse>) {
        let froude = now.velocity.xz().length() / (9.81 * now.length).sqrt();
        let has_moved = (now.position, now.heading) != (before.position, before.heading);
        // A body that has jumped leaves no wake on the way.
        if has_moved && before.draught > 0.0 && now.position.distance(before.position) < now.length.max(now.beam) {
            let foam = ((froude - FOAMING[0]) / (FOAMING[1] - FOAMING[0])).clamp(0.0, 1.0);
            impulses.extend(self.impulse(
                before,
                -before.draught,
                DOME_WIDTH,
                Shape { is_dome: true, ..Default::default() },
            ));
            impulses.extend(self.impulse(
                now,
                before.draught,
                DOME_WIDTH,
                Shape { is_dome: true, foam, ..Default::default() },
            ));
        }
        if now.draught != before.draught {
            let foam = (-now.velocity.y / (9.81 * now.beam).sqrt() - 0.4).clamp(0.0, 1.0);
            impulses.extend(self.impulse(
                now,
                now.draught - before.draught,
                BUMP_WIDTH,
                Shape { foam, ..Default::default() },
            ));
        }
    }

    fn impulse(&self, body: Body, metres: f32, width: f32, shape: Shape) -> Option<Impulse> {
        let own = Vec2::new(body.length, body.beam) * width / (2.0 * self.cell);
        let radii = own.max(Vec2::splat(NARROWEST));
        let (cells, height) = (
            self.grid.cells.as_vec2(),
            metres * (own / radii).element_product() / (self.cell * self.grid.cells_a_unit()),
        );
        let center = body.position / self.cell - self.center + cells / 2.0 - 0.5;
        let shape = Shape { length: body.heading.normalize() * radii.x / radii.y, ..shape };
        let impulse =
            Impulse { step: self.step, time: self.time, center, radius: radii.y, height, strength: height, shape };
        ((center - center.clamp(Vec2::ZERO, cells)).length() < radii.max_element()).then_some(impulse)
    }
}
