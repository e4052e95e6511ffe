//! A coast's solver, and what the sea does to it in each tick.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, UVec2};
use minamo_core::{Error, Result, Solver};
use minamo_renderer::{OpenSea, SeaState};
use minamo_shaders::flow::grid::{GRAVITY, SERIALS, TICKS_A_SECOND, WALL};
use minamo_shaders::flow::scheme::HASTE;
use wgpu::Device;

use super::chart::{Chart, Weather};
use super::window::Window;
use crate::course::{Course, MOST_TICKS, Tick};
use crate::lips::Lips;
use crate::sea_tick::{Nodes, SeaTick, Shift, Site};
use crate::solver::Backend;
use crate::state::{CLOCK, Setting};
use crate::{Edges, FlowParams, FlowState, Land, Spring};

/// Surf runs for this many of its periods before it is first seen, and at most this many seconds.
const LEAD_IN: [f32; 2] = [2.5, 20.0];

/// The sea is asked this often in a period, and at this many nodes along its shortest wave.
const FRAMES_A_PERIOD: f32 = 24.0;
const NODES_A_WAVE: f32 = 6.0;

/// The fastest water goes at this many times the root of g times the waves' height.
const FASTEST: f32 = 1.5;

/// In metres.
pub const HIGHEST_WAVE: f32 = 200.0;

/// A grid that has to move this many cells at once has followed a cut, and new cells would not have their surf in time.
const CUT: i32 = 90;

/// Further than any grid is wide.
const AFRESH: IVec2 = IVec2::splat(30_000);

/// What the ticks are made from.
pub struct Scene<'a> {
    pub land: &'a Land,
    pub chart: &'a Chart,
    pub window: Window,
    pub springs: &'a BTreeMap<u64, Spring>,
    pub friction: f32,
    pub sea: &'a dyn OpenSea,
    pub state: SeaState,
}

pub struct Run {
    pub course: Course,
    pub solver: Backend,
    pub window: Window,
    /// What the grid was laid out for. With `None`, it is to be laid out again.
    pub weather: Option<Weather>,
    /// The tick on the host's clock that it has come to. The solver counts its own.
    pub reached: Option<i64>,
    sites: Vec<Site>,
    /// The last two that were asked for, each with its tick on the host's clock.
    frames: Vec<(i64, Arc<Nodes>)>,
}

impl Run {
    pub fn new(device: Option<&Device>, solver: Solver, window: Window) -> Result<Self> {
        let flat = vec![0.0; window.cells.element_product() as usize];
        let start = FlowState::from(Land::from_heights(window.cells, window.cell, flat)?);
        Ok(Self {
            solver: Backend::new(device, solver, &start, Edges::Open, true)?,
            course: Course::new(start.setting, Edges::Open),
            window,
            weather: None,
            reached: None,
            sites: vec![],
            frames: vec![],
        })
    }

    /// The sea does not wait, so after a stall or a step back the surf goes on from there as it is.
    pub fn ticks_to(&mut self, tick: i64, scene: &Scene<'_>) -> Result<Vec<Tick>> {
        let period = scene.state.period.clamp(1.0, 30.0);
        let moved = scene.window.corner - self.window.corner;
        let is_fresh = self.reached.is_none() || moved.abs().max_element() >= CUT;
        let first = match self.reached.filter(|_| !is_fresh) {
            // From the same tick, wherever among the first few a first frame falls.
            None => tick - tick % MOST_TICKS as i64 - ((LEAD_IN[0] * period).min(LEAD_IN[1]) * TICKS_A_SECOND) as i64,
            Some(reached) => reached.clamp(tick - MOST_TICKS as i64, tick),
        };
        self.reached = Some(tick);
        if first == tick {
            return Ok(vec![]);
        }
        let is_stale = is_fresh || moved != IVec2::ZERO || self.weather != Some(scene.chart.weather);
        let mut shift = is_stale.then(|| self.lay_out(scene, if is_fresh { AFRESH } else { moved })).transpose()?;

        let Weather { height, .. } = scene.chart.weather;
        let haste =
            (HASTE[1] * (scene.chart.weather.deepest() + height)).max(HASTE[0] * FASTEST.powi(2) * GRAVITY * height);
        let steps = ((haste.sqrt() / (self.window.cell * TICKS_A_SECOND)).ceil() as u32 | 1).min(SERIALS - 1);
        let params = FlowParams { friction: scene.friction, ..FlowParams::DEFAULT };
        let interval = (period * TICKS_A_SECOND / FRAMES_A_PERIOD).log2().floor().exp2() as i64;
        let next = |tick: i64| {
            let before = tick - tick.rem_euclid(interval);
            let sea = SeaTick {
                shift: shift.take(),
                level: scene.state.level,
                frames: self.frames_at([before, before + interval], scene)?,
                blend: (tick - before) as f32 / interval as f32,
            };
            let own = self.course.next_tick(&params);
            let most_steps = if self.course.setting.springs.is_empty() { steps } else { own.most_steps.max(steps) };
            Ok(Tick { sea: Some(sea), most_steps, ..own })
        };
        (first..tick).map(next).collect()
    }

    fn lay_out(&mut self, scene: &Scene<'_>, by: IVec2) -> Result<Shift> {
        let Scene { chart, window, .. } = *scene;
        let land = window.land(scene.land, chart)?;
        let berths = window.berths(&land, chart);
        self.sites = window.sites(&land, chart, &berths, &self.sites, by);
        self.window = window;
        self.weather = Some(chart.weather);
        self.frames.clear();

        let is_simulated = |spring: &Spring| {
            let cell = ((spring.at - window.place_of(scene.land, UVec2::ZERO)) / window.cell).round().as_uvec2();
            spring.validate(&land).is_ok() && berths[(cell.y * (window.cells.x + 2) + cell.x) as usize].ground < WALL
        };
        let springs: BTreeMap<_, _> = scene
            .springs
            .iter()
            .filter(|(_, spring)| is_simulated(spring))
            .map(|(id, spring)| (*id, *spring))
            .collect();
        let crest = chart.weather.level + chart.weather.height;
        let highest = springs.values().fold(crest, |most, spring| land.height_at(spring.at).max(most));
        let heights = [chart.weather.level - chart.weather.deepest(), highest].map(f64::from);
        self.course = Course::new(Setting { land, springs, tick: self.course.setting.tick, heights }, Edges::Open);
        if self.course.setting.springs.is_empty() {
            self.course.lips = Lips::none();
        }
        Ok(Shift { by, berths, sites: self.sites.clone() })
    }

    fn frames_at(&mut self, ticks: [i64; 2], scene: &Scene<'_>) -> Result<[Arc<Nodes>; 2]> {
        let Window { cells, cell, .. } = self.window;
        let step = ((scene.state.shortest / NODES_A_WAVE / cell) as u32).clamp(3, 15);
        let ask = |tick: i64| {
            let count = (cells + 1) / step + 2;
            let node =
                |index: u32| self.window.place_of(scene.land, UVec2::new(index % count.x, index / count.x) * step);
            let points: Vec<_> = (0..count.element_product()).map(node).collect();
            let waves = scene.sea.long_waves(tick as f64 / CLOCK.rate, &points);
            if waves.len() != points.len() || !waves.iter().all(|waves| waves.length() < HIGHEST_WAVE) {
                return Err(Error::Value(format!(
                    "the sea's long waves must be under {HIGHEST_WAVE} m, with one for each point"
                )));
            }
            Ok(Arc::new(Nodes { count, step, values: waves.into_iter().map(|waves| waves.extend(0.0)).collect() }))
        };
        let kept = |tick: i64| self.frames.iter().find(|(then, nodes)| (*then, nodes.step) == (tick, step));
        let [before, after] = ticks.map(|tick| kept(tick).map_or_else(|| ask(tick), |(_, nodes)| Ok(nodes.clone())));
        let frames = [before?, after?];
        self.frames = ticks.into_iter().zip(frames.clone()).collect();
        Ok(frames)
    }
}
