//! The window and its surface. The studio fills it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::screen::Screen;
use super::sizes::{self, LEAST_WINDOW};
use super::state::Studio;
use crate::gpu::Gpu;
use crate::interrupt;
use crate::scene::USUAL_SIZE;

/// How often an idle window looks for files that have changed.
const IDLE_CHECK: Duration = Duration::from_millis(250);

/// Opens a window and runs it until it is closed. `size` is the one chosen for the panes' frame, in pixels.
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
    screen: Screen,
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

/// Makes room for a frame of the `chosen` size, or else for one of the scene's shape, within the screen.
fn give_first_size(window: &Window, studio: &Studio, chosen: Option<[u32; 2]>) {
    // On Wayland, a window is on no monitor until it has been drawn.
    let monitor = window.current_monitor().or_else(|| window.available_monitors().next());
    let scale = monitor.as_ref().map_or(window.scale_factor(), |monitor| monitor.scale_factor()) as f32;
    let points = |[width, height]: [u32; 2]| egui::vec2(width as f32, height as f32);
    let usual = || points(sizes::fit(studio.frame_size().unwrap_or(USUAL_SIZE), USUAL_SIZE));
    let frame = chosen.map_or_else(usual, |size| points(size) / scale);
    let size = sizes::first_window(frame, studio.shows_controls, monitor.map(|it| points(it.size().into()) / scale));
    if studio.shows_controls {
        let least = LEAST_WINDOW.min(size);
        window.set_min_inner_size(Some(LogicalSize::new(least.x, least.y)));
    }
    let _ = window.request_inner_size(LogicalSize::new(size.x, size.y));
}

impl Open {
    fn new(
        event_loop: &ActiveEventLoop,
        size: Option<[u32; 2]>,
        vsync: bool,
        create: impl FnOnce(&Gpu) -> Result<Studio>,
    ) -> Result<Self> {
        // It shows once it has its size, so that the desktop can place it.
        let attributes = Window::default_attributes().with_title("Minamo").with_visible(false);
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
        give_first_size(&window, &studio, size);
        window.set_visible(true);
        let screen = Screen::new(&gpu, config.format);
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(screen.context.clone(), egui::ViewportId::ROOT, &window, scale, None, None);
        Ok(Self {
            studio,
            screen,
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
        let mut output = self.screen.run(&mut self.studio, self.input.take_egui_input(&self.window));
        self.screen.draw(&self.gpu, &mut output, &texture.texture.create_view(&Default::default()));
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
        if self.outcome.is_err() || open.studio.has_quit() {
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
        if let Some(mut open) = self.open.take() {
            open.window.set_visible(false);
            open.studio.wait_for_export();
        }
    }
}
