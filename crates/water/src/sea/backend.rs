//! What exists twice, for the GPU and the CPU.

use minamo_shaders::water::sea::cascades::{FOAM_LIVES, FOAM_TICKS};
use wgpu::{CommandEncoder, Queue};

use crate::waves::spectral::{Spectral, Spectrum};

/// Older foam is gone.
pub const REMEMBERED_TICKS: i64 = (FOAM_LIVES * FOAM_TICKS) as i64 + 2;

/// What a moment does to the foam.
pub struct Foaming {
    /// The turn of each tick since the last moment.
    pub turns: Vec<u32>,
    /// Whether the foam of the last moment is still of use.
    pub continues: bool,
    /// `saturate(pinch * gain - threshold)` is new foam.
    pub gain: f32,
    pub threshold: f32,
    /// What is left of the last tick's foam by now.
    pub left: f32,
    /// Otherwise only the foam is needed.
    pub is_shown: bool,
}

pub trait Backend: wgpu::WasmNotSendSync {
    fn set_spectrum(&mut self, queue: &Queue, spectrum: &Spectrum);
    fn run(&mut self, queue: &Queue, encoder: &mut CommandEncoder, sea: &Spectral, foaming: &Foaming);
}
