//! How far edits have moved the land. All that stands on it moves with it.

use glam::{Vec2, Vec4};
use half::f16;
use minamo_core::Result;
use minamo_flow::Land;
use minamo_renderer::gpu;
use wgpu::{Device, Queue, TextureFormat, TextureUsages, TextureView};

pub struct Earthworks {
    /// A texel to a cell, in metres.
    pub view: TextureView,
    original: Land,
    shown: Land,
}

impl Earthworks {
    pub fn new(device: &Device, original: &Land) -> Result<Self> {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let view =
            gpu::texture(device, &gpu::describe("the land", original.cells().into(), TextureFormat::R16Float, usage))?;
        Ok(Self { view, original: original.clone(), shown: original.clone() })
    }

    /// From the world's x and z to its UV.
    pub fn area(&self) -> Vec4 {
        (1.0 / self.original.size(), Vec2::splat(0.5)).into()
    }

    pub fn fits(&self, land: &Land) -> bool {
        land.cells() == self.original.cells()
    }

    pub fn show(&mut self, queue: &Queue, land: &Land) {
        // Heights that are shared cannot have been edited.
        if std::ptr::eq(land.heights(), self.shown.heights()) {
            return;
        }
        let width = land.cells().x;
        let [now, shown, original] =
            [land, &self.shown, &self.original].map(|land| land.heights().chunks(width as usize));
        for (y, ((now, _), original)) in
            (0..).zip(now.zip(shown).zip(original)).filter(|(_, ((now, shown), _))| now != shown)
        {
            let moved: Vec<f16> =
                now.iter().zip(original).map(|(now, original)| f16::from_f32(now - original)).collect();
            let origin = wgpu::Origin3d { x: 0, y, z: 0 };
            gpu::write_rows(
                queue,
                wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() },
                width,
                &moved,
            );
        }
        self.shown = land.clone();
    }
}
