//! Drops, fingers and rain become impulses, each at a step that depends on its own time and never on the frames.

use std::collections::VecDeque;

use glam::Vec2;
use minamo_core::{Error, Random, Result, StepClock};

use crate::grid::{Grid, MIN_DROP_CELLS};
use crate::terrain::Terrain;
use crate::{ClickWaveParams, Model};

/// The most drops and pointer events that may wait for their time.
const MAX_WAITING: usize = 1 << 20;

/// A real drop bobs, and each bob sends out a ring. These are the heights of its half bobs.
const TRAIN: [f32; 8] = [-0.5, 0.85, -1.0, 0.95, -0.8, 0.6, -0.38, 0.16];

/// The waves from an impulse are about this many of its radii long.
pub const WAVELENGTH: f32 = 1.23;

/// A wake trails its finger by this long, so that the path between two pointer events is known before it is due.
const WAKE_DELAY: f64 = 1.0 / 24.0;

/// Impulses along a wake lie this many radii apart, close enough to merge.
const WAKE_SPACING: f32 = 0.2;

/// A bump that is stamped on the water before `step`.
#[derive(Debug, Clone, Copy)]
pub struct Impulse {
    pub step: u64,
    time: f64,
    /// In cells.
    pub center: Vec2,
    pub radius: f32,
    pub height: f32,
    /// 1 for the strongest impulse of an ordinary drop.
    pub strength: f32,
}

#[derive(Debug, Clone, Copy)]
pub enum Event {
    Drop { uv: Vec2, size: f32, strength: f32 },
    Press { finger: u64, uv: Vec2 },
    Stroke { finger: u64, uv: Vec2 },
    Lift { finger: u64 },
}

struct Finger {
    id: u64,
    uv: Vec2,
    moved_at: f64,
    /// Cells along the path since the last impulse of the wake.
    travelled: f32,
    /// When a held finger drops again; a hovering one never does.
    next_drop: Option<f64>,
}

/// What the sources need to know of the water.
pub struct Setting<'a> {
    pub params: &'a ClickWaveParams,
    pub grid: &'a Grid,
    pub terrain: &'a Terrain,
    pub clock: StepClock,
    pub loop_seconds: Option<f64>,
}

#[derive(Default)]
pub struct Sources {
    /// In order of time.
    events: VecDeque<(f64, Event)>,
    fingers: Vec<Finger>,
    waiting: Vec<Impulse>,
}

impl Sources {
    pub fn push(&mut self, time: f64, event: Event) -> Result<()> {
        if self.events.len() >= MAX_WAITING {
            return Err(Error::Limit(format!(
                "{MAX_WAITING} drops and strokes are waiting; call `prepare` between them"
            )));
        }
        self.events.insert(self.events.partition_point(|(earlier, _)| *earlier <= time), (time, event));
        Ok(())
    }

    pub fn is_idle(&self) -> bool {
        self.events.is_empty()
            && self.waiting.is_empty()
            && self.fingers.iter().all(|finger| finger.next_drop.is_none())
    }

    /// Forgets what was under way, for a new grid or a clock that has jumped to `time`.
    pub fn restart(&mut self, time: f64) {
        self.waiting.clear();
        for finger in &mut self.fingers {
            finger.moved_at = time;
            finger.next_drop = finger.next_drop.map(|_| time);
        }
    }

    /// Passes over the events before `time` without disturbing the water.
    pub fn skip_to(&mut self, setting: &Setting<'_>, time: f64) {
        while let Some((at, event)) = self.events.pop_front_if(|(at, _)| *at < time) {
            self.apply(setting, at, event);
            self.waiting.clear();
        }
        self.restart(time);
    }

    /// The impulses for the steps after `from`, up to `to`, in order.
    pub fn collect(&mut self, setting: &Setting<'_>, from: u64, to: u64, impulses: &mut Vec<Impulse>) {
        let due = |time: f64| setting.clock.steps_by_seconds(time) < to;
        while let Some((time, event)) = self.events.pop_front_if(|(time, _)| due(*time)) {
            self.drip(setting, |drop| drop < time - 1e-6);
            self.apply(setting, time, event);
        }
        self.drip(setting, due);
        self.rain(setting, from, to);

        impulses.clear();
        self.waiting.retain(|impulse| {
            let step = setting.clock.steps_by_seconds(impulse.time).max(from) + 1;
            impulses.extend((step <= to).then_some(Impulse { step, ..*impulse }));
            step > to
        });
        // Sums round differently in another order, so the order must not depend on how time was cut into frames.
        let place = |impulse: &Impulse| match setting.grid.model {
            Model::Smooth => impulse.center.to_array().map(f32::to_bits),
            Model::Classic => [0; 2],
        };
        impulses.sort_by(|a, b| a.time.total_cmp(&b.time).then_with(|| place(a).cmp(&place(b))));
    }

    fn apply(&mut self, setting: &Setting<'_>, time: f64, event: Event) {
        match event {
            Event::Drop { uv, size, strength } => {
                setting.drop(&mut self.waiting, time, setting.grid.to_cells(uv), size, strength)
            }
            Event::Press { finger: id, uv } => {
                setting.drop(&mut self.waiting, time, setting.grid.to_cells(uv), 1.0, 1.0);
                self.fingers.retain(|finger| finger.id != id);
                self.fingers.push(Finger {
                    id,
                    uv,
                    moved_at: time,
                    travelled: 0.0,
                    next_drop: Some(setting.drop_after(time)),
                });
            }
            Event::Stroke { finger: id, uv } => match self.fingers.iter_mut().find(|finger| finger.id == id) {
                Some(finger) => setting.stroke(&mut self.waiting, finger, uv, time),
                None => self.fingers.push(Finger { id, uv, moved_at: time, travelled: 0.0, next_drop: None }),
            },
            Event::Lift { finger: id } => self.fingers.retain(|finger| finger.id != id),
        }
    }

    fn drip(&mut self, setting: &Setting<'_>, due: impl Fn(f64) -> bool) {
        for finger in &mut self.fingers {
            while let Some(time) = finger.next_drop.filter(|time| due(*time)) {
                setting.drop(&mut self.waiting, time, setting.grid.to_cells(finger.uv), 1.0, 1.0);
                // After centuries, f64 can no longer tell the next drop's time from this one's.
                finger.next_drop = Some(setting.drop_after(time)).filter(|next| *next > time);
            }
        }
    }

    /// Raindrop `i` falls within its own slot of time, so any stretch of rain can be had without the rain before it.
    fn rain(&mut self, setting: &Setting<'_>, from: u64, to: u64) {
        let (mut rate, mut repeat) = (f64::from(setting.params.rain), u64::MAX);
        if rate == 0.0 || from == to {
            return;
        }
        if let Some(seconds) = setting.loop_seconds {
            repeat = (rate * seconds).round().max(1.0) as u64;
            rate = repeat as f64 / seconds;
        }
        let slot = |step: u64| (setting.clock.seconds_at(step) * rate) as u64;
        for index in slot(from).saturating_sub(1)..=slot(to) {
            let mut random = Random::new(setting.params.seed.into(), index % repeat);
            let time = (index as f64 + f64::from(random.unit())) / rate;
            if (from..to).contains(&setting.clock.steps_by_seconds(time)) {
                let center = Vec2::new(random.unit(), random.unit()) * setting.grid.cells.as_vec2() - 0.5;
                // Small drops are the commonest.
                let size = 0.55 + 0.65 * random.unit().powi(2);
                setting.drop(&mut self.waiting, time, center, size, size * random.range(0.7, 1.1));
            }
        }
    }
}

impl Setting<'_> {
    fn radius(&self) -> f32 {
        self.grid.drop_radius(self.params)
    }

    /// The most of a drop's radius that counts towards its height.
    fn widest_radius(&self) -> f32 {
        1.25 * self.params.drop_size.max(ClickWaveParams::DEFAULT.drop_size) * self.grid.cells_a_side
    }

    fn half_period(&self, radius: f32) -> f64 {
        f64::from(WAVELENGTH * radius / 2.0 / (self.params.speed * self.grid.cells_a_side))
    }

    /// When a finger that is held still at `time` drops again.
    fn drop_after(&self, time: f64) -> f64 {
        match self.grid.model {
            Model::Classic => self.clock.seconds_at(self.clock.steps_by_seconds(time) + 1),
            Model::Smooth => time + self.half_period(self.radius()) * TRAIN.len() as f64,
        }
    }

    fn drop(&self, out: &mut Vec<Impulse>, mut time: f64, center: Vec2, size: f32, strength: f32) {
        if self.grid.model == Model::Classic {
            return self.impulse(out, time, (center + 0.5).floor(), [self.radius() * size; 2], strength);
        }
        let widest = self.widest_radius() * size;
        for (index, height) in TRAIN.into_iter().enumerate() {
            // Short ripples outrun long ones on real water, so the outer rings are the finest.
            let radius = (self.radius() * size * (0.72 + 0.07 * index as f32)).max(MIN_DROP_CELLS);
            self.impulse(out, time, center, [radius, widest], height * strength);
            time += self.half_period(radius);
        }
    }

    fn stroke(&self, out: &mut Vec<Impulse>, finger: &mut Finger, uv: Vec2, time: f64) {
        let (from, to) = (self.grid.to_cells(finger.uv), self.grid.to_cells(uv));
        let start = finger.moved_at.clamp(time - WAKE_DELAY, time);
        (finger.uv, finger.moved_at) = (uv, time);
        if self.grid.model == Model::Classic {
            if finger.next_drop.is_none() {
                self.drop(out, time, to, 1.0, 1.0);
            }
            return;
        }
        let (length, spacing) = (from.distance(to), self.radius() * WAKE_SPACING);
        let count = ((finger.travelled + length) / spacing) as u32;
        for index in (1..=count).take(1 << 14) {
            let share = ((index as f32 * spacing - finger.travelled) / length).clamp(0.0, 1.0);
            let passed = start + (time - start) * f64::from(share);
            self.impulse(
                out,
                passed + WAKE_DELAY,
                from.lerp(to, share),
                [self.radius(), self.widest_radius()],
                -0.7 * WAKE_SPACING,
            );
        }
        finger.travelled += length - count as f32 * spacing;
        if count > 0 {
            finger.next_drop = finger.next_drop.map(|_| self.drop_after(time));
        }
    }

    fn impulse(&self, out: &mut Vec<Impulse>, time: f64, center: Vec2, [radius, widest]: [f32; 2], strength: f32) {
        let outside = (center - center.clamp(Vec2::ZERO, self.grid.cells.as_vec2())).length();
        let Some((center, radius)) = self.terrain.fit(center, radius).filter(|_| outside < radius) else { return };
        let height = match self.grid.model {
            Model::Classic => strength,
            // In proportion to its radius, so that drops of every size are as steep. A coarse grid widens a drop, even
            // to more than the picture, and must not raise it as far.
            Model::Smooth => 1.15 * strength * radius.min(widest) / self.grid.cells_a_unit(),
        };
        out.push(Impulse { step: 0, time, center, radius, height, strength });
    }
}
