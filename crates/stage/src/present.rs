use minamo_core::{Result, Target};
use minamo_renderer::gpu::{Layout, Recipe, Uniform, Variants, slot};
use minamo_renderer::{Picture, PictureUniform};
use wgpu::BindingResource::{Sampler, TextureView as View};

/// What happens to colour on its way into the frame.
#[derive(Debug, Clone, Copy, Default)]
pub struct Finish {
    /// Rolls light brighter than white off softly.
    pub tone_map: bool,
    /// Replaces the frame with straight alpha, as picture files hold it. Otherwise it is blended over the frame.
    pub straight_alpha: bool,
}

/// Draws a picture across the viewport.
pub struct Present {
    device: wgpu::Device,
    layout: Layout,
    variants: Variants<2>,
    uniform: Uniform<PictureUniform>,
    bound: Option<(wgpu::BindGroup, wgpu::TextureView)>,
}

impl Present {
    /// One for each picture that a submit draws.
    pub fn new(device: &wgpu::Device, target: &Target) -> Result<Self> {
        let layout = Layout::new(device, &[slot::UNIFORM, slot::TEXTURE, slot::SAMPLER]);
        Ok(Self {
            variants: Variants::new(&layout, minamo_shaders::PRESENT, target)?,
            layout,
            uniform: Uniform::new(device),
            device: device.clone(),
            bound: None,
        })
    }

    /// Draws `picture`.
    pub fn draw(
        &mut self,
        queue: &wgpu::Queue,
        pass: &mut wgpu::RenderPass<'_>,
        picture: &Picture,
        finish: Finish,
    ) -> Result<()> {
        if self.bound.as_ref().is_none_or(|(_, view)| view != picture.view()) {
            let sampler = picture.sampler(&self.device);
            let group = self.layout.bind(&[self.uniform.binding(), View(picture.view()), Sampler(&sampler)])?;
            self.bound = Some((group, picture.view().clone()));
        }
        self.uniform.write(queue, &picture.uniform());
        let switches = [("TONE_MAP", finish.tone_map), ("STRAIGHT_ALPHA", finish.straight_alpha)];
        let recipe = Recipe {
            blend: !finish.straight_alpha,
            picture: Some(picture),
            keeps_colors: !finish.tone_map,
            ..Default::default()
        };
        pass.set_pipeline(&self.variants.get(switches, recipe)?);
        pass.set_bind_group(0, self.bound.as_ref().map(|(group, _)| group), &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }
}
