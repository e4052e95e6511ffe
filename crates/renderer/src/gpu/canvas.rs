use minamo_core::{Camera, Result, Target};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::{Backdrop, gpu};

/// The attachments of a [`Target`], at one size.
pub struct Canvas {
    /// What it was made for.
    pub target: Target,
    /// The finished colour.
    pub color: TextureView,
    /// What passes draw into, with MSAA.
    pub multisampled: Option<TextureView>,
    /// The depth attachment.
    pub depth: Option<TextureView>,
}

impl Canvas {
    /// The target of a flat pane.
    pub fn flat_target() -> Target {
        Target::new(TextureFormat::Rgba16Float)
    }

    /// The target of a pane with a 3D scene.
    pub fn scene_target(device: &wgpu::Device) -> Target {
        // OpenGL cannot read multisampled depth back.
        let samples = if device.adapter_info().backend == wgpu::Backend::Gl { 1 } else { 4 };
        Self::flat_target().samples(samples).reversed_depth(TextureFormat::Depth32Float)
    }

    /// Creates the attachments. All can be sampled, and the finished colour can be copied.
    pub fn new(device: &wgpu::Device, target: &Target, size: [u32; 2]) -> Result<Self> {
        let create = |format, sample_count, usage| {
            let descriptor = gpu::describe("the frame", size, format, usage | TextureUsages::RENDER_ATTACHMENT);
            gpu::texture(device, &wgpu::TextureDescriptor { sample_count, ..descriptor })
        };
        let sampled = TextureUsages::TEXTURE_BINDING;
        Ok(Self {
            target: *target,
            color: create(target.format, 1, sampled | TextureUsages::COPY_SRC)?,
            multisampled: (target.samples > 1)
                .then(|| create(target.format, target.samples, TextureUsages::empty()))
                .transpose()?,
            depth: target.depth.map(|depth| create(depth.format, target.samples, sampled)).transpose()?,
        })
    }

    /// The canvas in `kept`, which is made anew unless it has this size.
    pub fn fit<'a>(
        kept: &'a mut Option<Self>,
        device: &wgpu::Device,
        target: &Target,
        size: [u32; 2],
    ) -> Result<&'a Self> {
        let old = kept.take().filter(|canvas| canvas.size() == size);
        Ok(kept.insert(old.map_or_else(|| Self::new(device, target, size), Ok)?))
    }

    /// Wraps a view, such as a surface's, for a target with one sample and no depth.
    pub fn around(color: TextureView, target: &Target) -> Self {
        Self { target: *target, color, multisampled: None, depth: None }
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.color.texture().width(), self.color.texture().height()]
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.size()[0] as f32 / self.size()[1] as f32
    }

    /// What has been drawn so far, for an effect to grab.
    pub fn backdrop(&self) -> Backdrop<'_> {
        let color = Backdrop::new(&self.color);
        self.depth.as_ref().map_or(color, |depth| color.depth(depth))
    }

    /// Begins a pass that first clears colour and depth.
    pub fn clear<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, color: wgpu::Color) -> wgpu::RenderPass<'a> {
        self.pass(encoder, Some(color))
    }

    /// Begins a pass that draws over what is there.
    pub fn resume<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        self.pass(encoder, None)
    }

    fn pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, clear: Option<wgpu::Color>) -> wgpu::RenderPass<'a> {
        let mut color = gpu::attachment(self.multisampled.as_ref().unwrap_or(&self.color), clear);
        color.resolve_target = self.multisampled.as_ref().map(|_| &self.color);
        let far = if self.target.is_reversed_z(&Camera::flat(1.0, 1.0)) { 0.0 } else { 1.0 };
        let load = if clear.is_some() { wgpu::LoadOp::Clear(far) } else { wgpu::LoadOp::Load };
        let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
        let depth = self.depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops,
            stencil_ops: None,
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: depth,
            ..Default::default()
        })
    }
}
