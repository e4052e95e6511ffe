//! Gives an example what a program of your own already has: a device, attachments, a clock and a pointer.
//!
//! It opens a window, or with `--out` writes a file, and takes the command's options.

use std::process::ExitCode;
use std::time::Duration;

use minamo_core::{Result, Target};
use minamo_renderer::Sky;
use minamo_renderer::gpu::Canvas;
pub use minamo_stage::{Action, Pointer, Steering};
use minamo_stage::{BuiltIn, Inputs, Pane};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use crate::cli;

/// What an example starts with.
pub struct Start<'a> {
    /// The device.
    pub device: &'a Device,
    /// Describes the attachments of each [`Frame`].
    pub target: Target,
    /// The files that the options name.
    pub inputs: &'a Inputs,
    /// Textures for where they name none.
    pub built_in: &'a dyn BuiltIn,
}

impl Start<'_> {
    /// `--image`, or else the built-in picture that `usual` chooses.
    pub fn image(&self, usual: fn(&dyn BuiltIn) -> Result<TextureView>) -> Result<TextureView> {
        self.inputs.image.clone().map_or_else(|| usual(self.built_in), Ok)
    }

    /// `--sky`, or the built-in one.
    pub fn sky(&self) -> Result<Sky> {
        self.inputs.sky.clone().map_or_else(|| self.built_in.sky(), Ok)
    }

    /// `--normal-map`, or the built-in one.
    pub fn normal_map(&self) -> Result<TextureView> {
        self.inputs.normal_map.clone().map_or_else(|| self.built_in.normal_map(), Ok)
    }
}

/// What an example draws one frame with.
pub struct Frame<'a> {
    /// The queue.
    pub queue: &'a Queue,
    /// It is submitted afterwards.
    pub encoder: &'a mut CommandEncoder,
    /// The colour attachment.
    pub color: &'a TextureView,
    /// Where it is resolved to, with MSAA.
    pub resolve_target: Option<&'a TextureView>,
    /// The depth attachment, in 3D.
    pub depth: Option<&'a TextureView>,
    /// In pixels.
    pub size: [u32; 2],
    /// Width over height.
    pub aspect: f32,
    /// Since the start.
    pub time: Duration,
    /// The length of the loop, under `--loop`.
    pub loop_period: Option<Duration>,
    /// The pointer events since the last frame.
    pub pointers: &'a [Pointer],
    canvas: &'a Canvas,
}

impl Frame<'_> {
    /// Begins a pass on its attachments, which are cleared or else kept. `examples/water.rs` does so in the open.
    pub fn begin(&mut self, clear: bool) -> wgpu::RenderPass<'_> {
        if clear { self.canvas.clear(self.encoder, wgpu::Color::BLACK) } else { self.canvas.resume(self.encoder) }
    }
}

/// Runs an example with one colour attachment. `start` returns what draws each frame.
pub fn run_2d<D: FnMut(Frame<'_>) -> Result<()> + 'static>(start: fn(Start<'_>) -> Result<D>) -> ExitCode {
    run(start, |_| Canvas::flat_target())
}

/// Runs an example with MSAA and reversed depth, whose bright light is rolled off for the screen.
pub fn run_3d<D: FnMut(Frame<'_>) -> Result<()> + 'static>(start: fn(Start<'_>) -> Result<D>) -> ExitCode {
    run(start, Canvas::scene_target)
}

fn run<D: FnMut(Frame<'_>) -> Result<()> + 'static>(
    start: fn(Start<'_>) -> Result<D>,
    target: fn(&Device) -> Target,
) -> ExitCode {
    let create: cli::OwnPane = Box::new(move |gpu, inputs, built_in| {
        let (device, target) = (&gpu.device, target(&gpu.device));
        Ok(Box::new(Example { draw: start(Start { device, target, inputs, built_in })?, target }))
    });
    cli::run(&[], Some(create))
}

struct Example<D> {
    draw: D,
    target: Target,
}

impl<D: FnMut(Frame<'_>) -> Result<()>> Pane for Example<D> {
    fn target(&self) -> Target {
        self.target
    }

    fn draw(&mut self, frame: &mut minamo_stage::Frame<'_>) -> Result<()> {
        let minamo_stage::Frame { queue, canvas, time, pointers, loop_period, .. } = *frame;
        (self.draw)(Frame {
            queue,
            encoder: frame.encoder,
            color: canvas.multisampled.as_ref().unwrap_or(&canvas.color),
            resolve_target: canvas.multisampled.as_ref().map(|_| &canvas.color),
            depth: canvas.depth.as_ref(),
            size: canvas.size(),
            aspect: canvas.aspect(),
            time,
            loop_period,
            pointers,
            canvas,
        })
    }

    fn is_hdr(&self) -> bool {
        self.target.depth.is_some()
    }
}
