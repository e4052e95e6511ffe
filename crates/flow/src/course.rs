//! What happens to the water and when: from springs, rain and edits to what a solver does in each tick.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec3, Vec3Swizzles};
use minamo_core::{Error, Result};
use minamo_renderer::gpu_struct;
use minamo_shaders::flow::grid::{GRAVITY, SERIALS, TICKS_A_SECOND};
use minamo_shaders::flow::scheme::FASTEST;
use minamo_shaders::flow::traces::TICKS_A_TRACE;

use crate::grid::ground_of;
use crate::land::HIGHEST;
use crate::lips::Lips;
use crate::sea_tick::SeaTick;
use crate::state::{CLOCK, Setting};
use crate::{Edges, Edit, FlowParams, Spring};

/// The most that may wait for its time.
const MAX_WAITING: usize = 1 << 20;

/// The most that is caught up at a time, so that a long stall is made good over several frames.
pub const MOST_TICKS: u64 = 120;

/// Springs that the host does not number count down towards this.
const OWN_NUMBERS: u64 = 1 << 63;

/// In metres a second. No step is made shorter for water that would go faster.
const TOP_SPEED: f32 = 60.0;

/// Water may heap up this many metres above all else that bounds it.
const HEAPING: f32 = 0.5;

gpu_struct! {
    /// Counted from the corner of the ring. A tick has at most one for each cell.
    pub struct Change as "Change" {
        pub cell: UVec2,
        pub water: f32,
        pub ground: f32,
    }
}

/// A 60th of a second.
pub struct Tick {
    /// How many came before it.
    pub number: u64,
    pub changes: Vec<Change>,
    /// In metres.
    pub rain: f32,
    /// The water itself says how many steps it takes. This is odd.
    pub most_steps: u32,
    pub friction: f32,
    /// If it ends with new traces, the rain since the last.
    pub traces: Option<f32>,
    /// On a coast.
    pub sea: Option<SeaTick>,
}

pub enum Event {
    Edit(Edit),
    Spring(u64, Option<Spring>),
    /// A spring that runs for one tick.
    Pour(Spring),
}

pub struct Course {
    pub setting: Setting,
    pub land_version: u64,
    pub lips: Lips,
    /// As the solver has them.
    pub edges: Edges,
    /// In order, each with the ticks that come before it.
    pub waiting: VecDeque<(u64, Event)>,
    spreads: BTreeMap<u64, Vec<(UVec2, f64)>>,
    /// The last number that was given out.
    numbered: u64,
}

impl Course {
    pub fn new(setting: Setting, edges: Edges) -> Self {
        let spreads = setting.springs.iter().map(|(id, spring)| (*id, spring.spread(&setting.land))).collect();
        let numbered = setting.springs.range(OWN_NUMBERS..).next().map_or(u64::MAX, |(id, _)| *id);
        Self { setting, land_version: 0, lips: Lips::default(), edges, waiting: VecDeque::new(), spreads, numbered }
    }

    pub fn number_a_spring(&mut self) -> u64 {
        self.numbered -= 1;
        self.numbered
    }

    pub fn add(&mut self, event: Event, time: Duration) -> Result<()> {
        if self.waiting.len() >= MAX_WAITING {
            return Err(Error::Limit(format!(
                "{MAX_WAITING} edits and springs are waiting; run the flow between them"
            )));
        }
        let tick = CLOCK.steps_by(time);
        self.waiting.insert(self.waiting.partition_point(|(other, _)| *other <= tick), (tick, event));
        Ok(())
    }

    pub fn shift_origin(&mut self, by: Vec3) {
        self.setting.land.center -= by;
        self.land_version += 1;
        self.setting.springs.values_mut().for_each(|spring| spring.at -= by.xz());
        for (_, event) in &mut self.waiting {
            match event {
                Event::Edit(edit) => *edit = edit.shifted(by),
                Event::Spring(_, Some(spring)) | Event::Pour(spring) => spring.at -= by.xz(),
                Event::Spring(_, None) => {}
            }
        }
    }

    pub fn ticks_towards(&mut self, time: Duration, params: &FlowParams) -> Vec<Tick> {
        let count = CLOCK.steps_by(time).saturating_sub(self.setting.tick).min(MOST_TICKS);
        (0..count).map(|_| self.next_tick(params)).collect()
    }

    pub fn next_tick(&mut self, params: &FlowParams) -> Tick {
        let number = self.setting.tick;
        let mut moved = vec![];
        let mut poured = vec![];
        while let Some((_, event)) = self.waiting.pop_front_if(|(tick, _)| *tick <= number) {
            match event {
                Event::Edit(edit) => self.reshape(&edit, &mut moved),
                Event::Pour(spring) => poured.extend(spring.spread(&self.setting.land)),
                Event::Spring(id, spring) => self.set_spring(id, spring),
            }
        }
        if std::mem::replace(&mut self.edges, params.edges) != params.edges {
            let last = self.setting.land.cells + 1;
            moved.extend((0..=last.x).flat_map(|x| [UVec2::new(x, 0), UVec2::new(x, last.y)]));
            moved.extend((0..=last.y).flat_map(|y| [UVec2::new(0, y), UVec2::new(last.x, y)]));
        }

        let rain = f64::from(params.rain) / 3.6e6;
        let gained: f64 = self.spreads.values().flatten().chain(&poured).map(|(_, rate)| rate.max(0.0)).sum();
        if self.edges == Edges::Wall {
            self.setting.heights[1] += (rain + gained / self.setting.land.heights.len() as f64) / CLOCK.rate;
        }
        for (cell, rate) in &poured {
            let ground = self.setting.land.heights[self.setting.land.index_of(*cell)];
            self.setting.heights[1] = self.setting.heights[1].max(f64::from(ground) + rate / CLOCK.rate);
        }
        let head = self.head();
        let share = |rate: f64| share_of(rate, number, head);
        let added = self.spreads.values().flatten().chain(&poured).map(|(cell, rate)| (cell + 1, share(*rate)));
        let changes = self.merged(added.chain(moved.into_iter().map(|cell| (cell, 0.0))).collect());

        // The tip of a dam break is the fastest water that there is.
        let speed = (2.0 * (GRAVITY * head).sqrt()).min(TOP_SPEED);
        let steps = (speed / (FASTEST * self.setting.land.cell * TICKS_A_SECOND)).ceil() as u32;
        self.setting.tick += 1;
        Tick {
            number,
            changes,
            rain: share(rain),
            most_steps: (steps | 1).min(SERIALS - 1),
            friction: params.friction * params.friction,
            traces: (params.traces && self.setting.tick.is_multiple_of(TICKS_A_TRACE.into()))
                .then_some((rain * f64::from(TICKS_A_TRACE) / CLOCK.rate) as f32),
            sea: None,
        }
    }

    /// The furthest that any water can fall.
    fn head(&self) -> f32 {
        let strongest = self.setting.springs.values().fold(0.0, |most, spring| spring.rate.max(most));
        // A spring heaps up with about the 0.4th power of its rate.
        (self.setting.heights[1] - self.setting.heights[0]) as f32 + HEAPING + strongest.sqrt().sqrt()
    }

    fn set_spring(&mut self, id: u64, spring: Option<Spring>) {
        self.setting.springs.remove(&id);
        self.spreads.remove(&id);
        self.setting.springs.extend(spring.map(|spring| (id, spring)));
        self.spreads.extend(spring.map(|spring| (id, spring.spread(&self.setting.land))));
    }

    fn reshape(&mut self, edit: &Edit, moved: &mut Vec<UVec2>) {
        let Setting { land, heights, .. } = &mut self.setting;
        self.land_version += 1;
        let [least, most] = edit.reach_on(land);
        for cell in land.cells_within(least, most) {
            let index = land.index_of(cell);
            let old = land.heights[index] + land.center.y;
            let new = (edit.height)(land.middle_of(cell), old, edit.radius_on(land));
            if new == old || !new.is_finite() {
                continue;
            }
            let ground = (new - land.center.y).clamp(-HIGHEST, HIGHEST);
            Arc::make_mut(&mut land.heights)[index] = ground;
            self.lips.note_edit(cell);
            *heights = [heights[0].min(ground.into()), heights[1].max(ground.into())];
            // The ring beside an open edge is as high as that edge.
            let [first, last] =
                [cell + UVec2::from(cell.cmpne(UVec2::ZERO)), cell + 1 + UVec2::from(land.cells.cmpeq(cell + 1))];
            moved.extend((first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| UVec2::new(x, y))));
        }
    }

    fn merged(&self, mut added: Vec<(UVec2, f32)>) -> Vec<Change> {
        added.sort_by_key(|(cell, _)| (cell.y, cell.x));
        let change = |same: &[(UVec2, f32)]| Change {
            cell: same[0].0,
            water: same.iter().map(|(_, water)| water).sum(),
            ground: ground_of(&self.setting.land, self.edges, same[0].0),
        };
        added.chunk_by(|a, b| a.0 == b.0).map(change).collect()
    }
}

/// One tick's share of `rate` metres a second, in amounts that water as deep as `head` has the digits to take in.
/// Drizzle on a lake would else be rounded away.
fn share_of(rate: f64, tick: u64, head: f32) -> f32 {
    let amount = f64::from(head.next_up() - head) * 2.0;
    let amounts_by = |tick: u64| (rate / CLOCK.rate * tick as f64 / amount).round();
    // Counted within a day or so, where f64 has digits to spare.
    let tick = tick % (1 << 22);
    ((amounts_by(tick + 1) - amounts_by(tick)) * amount) as f32
}
