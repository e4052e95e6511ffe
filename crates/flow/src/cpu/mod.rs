//! The solver on the CPU. It gives the same bits on any processor and any number of threads.

mod field;
mod lanes;
mod planes;
mod sea;
mod step;
mod traces;

use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use minamo_core::Result;
use minamo_renderer::{Field, FieldTexel, FieldTextures, FieldTile, Lip, Throw, gpu, parallel};
use wgpu::{Device, Queue, TextureView};

use self::lanes::LANES;
use self::planes::Planes;
use crate::course::Tick;
use crate::grid::field_place;
use crate::sea_tick::MAX_SITES;
use crate::state::Setting;
use crate::{Edges, FlowState};

pub struct CpuSolver {
    planes: Planes,
    tiles: Arc<[Option<FieldTile>]>,
    textures: Option<FieldTextures>,
    /// For each tile, the texels that the textures do not have yet.
    unsent: Vec<Option<FieldTile>>,
    /// Of a coast, with how many it holds.
    pub throws: Option<(wgpu::Buffer, u32)>,
}

impl CpuSolver {
    pub fn new(device: Option<&Device>, state: &FlowState, edges: Edges, is_surf: bool) -> Result<Self> {
        let size = field_place(&state.setting, LANES as u32).texels();
        let textures =
            device.map(|device| FieldTextures::new(device, size, wgpu::TextureUsages::COPY_DST)).transpose()?;
        let planes = Planes::new(state, edges);
        let none = vec![None; planes.grid.tile_count()];
        let room = |device| gpu::buffer(device, "spray", MAX_SITES * size_of::<Throw>(), wgpu::BufferUsages::VERTEX);
        let throws = device.filter(|_| is_surf).map(|device| (room(device), 0));
        Ok(Self { planes, tiles: none.clone().into(), textures, unsent: none, throws })
    }

    pub fn restore(&mut self, state: &FlowState, edges: Edges) {
        self.planes = Planes::new(state, edges);
    }

    pub fn run(&mut self, ticks: &[Tick]) {
        let planes = &mut self.planes;
        if !ticks.is_empty() {
            parallel::together(|| ticks.iter().for_each(|tick| planes.run(tick)));
        }
    }

    pub fn state(&self, setting: Setting) -> FlowState {
        self.planes.state(setting)
    }

    pub fn field(&mut self, setting: &Setting, lips: Arc<[Lip]>) -> Field {
        self.refresh();
        Field {
            textures: self.textures.clone(),
            lateness: Duration::ZERO,
            pace: 1.0,
            place: field_place(setting, LANES as u32),
            tiles: self.tiles.clone(),
            lips,
            shore: None,
        }
    }

    fn refresh(&mut self) {
        for (index, texels) in self.planes.changed_tiles() {
            let holds_any = texels.iter().any(|texel| texel.shape[2..].iter().any(|share| share.to_bits() != 0));
            Arc::make_mut(&mut self.tiles)[index] = holds_any.then(|| texels.clone());
            self.unsent[index] = self.textures.is_some().then_some(texels);
        }
    }

    /// Writes each run of changed tiles in a row as one.
    pub fn upload(&mut self, queue: &Queue) {
        self.refresh();
        if let Some((buffer, count)) = &mut self.throws {
            let flying: Vec<Throw> = self.planes.throws().iter().copied().filter(|thrown| thrown.width > 0.0).collect();
            queue.write_buffer(buffer, 0, bytemuck::cast_slice(&flying));
            *count = flying.len() as u32;
        }
        let Some(FieldTextures { levels, motion, shape, .. }) = &self.textures else { return };
        for (y, row) in (0..).zip(self.unsent.chunks_mut(self.planes.grid.tiles.x as usize)) {
            let mut x = 0;
            for run in row.chunk_by_mut(|a, b| a.is_some() == b.is_some()) {
                let tiles: Vec<FieldTile> = run.iter_mut().filter_map(Option::take).collect();
                if !tiles.is_empty() {
                    let corner = UVec2::new(x, y) * LANES as u32;
                    write_run(queue, levels, corner, &tiles, |texel| texel.level);
                    write_run(queue, motion, corner, &tiles, |texel| texel.motion);
                    write_run(queue, shape, corner, &tiles, |texel| texel.shape);
                }
                x += run.len() as u32;
            }
        }
    }
}

fn write_run<T: bytemuck::Pod>(
    queue: &Queue,
    view: &TextureView,
    corner: UVec2,
    tiles: &[FieldTile],
    part: impl Fn(&FieldTexel) -> T,
) {
    let mut values = Vec::with_capacity(tiles.len() * LANES * LANES);
    for y in 0..LANES {
        tiles.iter().for_each(|tile| values.extend(tile[y * LANES..][..LANES].iter().map(&part)));
    }
    let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
    let to = wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() };
    gpu::write_rows(queue, to, (tiles.len() * LANES) as u32, &values);
}
