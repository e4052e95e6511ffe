use minamo_core::{Result, Target};
use wgpu::BindingResource::{Sampler, TextureView as View};

use super::{Bindings, Blend, Pipelines, Recipe, Uniform, slot};
use crate::{Picture, PictureUniform};

/// What happens to colour on its way into the frame.
#[derive(Debug, Clone, Copy, Default)]
pub struct Finish {
    /// Rolls light brighter than white off softly.
    pub tone_map: bool,
    /// Replaces the frame with straight alpha, as picture files hold it. Otherwise it is blended over the frame.
    pub straight_alpha: bool,
    /// Hides the steps of an eight-bit frame in noise that never moves.
    pub dither: bool,
}

/// Draws a picture across the viewport.
pub struct Present {
    target: Target,
    pipelines: Pipelines,
    uniform: Uniform<PictureUniform>,
    bindings: Bindings,
}

impl Present {
    /// One for each picture that a submit draws.
    pub fn new(device: &wgpu::Device, target: &Target) -> Result<Self> {
        target.validate()?;
        let pipelines = Pipelines::new(device, &[slot::UNIFORM, slot::TEXTURE, slot::SAMPLER]);
        Ok(Self { target: *target, pipelines, uniform: Uniform::new(device), bindings: Bindings::default() })
    }

    /// Draws `picture`.
    pub fn draw(
        &mut self,
        queue: &wgpu::Queue,
        pass: &mut wgpu::RenderPass<'_>,
        picture: &Picture,
        finish: Finish,
    ) -> Result<()> {
        self.blend(queue, pass, picture, finish, if finish.straight_alpha { Blend::Replace } else { Blend::Over })
    }

    /// Mixes `share` of `picture` into the frame, alpha included.
    pub fn mix(
        &mut self,
        queue: &wgpu::Queue,
        pass: &mut wgpu::RenderPass<'_>,
        picture: &Picture,
        share: f64,
    ) -> Result<()> {
        pass.set_blend_constant(wgpu::Color { r: share, g: share, b: share, a: share });
        self.blend(queue, pass, picture, Finish::default(), Blend::Mix)
    }

    fn blend(
        &mut self,
        queue: &wgpu::Queue,
        pass: &mut wgpu::RenderPass<'_>,
        picture: &Picture,
        finish: Finish,
        blend: Blend,
    ) -> Result<()> {
        self.uniform.write(queue, &picture.uniform());
        let recipe = Recipe {
            switches: &[
                ("TONE_MAP", finish.tone_map),
                ("STRAIGHT_ALPHA", finish.straight_alpha),
                ("DITHER", finish.dither),
            ],
            blend,
            picture: Some(picture),
            keeps_colors: !finish.tone_map,
            ..Recipe::covering()
        };
        let inputs = [self.uniform.binding(), View(picture.view()), Sampler(picture.sampler(&self.pipelines.samplers))];
        pass.set_pipeline(&self.pipelines.get(minamo_shaders::PRESENT, &self.target, &recipe)?);
        pass.set_bind_group(0, &self.bindings.get(&self.pipelines.layout, &inputs)?, &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }
}
