use std::time::Duration;

use glam::{Mat4, Vec2, Vec2Swizzles, Vec3, Vec4};
use minamo_core::{Camera, Error, Inspect, Params, Result, Target, check_finite, check_transform};
use minamo_renderer::gpu::{self, DepthUse, Layout, Recipe, Uniform, Variants, slot};
use minamo_renderer::{Picture, PictureUniform, gpu_struct};
use wgpu::{BindingResource, CommandEncoder, Device, Queue};

use crate::rings::{RingsUniform, Touches};
use crate::{Sprite, TouchRippleParams};

gpu_struct! {
    pub struct SpriteUniform as "Sprite" {
        clip_from_uv: Mat4,
        picture: PictureUniform,
        tint: Vec4,
        bounds: Vec4,
        size: Vec2,
        frequency: f32,
        chirp: f32,
        speed: f32,
        amplitude: f32,
        softness: f32,
        waves: f32,
        shading: f32,
        grey: f32,
        cutoff: f32,
        words: u32,
    }
}

/// A picture on which rings spread from each touch. It fills the viewport, or is placed as a [`Sprite`].
pub struct TouchRipple {
    /// Takes effect at the next `prepare`.
    pub params: TouchRippleParams,
    /// Places the picture in the world, where it hides behind nearer things. `None` fills the viewport.
    pub sprite: Option<Sprite>,
    /// Looks at the sprite. It is unused without one.
    pub camera: Camera,
    /// Draws a debug view in place of the effect.
    pub inspect: Inspect,
    device: Device,
    target: Target,
    picture: Picture,
    touches: Touches,
    rings: Box<RingsUniform>,
    rings_buffer: wgpu::Buffer,
    uniform: Uniform<SpriteUniform>,
    layout: Layout,
    variants: Variants<4>,
    group: Option<wgpu::BindGroup>,
    pipeline: Option<wgpu::RenderPipeline>,
}

impl TouchRipple {
    /// A still picture, with the default parameters.
    pub fn new(device: &Device, target: &Target, picture: impl Into<Picture>) -> Result<Self> {
        let picture = picture.into();
        let layout = Layout::new(device, &[slot::UNIFORM, slot::UNIFORM, slot::TEXTURE, slot::SAMPLER]);
        let mut ripple = Self {
            params: TouchRippleParams::DEFAULT,
            sprite: None,
            camera: Camera::flat(1.0, picture.aspect()),
            inspect: Inspect::Off,
            device: device.clone(),
            target: *target,
            picture: picture.clone(),
            touches: Touches::default(),
            rings: Box::new(bytemuck::Zeroable::zeroed()),
            rings_buffer: gpu::buffer(device, "rings", size_of::<RingsUniform>(), wgpu::BufferUsages::UNIFORM),
            uniform: Uniform::new(device),
            variants: Variants::new(&layout, minamo_shaders::TOUCH_RIPPLE, target)?,
            layout,
            group: None,
            pipeline: None,
        };
        ripple.set_picture(picture)?;
        Ok(ripple)
    }

    /// Replaces the picture. The rings go on.
    pub fn set_picture(&mut self, picture: impl Into<Picture>) -> Result<()> {
        let picture = picture.into();
        picture.validate(&self.device)?;
        if self.group.is_none() || picture.view() != self.picture.view() {
            let (view, sampler) = (
                BindingResource::TextureView(picture.view()),
                BindingResource::Sampler(&picture.sampler(&self.device)),
            );
            self.group = Some(self.layout.bind(&[
                self.uniform.binding(),
                self.rings_buffer.as_entire_binding(),
                view,
                sampler,
            ])?);
        }
        self.picture = picture;
        Ok(())
    }

    /// Starts a ring at `uv` of the picture, at `time`.
    pub fn touch(&mut self, uv: impl Into<Vec2>, time: Duration) -> Result<()> {
        self.touch_scaled(uv, time, 1.0)
    }

    /// Starts a ring of `strength` (-10 to 10) times the usual amplitude.
    pub fn touch_scaled(&mut self, uv: impl Into<Vec2>, time: Duration, strength: f32) -> Result<()> {
        let uv = uv.into();
        check_finite("a touch's position", uv.as_ref())?;
        if !(-10.0..=10.0).contains(&strength) {
            return Err(Error::Value(format!("a touch's strength must be from -10 to 10, not {strength}")));
        }
        // No ring reaches the picture from this far, and the shader's arithmetic stays finite.
        self.touches.add(uv.clamp(Vec2::splat(-1e4), Vec2::splat(1e4)), time, strength);
        Ok(())
    }

    /// The picture's UV under a point of the viewport, which runs from (0, 0) at its top left to (1, 1).
    /// `None` where the point misses the sprite's rectangle.
    pub fn pick(&self, screen: impl Into<Vec2>) -> Option<Vec2> {
        let Some(sprite) = self.sprite else { return Some(screen.into()) };
        let ray = self.camera.ray(screen).to_local(&sprite.transform(self.picture.aspect()));
        ray.hit_plane(Vec3::ZERO, Vec3::Z)
            .map(Vec3::truncate)
            .filter(|uv| uv.min_element() >= 0.0 && uv.max_element() <= 1.0)
    }

    /// Whether every ring had ended by the last `prepare`. Until the next touch, frames are all the same.
    pub fn is_calm(&self) -> bool {
        self.touches.is_empty()
    }

    /// Forgets every touch.
    pub fn reset(&mut self) {
        self.touches = Touches::default();
    }

    /// Brings the rings to `time`. Call it once for each submit, before the pass that draws.
    pub fn prepare(&mut self, queue: &Queue, _encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        let params = self.params;
        params.validate()?;
        let mut size = Vec2::new(self.picture.aspect(), 1.0);
        let mut clip_from_uv =
            Mat4::from_translation(Vec3::new(-1.0, 1.0, 0.0)) * Mat4::from_scale(Vec3::new(2.0, -2.0, 1.0));
        if let Some(sprite) = self.sprite {
            let transform = sprite.transform(self.picture.aspect());
            self.target.check_camera(&self.camera)?;
            check_transform("the sprite's position, rotation, scale and anchor", &transform)?;
            clip_from_uv = self.camera.view_projection() * transform;
            size *= sprite.scale.abs();
        }
        let size = (size / size.min_element()).min(Vec2::splat(1e5));

        let (count, bounds) = self.touches.update(&params, size, time, &mut self.rings);
        if count > 0 {
            queue.write_buffer(&self.rings_buffer, 0, self.rings.used(count));
        }
        let tint = params.tint.linear();
        let uniform = SpriteUniform {
            clip_from_uv,
            picture: self.picture.uniform(),
            tint: tint.with_w(1.0) * tint.w,
            bounds: bounds / size.xyxy(),
            size,
            frequency: params.frequency,
            chirp: params.chirp,
            speed: params.speed,
            amplitude: params.amplitude,
            softness: params.softness,
            waves: params.waves,
            shading: params.shading,
            grey: u8::from(params.grey).into(),
            cutoff: params.cutoff,
            words: count.div_ceil(32) as u32,
        };
        self.uniform.write(queue, &uniform);
        let is_tinted = params.grey || tint != Vec4::ONE;
        let switches = [
            ("TINTED", is_tinted),
            ("SHAPED", params.softness + params.waves > 0.0),
            ("SHADING", params.shading > 0.0),
            ("CUT_OFF", params.cutoff > 0.0),
        ];
        let depth = if self.sprite.is_some() { DepthUse::Test } else { DepthUse::Ignore };
        let (picture, keeps_colors) = (Some(&self.picture), !is_tinted && params.shading == 0.0);
        let recipe = Recipe { depth, inspect: self.inspect, picture, keeps_colors, ..Default::default() };
        self.pipeline = Some(self.variants.get(switches, recipe)?);
        Ok(())
    }

    /// Draws the picture and all its rings in one call, as of the last `prepare`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(pipeline) = &self.pipeline else { return };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..6, 0..1);
    }
}
