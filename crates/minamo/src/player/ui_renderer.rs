//! Draws what egui has laid out.

use minamo_renderer::gpu;

use crate::gpu::Gpu;

pub struct UiRenderer(pub egui_wgpu::Renderer);

impl UiRenderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        // Dithering would change the frames that the window shows.
        Self(egui_wgpu::Renderer::new(
            &gpu.device,
            format,
            egui_wgpu::RendererOptions { dithering: false, ..Default::default() },
        ))
    }

    /// Takes the shapes and the texture changes out of `output`, and draws them over transparency.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        context: &egui::Context,
        output: &mut egui::FullOutput,
        view: &wgpu::TextureView,
    ) {
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.0.update_texture(&gpu.device, &gpu.queue, id, delta));
        }
        let jobs = context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let size_in_pixels = [view.texture().width(), view.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let uploads = self.0.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &jobs, &screen);
        self.0.render(
            &mut gpu::pass(&mut encoder, gpu::attachment(view, Some(wgpu::Color::TRANSPARENT))).forget_lifetime(),
            &jobs,
            &screen,
        );
        gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        output.textures_delta.free.drain().for_each(|id| self.0.free_texture(&id));
    }
}
