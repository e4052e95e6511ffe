//! What the baselines share. They are plain wgpu, and use none of the effects' code.

use anyhow::{Context, Result};
use minamo_core::Target;
use minamo_renderer::gpu::Canvas;
use minamo_renderer::{Image, gpu};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, TextureFormat, TextureView};

use crate::gpu::Gpu;

/// What the drawing cases draw into.
pub const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

pub fn canvas(gpu: &Gpu, size: [u32; 2]) -> Result<Canvas> {
    Ok(Canvas::new(&gpu.device, &Target::new(FORMAT), size)?)
}

/// A busy picture of the frame's own size, so that both sides read it texel for pixel.
pub fn picture(gpu: &Gpu, [width, height]: [u32; 2]) -> Result<TextureView> {
    let wave = |x: u32, y: u32, [a, b]: [f32; 2]| {
        (128.0 + 120.0 * ((x as f32 * a + y as f32 * b) / height as f32).sin()) as u8
    };
    let image = Image::from_fn(width, height, |x, y| {
        [wave(x, y, [61.0, 23.0]), wave(x, y, [-37.0, 71.0]), wave(x, y, [13.0, -97.0]), 255]
    })?;
    Ok(image.upload(&gpu.device, &gpu.queue)?)
}

pub fn buffer<T: bytemuck::Pod>(gpu: &Gpu, contents: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let (contents, usage) =
        (bytemuck::cast_slice(contents), usage | wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC);
    gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

pub fn read(gpu: &Gpu, buffer: &wgpu::Buffer) -> Result<Vec<f32>> {
    let mut readback = gpu::Readback::new(&gpu.device, buffer.size() as usize)?;
    gpu.submit(|encoder| {
        readback.request_buffer(encoder, buffer);
        anyhow::Ok(())
    })?;
    gpu.wait()?;
    readback.take(<[f32]>::to_vec)?.context("the heights did not arrive")
}

pub struct Shaders {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    pub sampler: wgpu::Sampler,
}

impl Shaders {
    pub fn new(gpu: &Gpu) -> Self {
        Self::of(gpu, minamo_shaders::BASELINE)
    }

    pub fn of(gpu: &Gpu, source: &str) -> Self {
        let module = gpu::shader(&gpu.device, "baseline", source);
        Self {
            device: gpu.device.clone(),
            module,
            sampler: gpu::sampler(&gpu.device, wgpu::AddressMode::ClampToEdge, 1),
        }
    }

    pub fn compute(&self, entry: &str) -> wgpu::ComputePipeline {
        let (module, entry_point, compilation_options) = (&self.module, Some(entry), Default::default());
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module,
            entry_point,
            compilation_options,
            cache: None,
        })
    }

    pub fn render(&self, vertex: &str, fragment: &str, format: TextureFormat) -> wgpu::RenderPipeline {
        let (module, targets) = (&self.module, &[Some(format.into())]);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    pub fn bind(&self, layout: &wgpu::BindGroupLayout, resources: &[(u32, BindingResource<'_>)]) -> wgpu::BindGroup {
        let entries: Vec<_> =
            resources.iter().cloned().map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

/// A pass that draws one triangle. `item` tells the shader which drop or ring it is for.
pub fn draw(
    encoder: &mut wgpu::CommandEncoder,
    into: &TextureView,
    clear: bool,
    pipeline: &wgpu::RenderPipeline,
    group: &wgpu::BindGroup,
    item: u32,
) {
    let mut pass = gpu::pass(encoder, gpu::attachment(into, clear.then_some(wgpu::Color::TRANSPARENT)));
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass.draw(0..3, item..item + 1);
}
