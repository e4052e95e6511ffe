//! The water's place in a world: the point that it follows, and the bodies and splashes in it.
//!
//! Places are kept in f64, about the origin that the host's world had at first. Only `origin` knows of later ones.

use glam::{DVec2, IVec2, Vec2};
use minamo_core::{Error, Result, check_finite};

use crate::body::{Body, COASTING, Hull, Placed};
use crate::grid::Grid;
use crate::impulse::Impulse;
use crate::sources::Setting;
use crate::timeline::Timeline;

const MAX_BODIES: usize = 1024;

/// In metres from the origin.
const FARTHEST: f32 = 1e9;

enum Event {
    Center(DVec2),
    Move(u64, Hull),
    Remove(u64),
    Splash { at: DVec2, radius: f32 },
}

struct Afloat {
    id: u64,
    /// As it was last given, and when.
    given: Hull,
    given_at: f64,
    /// As the water last felt it.
    felt: Hull,
}

impl Afloat {
    fn at(&self, time: f64) -> Hull {
        self.given.after(time - self.given_at)
    }
}

#[derive(Default)]
pub struct Placement {
    events: Timeline<Event>,
    bodies: Vec<Afloat>,
    origin: DVec2,
    /// The point that the grid follows, as of the last step and as last given.
    followed: DVec2,
    wanted: DVec2,
    /// What `collect` found.
    pub scrolls: Vec<(u64, IVec2)>,
}

/// In metres, on a grid whose longer side has `size` of them.
pub fn cell_side(grid: &Grid, size: f32) -> f64 {
    f64::from(size) / f64::from(grid.cells_a_side)
}

/// The middle of a grid that follows `point`, in whole cells of side `cell`.
fn snapped(point: DVec2, cell: f64) -> DVec2 {
    (point / cell).round()
}

impl Placement {
    fn place_of(&self, hosts: Vec2) -> DVec2 {
        hosts.as_dvec2() + self.origin
    }

    /// The middle of the grid, as the host would say it.
    pub fn center(&self, cell: f64) -> Vec2 {
        (snapped(self.followed, cell) * cell - self.origin).as_vec2()
    }

    /// The cells to a point of the host's, from the centre that was last set.
    pub fn cells_to(&self, point: Vec2, cell: f64) -> Vec2 {
        (self.place_of(point) / cell - snapped(self.wanted, cell)).as_vec2()
    }

    pub fn shift_origin(&mut self, by: Vec2) -> Result<()> {
        check_finite("a shift of the origin", by.as_ref())?;
        if by.abs().max_element() > FARTHEST {
            return Err(Error::Value(format!("the origin can be shifted by at most {FARTHEST} m at once")));
        }
        self.origin += by.as_dvec2();
        Ok(())
    }

    pub fn set_center(&mut self, time: f64, center: Vec2) -> Result<()> {
        check_finite("the water's centre", center.as_ref())?;
        self.wanted = self.place_of(center.clamp(Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST)));
        self.events.push(time, Event::Center(self.wanted))
    }

    pub fn move_body(&mut self, time: f64, id: u64, body: Body) -> Result<()> {
        body.validate()?;
        if self.bodies.len() >= MAX_BODIES && self.bodies.iter().all(|afloat| afloat.id != id) {
            return Err(Error::Limit(format!("{MAX_BODIES} bodies are in the water; remove those that are gone")));
        }
        self.events.push(time, Event::Move(id, Hull { at: self.place_of(body.position), body }))
    }

    pub fn remove_body(&mut self, time: f64, id: u64) -> Result<()> {
        self.events.push(time, Event::Remove(id))
    }

    pub fn splash(&mut self, time: f64, at: Vec2, radius: f32) -> Result<()> {
        check_finite("a splash's position", at.as_ref())?;
        if !(0.001..=100.0).contains(&radius) {
            return Err(Error::Value(format!("a splash's radius must be from 0.001 to 100 m, not {radius}")));
        }
        self.events.push(time, Event::Splash { at: self.place_of(at), radius })
    }

    /// For a new grid, or a clock that has jumped back. They come back when they are next moved.
    pub fn forget_bodies(&mut self) {
        self.bodies.clear();
    }

    pub fn is_idle(&self) -> bool {
        self.events.is_empty() && self.bodies.iter().all(|afloat| afloat.given.after(COASTING) == afloat.felt)
    }

    /// Passes over the events before `time` without disturbing the water.
    pub fn skip_to(&mut self, time: f64) {
        while let Some((at, event)) = self.events.pop_if(|at| at < time) {
            self.apply(at, event);
        }
    }

    /// Finds the scrolls of the steps after `from`, up to `to`, and adds the impulses of bodies and splashes.
    pub fn collect(&mut self, setting: &Setting<'_>, from: u64, to: u64, impulses: &mut Vec<Impulse>) {
        self.scrolls.clear();
        let count_before = impulses.len();
        for step in from + 1..=to {
            if self.is_idle() {
                break;
            }
            let center_before = self.placed(setting, step).center;
            let mut splashes = vec![];
            while let Some((time, event)) = self.events.pop_if(|time| setting.clock.steps_by_seconds(time) < step) {
                splashes.extend(self.apply(time, event));
            }
            let water = self.placed(setting, step);
            if water.center != center_before {
                self.scrolls.push((step, (water.center - center_before).as_ivec2()));
            }
            impulses.extend(splashes.into_iter().filter_map(|(at, radius)| water.splash(setting.terrain, at, radius)));
            for afloat in &mut self.bodies {
                let now = afloat.at(water.time);
                water.push(std::mem::replace(&mut afloat.felt, now), now, impulses);
            }
        }
        if impulses.len() > count_before {
            impulses.sort_by_key(|impulse| impulse.step);
        }
    }

    /// Adds the impulses of `step`, the one after those collected, as they are if every body coasts.
    pub fn foresee(&self, setting: &Setting<'_>, step: u64, impulses: &mut Vec<Impulse>) {
        let water = self.placed(setting, step);
        self.bodies.iter().for_each(|afloat| water.push(afloat.felt, afloat.at(water.time), impulses));
    }

    fn placed<'a>(&self, setting: &Setting<'a>, step: u64) -> Placed<'a> {
        let cell = cell_side(setting.grid, setting.params.size);
        let center = snapped(self.followed, cell);
        Placed { grid: setting.grid, cell, center, step, time: setting.clock.seconds_at(step) }
    }

    /// Hands back a splash's place and radius, since it lands only once the grid has moved.
    fn apply(&mut self, time: f64, event: Event) -> Option<(DVec2, f32)> {
        match event {
            Event::Center(center) => self.followed = center,
            Event::Remove(id) => self.bodies.retain(|afloat| afloat.id != id),
            Event::Move(id, hull) => match self.bodies.iter_mut().find(|afloat| afloat.id == id) {
                Some(afloat) => *afloat = Afloat { given: hull, given_at: time, ..*afloat },
                None => self.bodies.push(Afloat { id, given: hull, given_at: time, felt: hull.after(0.0) }),
            },
            Event::Splash { at, radius } => return Some((at, radius)),
        }
        None
    }
}
