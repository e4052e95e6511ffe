//! The window and its surface. The studio fills it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::Studio;
use crate::gpu::Gpu;
use crate::interrupt;
use crate::player::UiRenderer;

/// How often an idle window looks for files that have changed.
const IDLE_CHECK: Duration = Duration::from_millis(250);

/// Opens a window and runs it until it is closed. `size` is that of the panes' frame, in pixels.
pub fn run(size: Option<[u32; 2]>, vsync: bool, create: impl FnOnce(&Gpu) -> Result<Studio>) -> Result<()> {
    let event_loop = EventLoop::new().map_err(|error| {
        let cause = error.to_string();
        anyhow!(
            "cannot open a window ({}); with no display, write a file with `minamo render all --out all.gif`",
            cause.rsplit(": ").next().unwrap_or_default().trim_end_matches('.')
        )
    })?;
    let mut app = App { create: Some(create), size, vsync, open: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

struct App<F> {
    create: Option<F>,
    size: Option<[u32; 2]>,
    vsync: bool,
    open: Option<Open>,
    outcome: Result<()>,
}

struct Open {
    studio: Studio,
    renderer: UiRenderer,
    input: egui_winit::State,
    /// `None` after it was lost, until the next frame.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface has to be configured before it is used.
    stale: bool,
    instance: wgpu::Instance,
    gpu: Gpu,
    window: Arc<Window>,
    /// When egui wants to be drawn again, as for a tooltip.
    wake_at: Option<Instant>,
}

impl Open {
    fn new(
        event_loop: &ActiveEventLoop,
        size: Option<[u32; 2]>,
        vsync: bool,
        create: impl FnOnce(&Gpu) -> Result<Studio>,
    ) -> Result<Self> {
        let attributes =
            Window::default_attributes().with_title("Minamo").with_inner_size(winit::dpi::LogicalSize::new(1280, 720));
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        // With no driver, making the surface fails first, and the missing adapter is the better message.
        let surface = instance.create_surface(window.clone());
        let gpu = Gpu::open(&instance, surface.as_ref().ok())?;
        let surface = surface?;

        let mut config =
            surface.get_default_config(&gpu.adapter, 1, 1).context("this GPU cannot draw to the window")?;
        // egui blends encoded colour, as the frames are.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        config.format = surface
            .get_capabilities(&gpu.adapter)
            .formats
            .into_iter()
            .find(|format| plain.contains(format))
            .unwrap_or(config.format);
        config.present_mode = if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };

        let studio = create(&gpu)?;
        if let Some(size) = size {
            let [width, height] = studio.window_size(size, window.scale_factor() as f32);
            let _ = window.request_inner_size(winit::dpi::PhysicalSize::new(width, height));
        }
        let (context, scale) = (egui::Context::default(), Some(window.scale_factor() as f32));
        context.set_theme(egui::Theme::Dark);
        let input = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, None, None);
        let renderer = UiRenderer::new(&gpu, config.format);
        Ok(Self {
            studio,
            renderer,
            input,
            surface: Some(surface),
            config,
            stale: true,
            instance,
            gpu,
            window,
            wake_at: None,
        })
    }

    /// The next texture to draw into, or `None` if there is none just now.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(limit));
        if size.contains(&0) {
            return Ok(None);
        }
        let surface = self.surface.take().map_or_else(|| self.instance.create_surface(self.window.clone()), Ok)?;
        let surface = self.surface.insert(surface);
        if std::mem::take(&mut self.stale) || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            surface.configure(&self.gpu.device, &self.config);
        }
        use wgpu::CurrentSurfaceTexture::*;
        match surface.get_current_texture() {
            Success(texture) => return Ok(Some(texture)),
            Suboptimal(texture) => {
                self.stale = true;
                return Ok(Some(texture));
            }
            Outdated => self.stale = true,
            Lost => (self.surface, self.stale) = (None, true),
            Timeout | Occluded => {}
            Validation => return self.gpu.check().and_then(|()| bail!("the window's surface cannot be drawn to")),
        }
        self.wake_at = Some(Instant::now() + Duration::from_millis(20));
        Ok(None)
    }

    fn redraw(&mut self) -> Result<()> {
        let Some(texture) = self.acquire()? else { return Ok(()) };
        let context = self.input.egui_ctx().clone();
        let mut output =
            context.run_ui(self.input.take_egui_input(&self.window), |ui| self.studio.show(ui, &mut self.renderer));
        self.renderer.draw(&self.gpu, &context, &mut output, &texture.texture.create_view(&Default::default()));
        self.gpu.check()?;
        self.gpu.queue.present(texture);

        let delay =
            output.viewport_output.get(&egui::ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        self.wake_at = Instant::now().checked_add(delay);
        self.input.handle_platform_output(&self.window, output.platform_output);
        Ok(())
    }
}

impl<F: FnOnce(&Gpu) -> Result<Studio>> ApplicationHandler for App<F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(create) = self.create.take() else { return };
        match Open::new(event_loop, self.size, self.vsync, create) {
            Ok(open) => self.open.insert(open).window.request_redraw(),
            Err(error) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|_| !event_loop.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested => {
                open.studio.ask_to_quit();
                open.window.set_minimized(false);
                open.window.request_redraw();
            }
            WindowEvent::Destroyed => self.outcome = Err(anyhow!("the window was destroyed")),
            WindowEvent::RedrawRequested if self.outcome.is_ok() => self.outcome = open.redraw(),
            _ if open.input.on_window_event(&open.window, &event).repaint => open.window.request_redraw(),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let (Some(open), now) = (self.open.as_mut().filter(|_| !event_loop.exiting()), Instant::now()) else { return };
        if let Err(error) = std::mem::replace(&mut self.outcome, Ok(())).and_then(|()| interrupt::check()) {
            self.outcome = Err(open.studio.rescue(error));
        }
        if self.outcome.is_err() || open.studio.quit {
            return event_loop.exit();
        }
        if open.studio.reload_changed_files() | open.wake_at.take_if(|wake_at| *wake_at <= now).is_some() {
            open.window.request_redraw();
        }
        event_loop
            .set_control_flow(ControlFlow::WaitUntil(open.wake_at.unwrap_or(now + IDLE_CHECK).min(now + IDLE_CHECK)));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface and the clipboard must go before the connection to the display does.
        self.open = None;
    }
}
