//! Ripples on a widget of an egui application, through a paint callback. With eframe, only `main` differs.

mod plain_window;

use std::time::Duration;

use anyhow::Result;
use egui_wgpu::{CallbackResources, CallbackTrait, Renderer, ScreenDescriptor};
use minamo_click_wave::{ClickWave, Image, Target};
use plain_window::{Host, Program};

/// One frame of the widget. The effect itself lives in the renderer's callback resources.
struct Widget {
    time: Duration,
    rain: f32,
    /// Where the pointer is down, and whether it has just gone down.
    pointer: Option<([f32; 2], bool)>,
}

impl CallbackTrait for Widget {
    fn prepare(
        &self,
        _: &wgpu::Device,
        queue: &wgpu::Queue,
        _: &ScreenDescriptor,
        encoder: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        let Some(wave) = resources.get_mut::<ClickWave>() else { return vec![] };
        wave.params.rain = self.rain;
        let touched = match self.pointer {
            Some((uv, true)) => wave.press(0, uv, self.time),
            Some((uv, false)) => wave.stroke(0, uv, self.time),
            None => wave.lift(0, self.time),
        };
        if let Err(error) = touched.and_then(|()| wave.prepare(queue, encoder, self.time)) {
            eprintln!("{error}");
        }
        vec![]
    }

    /// egui has set the viewport to the widget, and the effect fills it.
    fn paint(&self, _: egui::PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, resources: &CallbackResources) {
        resources.get::<ClickWave>().inspect(|wave| wave.draw(pass));
    }
}

fn widget(ui: &mut egui::Ui, rain: f32) {
    let (rect, response) = ui.allocate_exact_size(egui::vec2(640.0, 480.0), egui::Sense::click_and_drag());
    let (time, pressed) = ui.input(|input| (Duration::from_secs_f64(input.time), input.pointer.any_pressed()));
    let pointer = response.interact_pointer_pos().map(|at| (((at - rect.min) / rect.size()).into(), pressed));
    ui.painter().add(egui_wgpu::Callback::new_paint_callback(rect, Widget { time, rain, pointer }));
}

struct Application {
    input: egui_winit::State,
    renderer: Renderer,
    rain: f32,
}

impl Program for Application {
    fn new(host: &Host) -> Result<Self> {
        let mut renderer = Renderer::new(&host.device, host.config.format, Default::default());
        let picture = Image::decode(minamo_assets::SPRITE)?.upload(&host.device, &host.queue)?;
        renderer.callback_resources.insert(ClickWave::new(&host.device, &Target::new(host.config.format), &picture)?);
        let input = egui_winit::State::new(Default::default(), egui::ViewportId::ROOT, window(host)?, None, None, None);
        Ok(Self { input, renderer, rain: 1.0 })
    }

    fn event(&mut self, host: &Host, event: &winit::event::WindowEvent) -> Result<()> {
        let _ = self.input.on_window_event(window(host)?, event);
        Ok(())
    }

    fn frame(&mut self, host: &Host, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView) -> Result<()> {
        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(self.input.take_egui_input(window(host)?), |ui| {
            egui::CentralPanel::default().show(ui, |ui| {
                ui.heading("Click or drag on the stamp");
                ui.add(egui::Slider::new(&mut self.rain, 0.0..=30.0).text("rain"));
                widget(ui, self.rain);
            });
        });

        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(&host.device, &host.queue, id, delta));
        }
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
        let jobs = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = ScreenDescriptor {
            size_in_pixels: [host.config.width, host.config.height],
            pixels_per_point: output.pixels_per_point,
        };
        self.renderer.update_buffers(&host.device, &host.queue, encoder, &jobs, &screen);
        let color =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let pass = encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() });
        self.renderer.render(&mut pass.forget_lifetime(), &jobs, &screen);
        self.input.handle_platform_output(window(host)?, output.platform_output);
        Ok(())
    }
}

fn window(host: &Host) -> Result<&winit::window::Window> {
    host.window.as_deref().ok_or_else(|| anyhow::anyhow!("this example needs a window"))
}

fn main() -> Result<()> {
    plain_window::run::<Application>()
}
