use minamo_core::Result;
use wgpu::{BindGroup, BindingResource};

use super::Layout;

/// A bind group that is made again only when what it binds has changed. It remembers the last `KEPT`.
#[derive(Default)]
pub struct Bindings<const KEPT: usize = 1>(Vec<(Vec<Bound>, BindGroup)>);

enum Bound {
    Buffer(wgpu::Buffer),
    Sampler(wgpu::Sampler),
    View(wgpu::TextureView),
}

impl Bound {
    fn of(resource: &BindingResource<'_>) -> Option<Self> {
        match resource {
            BindingResource::Buffer(binding) => Some(Self::Buffer(binding.buffer.clone())),
            BindingResource::Sampler(sampler) => Some(Self::Sampler((*sampler).clone())),
            BindingResource::TextureView(view) => Some(Self::View((*view).clone())),
            _ => None,
        }
    }

    fn is(&self, resource: &BindingResource<'_>) -> bool {
        match (self, resource) {
            (Self::Buffer(buffer), BindingResource::Buffer(binding)) => buffer == binding.buffer,
            (Self::Sampler(sampler), BindingResource::Sampler(other)) => sampler == *other,
            (Self::View(view), BindingResource::TextureView(other)) => view == *other,
            _ => false,
        }
    }
}

impl<const KEPT: usize> Bindings<KEPT> {
    /// The group that binds `resources` in order.
    pub fn get(&mut self, layout: &Layout, resources: &[BindingResource<'_>]) -> Result<BindGroup> {
        let matches =
            |bound: &[Bound]| bound.len() == resources.len() && bound.iter().zip(resources).all(|(a, b)| a.is(b));
        if let Some((_, group)) = self.0.iter().find(|(bound, _)| matches(bound)) {
            return Ok(group.clone());
        }
        let group = layout.bind(resources)?;
        self.0.truncate(KEPT - 1);
        self.0.insert(0, (resources.iter().filter_map(Bound::of).collect(), group.clone()));
        Ok(group)
    }
}

/// What one draw call needs, as of the last time that a view was prepared.
pub struct Prepared {
    /// The pipeline.
    pub pipeline: wgpu::RenderPipeline,
    /// Its only bind group.
    pub group: BindGroup,
}

impl Prepared {
    /// Draws one triangle over all of `output`, in a pass of its own.
    pub fn fill(&self, encoder: &mut wgpu::CommandEncoder, output: &wgpu::TextureView) {
        let mut pass = super::pass(encoder, super::attachment(output, Some(wgpu::Color::TRANSPARENT)));
        self.set(&mut pass);
        pass.draw(0..3, 0..1);
    }

    /// Sets both.
    pub fn set(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
    }
}
