//! How one camera sees the rings.

use glam::{Mat4, Vec2, Vec2Swizzles, Vec3, Vec4};
use minamo_core::{Camera, Error, Inspect, Result, Target};
use minamo_renderer::gpu::{Bindings, DepthUse, Pipelines, Prepared, Recipe, Uniform};
use minamo_renderer::{Picture, PictureUniform, gpu_struct};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{Device, Queue};

use crate::TouchRippleParams;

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

/// What every view of one effect shows.
pub struct Shown {
    pub pipelines: Pipelines,
    pub picture: Picture,
    pub rings: wgpu::Buffer,
    pub moment: Option<Moment>,
}

/// What the last `update` found.
#[derive(Clone, Copy)]
pub struct Moment {
    pub params: TouchRippleParams,
    /// From a sprite's UV to the world.
    pub transform: Option<Mat4>,
    /// In units of the shorter side.
    pub size: Vec2,
    /// How many rings show, and the rectangle round them.
    pub count: usize,
    pub bounds: Vec4,
}

/// One camera's look at a [`TouchRipple`](crate::TouchRipple), from its `new_view`.
pub struct TouchRippleView {
    /// Looks at the sprite. It is unused without one.
    pub camera: Camera,
    /// Draws a debug view in place of the effect.
    pub inspect: Inspect,
    target: Target,
    uniform: Uniform<SpriteUniform>,
    bindings: Bindings,
    prepared: Option<Prepared>,
}

impl TouchRippleView {
    pub(crate) fn new(device: &Device, target: &Target, camera: Camera) -> Result<Self> {
        target.validate()?;
        let (uniform, bindings) = (Uniform::new(device), Bindings::default());
        Ok(Self { camera, inspect: Inspect::Off, target: *target, uniform, bindings, prepared: None })
    }

    pub(crate) fn target(&self) -> &Target {
        &self.target
    }

    /// Draws into another kind of pass, once it has been prepared again.
    pub fn set_target(&mut self, target: &Target) -> Result<()> {
        target.validate()?;
        if *target != self.target {
            (self.target, self.camera, self.prepared) = (*target, target.orient(self.camera), None);
        }
        Ok(())
    }

    /// Draws the picture and all its rings in one call, as of the last `prepare_view`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(prepared) = &self.prepared {
            prepared.set(pass);
            pass.draw(0..6, 0..1);
        }
    }

    pub(crate) fn bind(&mut self, shown: &Shown, picture: &Picture) -> Result<wgpu::BindGroup> {
        let (rings, sampler) = (shown.rings.as_entire_binding(), picture.sampler(&shown.pipelines.samplers));
        self.bindings
            .get(&shown.pipelines.layout, &[self.uniform.binding(), rings, View(picture.view()), Sampler(sampler)])
    }

    pub(crate) fn prepare(&mut self, shown: &Shown, queue: &Queue) -> Result<()> {
        let Moment { params, transform, size, count, bounds } = shown.moment.ok_or_else(Error::not_updated)?;
        let clip_from_uv = match transform {
            Some(transform) => {
                self.target.check_camera(&self.camera).map(|()| self.camera.view_projection() * transform)?
            }
            None => Mat4::from_translation(Vec3::new(-1.0, 1.0, 0.0)) * Mat4::from_scale(Vec3::new(2.0, -2.0, 1.0)),
        };
        let tint = params.tint.linear();
        let uniform = SpriteUniform {
            clip_from_uv,
            picture: shown.picture.uniform(),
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
        let recipe = Recipe {
            switches: &[
                ("TINTED", is_tinted),
                ("SHAPED", params.softness + params.waves > 0.0),
                ("SHADING", params.shading > 0.0),
                ("CUT_OFF", params.cutoff > 0.0),
            ],
            depth: if transform.is_some() { DepthUse::Test } else { DepthUse::Ignore },
            inspect: self.inspect,
            picture: Some(&shown.picture),
            keeps_colors: !is_tinted && params.shading == 0.0,
            ..Default::default()
        };
        let pipeline = shown.pipelines.get(minamo_shaders::TOUCH_RIPPLE, &self.target, &recipe)?;
        self.prepared = Some(Prepared { pipeline, group: self.bind(shown, &shown.picture)? });
        Ok(())
    }
}
