use std::time::Duration;

use glam::{Vec2, Vec3};
use minamo_core::{Camera, Error, Inspect, Params, Result, Target, check_finite, check_transform};
use minamo_renderer::Picture;
use minamo_renderer::gpu::{self, Pipelines, slot};
use wgpu::{CommandEncoder, Device, Queue};

use crate::rings::{RingsUniform, Touches};
use crate::view::{Moment, Shown};
use crate::{Sprite, TouchRippleParams, TouchRippleView};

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
    touches: Touches,
    rings: Box<RingsUniform>,
    shown: Shown,
    view: TouchRippleView,
}

impl TouchRipple {
    /// A still picture, with the default parameters.
    pub fn new(device: &Device, target: &Target, picture: impl Into<Picture>) -> Result<Self> {
        let pipelines = Pipelines::new(device, &[slot::UNIFORM, slot::UNIFORM, slot::TEXTURE, slot::SAMPLER]);
        Self::sharing(pipelines, target, picture.into())
    }

    /// As [`new`](Self::new) with this one's target and picture, but it shares this one's compiled shaders.
    pub fn new_sibling(&self) -> Result<Self> {
        Self::sharing(self.shown.pipelines.clone(), self.view.target(), self.shown.picture.clone())
    }

    fn sharing(pipelines: Pipelines, target: &Target, picture: Picture) -> Result<Self> {
        let camera = target.orient(Camera::flat(1.0, picture.aspect()));
        let rings = gpu::buffer(&pipelines.device, "rings", size_of::<RingsUniform>(), wgpu::BufferUsages::UNIFORM);
        let mut ripple = Self {
            params: TouchRippleParams::DEFAULT,
            sprite: None,
            camera,
            inspect: Inspect::Off,
            touches: Touches::default(),
            rings: Box::new(bytemuck::Zeroable::zeroed()),
            view: TouchRippleView::new(&pipelines.device, target, camera)?,
            shown: Shown { pipelines, picture: picture.clone(), rings, moment: None },
        };
        ripple.set_picture(picture)?;
        Ok(ripple)
    }

    /// Draws into another kind of pass from the next `prepare` on. The rings go on.
    pub fn set_target(&mut self, target: &Target) -> Result<()> {
        self.view.set_target(target).map(|()| self.camera = target.orient(self.camera))
    }

    /// Another look at the same rings, with a camera and a target of its own.
    pub fn new_view(&self, target: &Target) -> Result<TouchRippleView> {
        TouchRippleView::new(&self.shown.pipelines.device, target, target.orient(self.camera))
    }

    /// Replaces the picture. The rings go on.
    pub fn set_picture(&mut self, picture: impl Into<Picture>) -> Result<()> {
        let picture = picture.into();
        picture.validate(&self.shown.pipelines.device)?;
        self.view.bind(&self.shown, &picture)?;
        self.shown.picture = picture;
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
        let ray = self.camera.ray(screen).to_local(&sprite.transform(self.shown.picture.aspect()));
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
    pub fn prepare(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.update(queue, encoder, time)?;
        (self.view.camera, self.view.inspect) = (self.camera, self.inspect);
        self.view.prepare(&self.shown, queue)
    }

    /// Brings the rings to `time` for any number of views. Call it once for each submit, in place of `prepare`.
    pub fn update(&mut self, queue: &Queue, _encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.params.validate()?;
        let aspect = self.shown.picture.aspect();
        let transform = self.sprite.map(|sprite| sprite.transform(aspect));
        transform.iter().try_for_each(|to| check_transform("the sprite's position, rotation, scale and anchor", to))?;
        let size = Vec2::new(aspect, 1.0) * self.sprite.map_or(Vec2::ONE, |sprite| sprite.scale.abs());
        let size = (size / size.min_element()).min(Vec2::splat(1e5));

        let (count, bounds) = self.touches.update(&self.params, size, time, &mut self.rings);
        if count > 0 {
            queue.write_buffer(&self.shown.rings, 0, self.rings.used(count));
        }
        self.shown.moment = Some(Moment { params: self.params, transform, size, count, bounds });
        Ok(())
    }

    /// Readies `view` to draw the rings as of the last `update` or `prepare`.
    pub fn prepare_view(&self, view: &mut TouchRippleView, queue: &Queue, _encoder: &mut CommandEncoder) -> Result<()> {
        view.prepare(&self.shown, queue)
    }

    /// Draws the picture and all its rings in one call, as of the last `prepare`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.view.draw(pass);
    }
}
