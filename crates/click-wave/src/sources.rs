//! Drops, fingers and rain become impulses, each at a step that depends on its own time and never on the frames.

use glam::Vec2;
use minamo_core::{Random, Result, StepClock};

use crate::ClickWaveParams;
use crate::grid::Grid;
use crate::impulse::Impulse;
use crate::model::{Splashes, Stroke, WAKE_DELAY, WaveModel};
use crate::terrain::Terrain;
use crate::timeline::Timeline;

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
    pub model: &'a dyn WaveModel,
    pub clock: StepClock,
    pub loop_seconds: Option<f64>,
    /// Multiplies the heights of drops and strokes.
    pub drop_gain: f32,
}

#[derive(Default)]
pub struct Sources {
    events: Timeline<Event>,
    fingers: Vec<Finger>,
    waiting: Vec<Impulse>,
}

impl Sources {
    pub fn push(&mut self, time: f64, event: Event) -> Result<()> {
        self.events.push(time, event)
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

    /// For a model that is replaced at `time`: a held finger has the same share of its wait left.
    pub fn retime(&mut self, time: f64, old: &dyn WaveModel, new: &dyn WaveModel) {
        let growth = (new.drip_after(time) - time) / (old.drip_after(time) - time);
        if growth.is_finite() && growth != 1.0 {
            for next_drop in self.fingers.iter_mut().filter_map(|finger| finger.next_drop.as_mut()) {
                *next_drop = time + (*next_drop - time).max(0.0) * growth;
            }
        }
    }

    /// Passes over the events before `time` without disturbing the water.
    pub fn skip_to(&mut self, setting: &Setting<'_>, time: f64) {
        while let Some((at, event)) = self.events.pop_if(|at| at < time) {
            self.apply(setting, at, event);
            self.waiting.clear();
        }
        self.restart(time);
    }

    /// Lets the walls push the water, for their move from where they stood `before`.
    pub fn sweep(&mut self, setting: &Setting<'_>, before: &Terrain, time: f64) {
        // Blocks are finer than the bumps, which then merge into one front.
        const BLOCKS_A_RADIUS: f32 = 3.0;
        const GAIN: f32 = 2.0;
        let radius = setting.model.drop_radius();
        let side = (radius / BLOCKS_A_RADIUS).round().max(2.0);
        for (center, share) in setting.terrain.swept_since(before, side as i32) {
            // A bump needs water to start in. Ahead of a wall that has advanced, that is found by where the wall was.
            let Some((center, _)) = (if share > 0.0 { before } else { setting.terrain }).fit(center, radius) else {
                continue;
            };
            // Within a shape that comes or goes at once, only the outline moves water.
            let strength = GAIN * share * (1.0 - share.abs().powi(4)) * (side / radius).powi(2);
            // Unlike a drop it keeps its radius beside a wall, whose skin fades it out.
            let height = setting.model.bump_height(strength);
            self.waiting.push(Impulse { step: 0, time, center, radius, height, strength, shape: Default::default() });
        }
    }

    /// The impulses for the steps after `from`, up to `to`, in order.
    pub fn collect(&mut self, setting: &Setting<'_>, from: u64, to: u64, impulses: &mut Vec<Impulse>) {
        let due = |time: f64| setting.clock.steps_by_seconds(time) < to;
        while let Some((time, event)) = self.events.pop_if(due) {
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
        setting.sort(impulses);
    }

    /// The impulses that are already waiting for `step`, the one after those collected.
    pub fn foresee(&self, setting: &Setting<'_>, step: u64) -> Vec<Impulse> {
        let is_due = |impulse: &Impulse| setting.clock.steps_by_seconds(impulse.time) < step;
        let mut impulses: Vec<Impulse> = self.waiting.iter().copied().filter(is_due).collect();
        setting.sort(&mut impulses);
        impulses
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
                    next_drop: Some(setting.model.drip_after(time)),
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
                finger.next_drop = Some(setting.model.drip_after(time)).filter(|next| *next > time);
            }
        }
    }

    /// Raindrop `i` falls within its own slot of time, so any stretch of rain can be had without the rain before it.
    fn rain(&mut self, setting: &Setting<'_>, from: u64, to: u64) {
        let mut rate = f64::from(setting.params.rain);
        let mut repeat = u64::MAX;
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
                let strength = size * random.range(0.7, 1.1);
                // Water that stands does not fade, so rain would pile up on it.
                if f64::from(random.unit()) <= setting.model.step_share() {
                    setting.drop(&mut self.waiting, time, center, size, strength);
                }
            }
        }
    }
}

impl Setting<'_> {
    fn splashes<'a>(&'a self, impulses: &'a mut Vec<Impulse>) -> Splashes<'a> {
        Splashes { grid: self.grid, terrain: self.terrain, gain: self.drop_gain, impulses }
    }

    /// Sums round differently in another order, so the order must not depend on how time was cut into frames.
    fn sort(&self, impulses: &mut [Impulse]) {
        let drops_add = self.model.drops_add();
        let place = |impulse: &Impulse| drops_add.then(|| impulse.center.to_array().map(f32::to_bits));
        impulses.sort_by(|a, b| a.time.total_cmp(&b.time).then_with(|| place(a).cmp(&place(b))));
    }

    fn drop(&self, impulses: &mut Vec<Impulse>, time: f64, center: Vec2, size: f32, strength: f32) {
        self.model.drop(&mut self.splashes(impulses), time, center, size, strength);
    }

    fn stroke(&self, impulses: &mut Vec<Impulse>, finger: &mut Finger, uv: Vec2, time: f64) {
        let stroke = Stroke {
            from: self.grid.to_cells(finger.uv),
            to: self.grid.to_cells(uv),
            times: [finger.moved_at.clamp(time - WAKE_DELAY, time), time],
            is_held: finger.next_drop.is_some(),
            travelled: &mut finger.travelled,
        };
        if self.model.stroke(&mut self.splashes(impulses), stroke) {
            finger.next_drop = finger.next_drop.map(|_| self.model.drip_after(time));
        }
        finger.uv = uv;
        finger.moved_at = time;
    }
}
