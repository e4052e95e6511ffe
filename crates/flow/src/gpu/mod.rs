//! The solver in compute shaders.
//!
//! The water decides on the GPU how many steps a tick takes. As many as it could need are recorded, and the rest return at once.

mod buffers;
mod download;
mod kernels;
mod outbox;
mod pass;
mod sea;
mod storage;

use std::sync::Arc;
use std::time::Duration;

use glam::{IVec2, UVec2};
use minamo_core::Result;
use minamo_renderer::{Field, Lip, ThrowCount};
use minamo_shaders::flow::change::CHANGES_A_GROUP;
use minamo_shaders::flow::grid::{SERIALS, TILE};
use minamo_shaders::flow::step::GROUPS_A_TILE;
use minamo_shaders::flow::throws::SITES_A_GROUP;
use minamo_shaders::flow::traces::TICKS_A_TRACE;
use wgpu::{CommandEncoder, Device, Queue};

use self::buffers::Buffers;
pub use self::download::Download;
use self::kernels::{Dispatch, Kernel, Kernels};
pub use self::kernels::{can_compute, can_compute_surf};
use self::outbox::Outbox;
pub use self::pass::Pass;
use crate::course::Tick;
use crate::grid::field_place;
use crate::saving::Source;
use crate::sea_tick::SeaTick;
use crate::state::{CLOCK, Setting};
use crate::{Edges, FlowState};

/// How late the field is said to be before any of it has arrived.
const UNHEARD: Duration = Duration::from_secs(3600);

/// Changes in one dispatch, whose workgroups are counted in 16 bits.
const MOST_CHANGES: usize = 1 << 23;

pub struct GpuSolver {
    device: Device,
    buffers: Buffers,
    kernels: Kernels,
    outbox: Outbox,
    cell: f32,
    /// What the buffers are to hold, until there is a queue to write it with.
    unwritten: Option<(FlowState, Edges)>,
    /// The ticks that have been recorded, and those that the field's textures show.
    tick: u64,
    shown: u64,
    /// Which of the two buffers of traces is the newer. That of the cells follows from the tick.
    traced: usize,
}

fn serial_of(tick: u64) -> u32 {
    (tick as u32).wrapping_mul(SERIALS)
}

impl GpuSolver {
    pub fn new(device: &Device, state: &FlowState, edges: Edges, is_surf: bool) -> Result<Self> {
        let buffers = Buffers::new(device, &state.setting, is_surf)?;
        let outbox = Outbox::new(device, buffers.grid.tile_count());
        let kernels = Kernels::new(device, &buffers, &outbox)?;
        let tick = state.setting.tick;
        let unwritten = Some((state.clone(), edges));
        Ok(Self {
            device: device.clone(),
            buffers,
            kernels,
            outbox,
            cell: state.land().cell,
            unwritten,
            tick,
            shown: tick,
            traced: 0,
        })
    }

    pub fn restore(&mut self, state: &FlowState, edges: Edges) {
        self.unwritten = Some((state.clone(), edges));
        self.tick = state.setting.tick;
        self.shown = self.tick;
        self.outbox.forget();
    }

    pub fn record(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        ticks: &[Tick],
        is_shown: bool,
    ) -> Result<()> {
        if let Some((state, edges)) = self.unwritten.take() {
            self.buffers.write(queue, &state, edges, serial_of(self.tick));
        }
        if let Some(sea) = &mut self.buffers.sea
            && sea.write(&self.device, queue, encoder, &self.buffers.grid, ticks)?
        {
            self.kernels.bind(&self.buffers, &self.outbox)?;
        }
        let mut dispatches = vec![];
        let mut changes = vec![];
        for tick in ticks {
            self.plan(tick, changes.len(), &mut dispatches);
            changes.extend_from_slice(&tick.changes);
        }
        self.outbox.receive()?;
        if is_shown {
            let [first, count] = self.outbox.open(encoder);
            let since = serial_of((self.tick - std::mem::replace(&mut self.shown, self.tick)).min(1 << 24));
            dispatches.push(self.over_tiles(Kernel::Field, 0, Pass { since, first, count, ..self.pass() }));
            if let Some(sea) = &self.buffers.sea {
                let gather = self.over_tiles(Kernel::Gather, 0, Pass { count: sea.site_count, ..self.pass() });
                dispatches.push(Dispatch { groups: UVec2::ONE, ..gather });
            }
        }
        self.kernels.record(queue, encoder, &self.buffers, &self.outbox, &dispatches, &changes)?;
        if is_shown { self.outbox.send(&self.device, encoder, self.tick) } else { Ok(()) }
    }

    fn plan(&mut self, tick: &Tick, first_change: usize, dispatches: &mut Vec<Dispatch>) {
        let Tick { most_steps, friction, .. } = *tick;
        tick.sea.iter().for_each(|sea| self.plan_feeding(sea, dispatches));
        for (first, changes) in (first_change..).step_by(MOST_CHANGES).zip(tick.changes.chunks(MOST_CHANGES)) {
            let count = changes.len() as u32;
            let change = self.over_tiles(Kernel::Change, 0, Pass { first: first as u32, count, ..self.pass() });
            dispatches.push(Dispatch { groups: UVec2::new(count.div_ceil(CHANGES_A_GROUP), 1), ..change });
        }
        for step in 0..most_steps {
            let rain = if step == 0 { tick.rain } else { 0.0 };
            let pass = Pass { serial: serial_of(tick.number) + step, most_steps, friction, rain, ..self.pass() };
            let groups = self.buffers.grid.tiles * UVec2::new(1, GROUPS_A_TILE);
            dispatches.push(Dispatch { groups, ..self.over_tiles(Kernel::Step, step, pass) });
        }
        self.tick = tick.number + 1;
        if let Some(rain) = tick.traces {
            dispatches.push(self.over_tiles(
                Kernel::Traces,
                0,
                Pass { since: TICKS_A_TRACE * SERIALS, rain, ..self.pass() },
            ));
            self.traced ^= 1;
        }
        if let Some((sea, tick)) = self.buffers.sea.as_ref().zip(tick.sea.as_ref()) {
            let pass = Pass { first: tick.shift.is_some().into(), count: sea.site_count, ..self.pass() };
            let groups = UVec2::new(sea.site_count.div_ceil(SITES_A_GROUP), 1);
            dispatches.push(Dispatch { groups, ..self.over_tiles(Kernel::Throws, 0, pass) });
        }
    }

    fn plan_feeding(&mut self, tick: &SeaTick, dispatches: &mut Vec<Dispatch>) {
        let Some(sea) = &self.buffers.sea else { return };
        if let Some(shift) = &tick.shift {
            self.outbox.shift(shift.by / TILE as i32, self.buffers.grid.tiles);
            // There and back, as tiles that sleep need both buffers to agree.
            dispatches.push(self.over_tiles(Kernel::Shift, 0, Pass { shift: shift.by, ..self.pass() }));
            let back = self.over_tiles(Kernel::Shift, 1, Pass { shift: IVec2::ZERO, ..self.pass() });
            dispatches.push(Dispatch { traces: self.traced ^ 1, ..back });
        }
        let pass = Pass {
            count: tick.shift.is_some().into(),
            level: tick.level,
            blend: tick.blend,
            frames: sea.frames_of(tick),
            nodes: tick.frames[0].count.x,
            node_step: tick.frames[0].step,
            ..self.pass()
        };
        dispatches.push(self.over_tiles(Kernel::Feed, 0, pass));
    }

    /// Of a coast.
    pub fn throws(&self) -> Option<(wgpu::Buffer, ThrowCount)> {
        self.buffers.sea.as_ref().map(|sea| (sea.flying.clone(), ThrowCount::Draws(sea.draws.clone())))
    }

    fn pass(&self) -> Pass {
        let grid = &self.buffers.grid;
        Pass {
            cells: grid.cells,
            tiles: grid.tiles,
            stride: grid.stride as u32,
            serial: serial_of(self.tick),
            turn: (self.tick % 3) as u32,
            cell: self.cell,
            ..bytemuck::Zeroable::zeroed()
        }
    }

    fn over_tiles(&self, kernel: Kernel, step: u32, pass: Pass) -> Dispatch {
        let cells = ((self.tick + u64::from(step)) % 2) as usize;
        Dispatch { kernel, cells, traces: self.traced, groups: self.buffers.grid.tiles, pass }
    }

    pub fn field(&self, setting: &Setting, lips: Arc<[Lip]>) -> Field {
        let late = |tick: u64| Duration::from_secs_f64(CLOCK.seconds_at(self.shown - tick));
        Field {
            textures: Some(self.buffers.textures.clone()),
            lateness: self.outbox.whole_at().map_or(UNHEARD, late),
            pace: 1.0,
            place: field_place(setting, TILE),
            tiles: self.outbox.tiles.clone(),
            lips,
            shore: None,
        }
    }

    pub fn save(&self, encoder: &mut CommandEncoder, setting: Setting) -> Result<Source> {
        Ok(match &self.unwritten {
            Some((state, _)) => Source::Memory(FlowState { setting, ..state.clone() }),
            None => {
                Source::Device(Box::new(Download::start(&self.device, encoder, &self.buffers, self.traced, setting)?))
            }
        })
    }
}
