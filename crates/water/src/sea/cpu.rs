//! The sea from the CPU's transform, for a device with no compute shaders.

use glam::Vec4;
use half::f16;
use half::slice::HalfFloatSliceExt;
use minamo_renderer::gpu;
use minamo_shaders::water::sea::cascades::{self, FOAM_LIVES, FOAM_TICKS};
use rustfft::num_complex::Complex32;
use wgpu::{CommandEncoder, Queue, TextureView};

use super::backend::{Backend, Foaming};
use crate::waves::spectral::{LEVELS, Map, SIDE, Spectral, Spectrum, Term, transform};

const FOAM_CASCADE: usize = cascades::FOAM_CASCADE as usize;

pub struct CpuSea {
    maps: wgpu::Texture,
    foam: Vec<f32>,
    texels: Vec<f16>,
}

impl CpuSea {
    pub fn new(maps: &TextureView) -> Self {
        Self { maps: maps.texture().clone(), foam: vec![0.0; SIDE * SIDE], texels: vec![f16::ZERO; 4 * SIDE * SIDE] }
    }

    fn upload(&mut self, queue: &Queue, layer: usize, finest: Vec<Vec4>) {
        let map = Map::new(finest);
        for (level, numbers) in (0..).zip((0..LEVELS).map(|level| map.level(level))) {
            let texels = &mut self.texels[..4 * numbers.len()];
            texels.convert_from_f32_slice(bytemuck::cast_slice(numbers));
            let origin = wgpu::Origin3d { z: layer as u32, ..Default::default() };
            gpu::write_rows(
                queue,
                wgpu::TexelCopyTextureInfo { mip_level: level, origin, ..self.maps.as_image_copy() },
                SIDE as u32 >> level,
                texels,
            );
        }
    }
}

impl Backend for CpuSea {
    fn set_spectrum(&mut self, _: &Queue, _: &Spectrum) {}

    fn run(&mut self, queue: &Queue, _: &mut CommandEncoder, sea: &Spectral, foaming: &Foaming) {
        let born = |pinch: f32| (pinch * foaming.gain - foaming.threshold).clamp(0.0, 1.0);
        if !foaming.continues {
            self.foam.fill(0.0);
        }
        let kept = (-1.0 / FOAM_TICKS).exp();
        let gone = (-FOAM_LIVES).exp();
        for turn in &foaming.turns {
            let pinches = transform(&sea.spectrum, FOAM_CASCADE, *turn, |term| {
                [term.pinch(), Complex32::ZERO, Complex32::ZERO, Complex32::ZERO]
            });
            self.foam.iter_mut().zip(pinches).for_each(|(foam, pinch)| *foam = born(pinch.x).max(*foam * kept));
        }

        for cascade in (0..4).filter(|_| foaming.is_shown) {
            let mut offsets = sea.offsets(cascade, Term::pinch);
            for (texel, foam) in offsets.iter_mut().zip(&self.foam).filter(|_| cascade == FOAM_CASCADE) {
                texel.w = (born(texel.w).max(foam * foaming.left) - gone).max(0.0) / (1.0 - gone);
            }
            self.upload(queue, cascade, offsets);
            let slopes = transform(&sea.spectrum, cascade, sea.turn(), |term| {
                let [x, z] = term.slope();
                let squeeze = term.height * (-sea.chop / term.number);
                [x, z, squeeze * term.k.x.powi(2), squeeze * term.k.y.powi(2)]
            });
            self.upload(queue, 4 + cascade, slopes);
        }
    }
}
