//! The field on its way to the CPU, for queries. Only tiles with water that has changed are sent. See `field.wesl`.

use std::sync::Arc;

use minamo_core::Result;
use minamo_renderer::gpu::{self, ReadbackRing};
use minamo_renderer::{FieldTexel, FieldTile};
use minamo_shaders::flow::field::{EMPTY, LEFT_OVER, UNCHANGED};
use minamo_shaders::flow::grid::TILE;
use wgpu::{Buffer, BufferUsages, CommandEncoder, Device};

/// The most tiles in a frame: 3.5 MB. More take turns.
const SLOTS: usize = 192;

const TEXELS: usize = (TILE * TILE) as usize;

pub struct Outbox {
    pub buffer: Buffer,
    pub tiles: Arc<[Option<FieldTile>]>,
    /// The last tick at which every tile was up to date.
    pub whole_at: Option<u64>,
    /// Each with its tick.
    requests: ReadbackRing<u64>,
    /// The tile that comes first for a slot.
    first: usize,
}

impl Outbox {
    pub fn new(device: &Device, tiles: usize) -> Self {
        let bytes = 4 * (1 + tiles) + tiles.min(SLOTS) * TEXELS * size_of::<FieldTexel>();
        let buffer = gpu::buffer(device, "flow's outbox", bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        Self { buffer, tiles: vec![None; tiles].into(), whole_at: None, requests: ReadbackRing::default(), first: 0 }
    }

    /// For water that has nothing to do with what there was.
    pub fn forget(&mut self) {
        self.requests = ReadbackRing::default();
        self.tiles = vec![None; self.tiles.len()].into();
        self.whole_at = None;
    }

    /// Empties it, and returns the tile to start from and the slots that there are.
    pub fn open(&self, encoder: &mut CommandEncoder) -> [u32; 2] {
        encoder.clear_buffer(&self.buffer, 0, Some(4));
        [self.first, if self.requests.has_room() { self.tiles.len().min(SLOTS) } else { 0 }].map(|number| number as u32)
    }

    pub fn send(&mut self, device: &Device, encoder: &mut CommandEncoder, tick: u64) -> Result<()> {
        if !self.requests.has_room() {
            return Ok(());
        }
        // The golden ratio spreads the turns evenly, wherever the water lies.
        self.first = (self.first + (self.tiles.len() as f32 * 0.618) as usize) % self.tiles.len();
        self.requests.request_buffer(device, encoder, &self.buffer, tick)
    }

    /// Takes in what has arrived.
    pub fn receive(&mut self) -> Result<()> {
        while let Some((tick, is_whole)) =
            self.requests.take(|_, words| unpack(words, Arc::make_mut(&mut self.tiles)))?
        {
            self.whole_at = is_whole.then_some(tick).or(self.whole_at);
        }
        Ok(())
    }
}

/// Returns whether no tile was left over.
fn unpack(words: &[u32], tiles: &mut [Option<FieldTile>]) -> bool {
    let (slots, texels) = words[1..].split_at(tiles.len());
    let texels: &[FieldTexel] = bytemuck::cast_slice(texels);
    for (tile, slot) in tiles.iter_mut().zip(slots) {
        match *slot {
            UNCHANGED | LEFT_OVER => {}
            EMPTY => *tile = None,
            slot => *tile = Some(texels[slot as usize * TEXELS..][..TEXELS].into()),
        }
    }
    !slots.contains(&LEFT_OVER)
}
