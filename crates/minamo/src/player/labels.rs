//! The names on the panes, as small textures, so that a window and an export show the same pixels.

use anyhow::Result;
use egui::{Color32, FontId, Pos2, Rect, vec2};
use minamo_core::Encoding;
use minamo_renderer::{Picture, gpu};

use super::UiRenderer;
use crate::gpu::Gpu;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Labels {
    context: egui::Context,
    renderer: UiRenderer,
}

impl Labels {
    pub fn new(gpu: &Gpu) -> Self {
        Self { context: egui::Context::default(), renderer: UiRenderer::new(gpu, FORMAT) }
    }

    /// White text of `height` pixels on a dark pill.
    pub fn draw(&mut self, gpu: &Gpu, text: &str, height: f32) -> Result<Picture> {
        let (padding, mut size) = (vec2(0.6, 0.25) * height, egui::Vec2::ZERO);
        let mut output = self.context.run_ui(Default::default(), |ui| {
            let galley = ui.painter().layout_no_wrap(text.into(), FontId::proportional(height), Color32::WHITE);
            size = (galley.size() + 2.0 * padding).ceil();
            ui.painter().rect_filled(
                Rect::from_min_size(Pos2::ZERO, size),
                size.y / 2.0,
                Color32::from_black_alpha(215),
            );
            ui.painter().galley(padding.round().to_pos2(), galley, Color32::WHITE);
        });
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let view = gpu::texture(&gpu.device, &gpu::describe("a label", [size.x as u32, size.y as u32], FORMAT, usage))
            .inspect_err(|_| output.textures_delta.clear())?;
        self.renderer.draw(gpu, &self.context, &mut output, &view);
        Ok(Picture::new(&view).encoding(Encoding::Srgb).premultiplied())
    }
}
