//! An ordinary winit and wgpu window, with nothing of Minamo in it. It stands for a user's own program.
//!
//! With `--out FILE SECONDS`, which may be repeated, it writes those moments to pictures in place of a window.

mod stills;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

pub struct Host {
    pub window: Option<Arc<Window>>,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub config: wgpu::SurfaceConfiguration,
    /// Of the frame or event in hand.
    pub time: Duration,
    /// Those that are down.
    pub keys: Vec<KeyCode>,
}

// Each example leaves some of it unused.
#[allow(dead_code)]
impl Host {
    pub fn aspect(&self) -> f32 {
        self.config.width as f32 / self.config.height as f32
    }

    /// 1 while the first key is down, and -1 while the second is.
    pub fn axis(&self, more: KeyCode, less: KeyCode) -> f32 {
        f32::from(self.keys.contains(&more)) - f32::from(self.keys.contains(&less))
    }
}

pub trait Program: Sized {
    fn new(host: &Host) -> Result<Self>;
    fn event(&mut self, _host: &Host, _event: &WindowEvent) -> Result<()> {
        Ok(())
    }
    fn frame(&mut self, host: &Host, encoder: &mut wgpu::CommandEncoder, screen: &wgpu::TextureView) -> Result<()>;
}

pub fn run<P: Program>() -> Result<()> {
    if std::env::args().any(|word| word == "--out") {
        return stills::write::<P>();
    }
    let mut app = App::<P> { open: None, start: Instant::now(), outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct App<P> {
    open: Option<(P, Host, wgpu::Surface<'static>)>,
    start: Instant,
    outcome: Result<()>,
}

impl<P: Program> App<P> {
    fn open(event_loop: &ActiveEventLoop) -> Result<(P, Host, wgpu::Surface<'static>)> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("A host of Minamo"))?);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(
            event_loop.owned_display_handle(),
        )));
        let surface = instance.create_surface(window.clone())?;
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        }))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let size = window.inner_size();
        let mut config =
            surface.get_default_config(&adapter, size.width.max(1), size.height.max(1)).context("no surface format")?;
        config.format = config.format.remove_srgb_suffix();
        surface.configure(&device, &config);
        let host = Host { window: Some(window), device, queue, config, time: Duration::ZERO, keys: vec![] };
        Ok((P::new(&host)?, host, surface))
    }

    fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        let Some((program, host, surface)) = &mut self.open else { return Ok(()) };
        host.time = self.start.elapsed();
        if let WindowEvent::Resized(size) = event {
            (host.config.width, host.config.height) = (size.width.max(1), size.height.max(1));
            surface.configure(&host.device, &host.config);
        }
        if let WindowEvent::KeyboardInput { event, .. } = event
            && let PhysicalKey::Code(key) = event.physical_key
        {
            host.keys.retain(|down| *down != key);
            host.keys.extend(event.state.is_pressed().then_some(key));
        }
        if *event != WindowEvent::RedrawRequested {
            return program.event(host, event);
        }
        host.window.iter().for_each(|window| window.request_redraw());
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let (Success(screen) | Suboptimal(screen)) = surface.get_current_texture() else {
            surface.configure(&host.device, &host.config);
            return Ok(());
        };
        let mut encoder = host.device.create_command_encoder(&Default::default());
        program.frame(host, &mut encoder, &screen.texture.create_view(&Default::default()))?;
        host.queue.submit([encoder.finish()]);
        host.queue.present(screen);
        Ok(())
    }
}

impl<P: Program> ApplicationHandler for App<P> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.outcome = Self::open(event_loop).map(|open| self.open = Some(open));
        if self.outcome.is_err() {
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Err(error) = self.handle(&event) {
            self.outcome = Err(error);
        }
        if self.outcome.is_err() || event == WindowEvent::CloseRequested {
            self.open = None;
            event_loop.exit();
        }
    }
}
