//! The field on its way to the CPU, for queries. Only tiles with water that has changed are sent. See `field.wesl`.

use std::sync::Arc;

use glam::{IVec2, UVec2};
use minamo_core::Result;
use minamo_renderer::gpu::{self, ReadbackRing};
use minamo_renderer::{FieldTexel, FieldTile};
use minamo_shaders::flow::field::{EMPTY, LEFT_OVER, UNCHANGED};
use minamo_shaders::flow::grid::TILE;
use wgpu::{Buffer, BufferUsages, CommandEncoder, Device};

/// The most tiles in a frame: 3.5 MB. More take turns.
const SLOTS: usize = 192;

/// They come in lots of this many, with at least one to spare.
const LOT: usize = 16;

const TEXELS: usize = (TILE * TILE) as usize;

pub struct Outbox {
    pub buffer: Buffer,
    pub tiles: Arc<[Option<FieldTile>]>,
    /// The last tick at which each was up to date.
    ticks: Vec<Option<u64>>,
    /// Those that the next frame is thought to need. The copy is most of a frame's cost, so it is no longer than that.
    slots: usize,
    /// Each with its tick.
    requests: ReadbackRing<u64>,
    /// The tile that comes first for a slot.
    first: usize,
}

fn bytes_for(tiles: usize, slots: usize) -> usize {
    4 * (1 + tiles) + slots * TEXELS * size_of::<FieldTexel>()
}

impl Outbox {
    pub fn new(device: &Device, tiles: usize) -> Self {
        let slots = tiles.min(SLOTS);
        let bytes = bytes_for(tiles, slots);
        let buffer = gpu::buffer(device, "flow's outbox", bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        Self {
            buffer,
            tiles: vec![None; tiles].into(),
            ticks: vec![None; tiles],
            slots,
            requests: ReadbackRing::default(),
            first: 0,
        }
    }

    /// For water that has nothing to do with what there was.
    pub fn forget(&mut self) {
        self.requests = ReadbackRing::default();
        self.tiles = vec![None; self.tiles.len()].into();
        self.ticks.fill(None);
    }

    /// Keeps what has come where it is in the world, as the grid moves by whole tiles. What is on its way is dropped.
    pub fn shift(&mut self, by: IVec2, count: UVec2) {
        let before = |index: usize| {
            let tile = UVec2::new(index as u32 % count.x, index as u32 / count.x).wrapping_add_signed(by);
            tile.cmplt(count).all().then(|| (tile.y * count.x + tile.x) as usize)
        };
        if by != IVec2::ZERO {
            self.requests = ReadbackRing::default();
            self.tiles = (0..self.tiles.len()).map(|index| self.tiles[before(index)?].clone()).collect();
        }
    }

    /// The last tick for which it has every tile, or a later one.
    pub fn whole_at(&self) -> Option<u64> {
        self.ticks.iter().copied().min().flatten()
    }

    /// Empties it, and returns the tile to start from and the slots that there are.
    pub fn open(&self, encoder: &mut CommandEncoder) -> [u32; 2] {
        encoder.clear_buffer(&self.buffer, 0, Some(4));
        [self.first, if self.requests.has_room() { self.slots } else { 0 }].map(|number| number as u32)
    }

    pub fn send(&mut self, device: &Device, encoder: &mut CommandEncoder, tick: u64) -> Result<()> {
        if !self.requests.has_room() {
            return Ok(());
        }
        // The golden ratio spreads the turns evenly, wherever the water lies.
        self.first = (self.first + (self.tiles.len() as f32 * 0.618) as usize) % self.tiles.len();
        self.requests.request_start(device, encoder, &self.buffer, bytes_for(self.tiles.len(), self.slots), tick)
    }

    /// Takes in what has arrived.
    pub fn receive(&mut self) -> Result<()> {
        let Self { tiles, ticks, requests, .. } = self;
        while let Some((_, wanted)) = requests.take(|tick, words| unpack(words, *tick, Arc::make_mut(tiles), ticks))? {
            self.slots = (wanted + 1).next_multiple_of(LOT).min(SLOTS).min(tiles.len());
        }
        Ok(())
    }
}

/// Returns how many tiles wanted a slot.
fn unpack(words: &[u32], tick: u64, tiles: &mut [Option<FieldTile>], ticks: &mut [Option<u64>]) -> usize {
    let (slots, texels) = words[1..].split_at(tiles.len());
    let texels: &[FieldTexel] = bytemuck::cast_slice(texels);
    for ((tile, fresh_at), slot) in tiles.iter_mut().zip(ticks).zip(slots) {
        match *slot {
            LEFT_OVER => continue,
            UNCHANGED => {}
            EMPTY => *tile = None,
            slot => *tile = Some(texels[slot as usize * TEXELS..][..TEXELS].into()),
        }
        *fresh_at = Some(tick);
    }
    words[0] as usize
}
