use glam::{Vec2, Vec4};
use minamo_core::{Error, Result};
use minamo_renderer::check_sampled;
use wgpu::{Device, TextureView};

/// A texture laid level on the water, with u along the world's x and v along its z.
#[derive(Debug, Clone, PartialEq)]
pub struct Patch {
    /// The texture.
    pub view: TextureView,
    /// The world's x and z of its middle.
    pub center: Vec2,
    /// Its extent along x and z.
    pub size: Vec2,
}

impl Patch {
    /// Lays `view` about `center`.
    pub fn new(view: &TextureView, center: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        Self { view: view.clone(), center: center.into(), size: size.into() }
    }

    /// From the world's x and z to the texture's UV: a scale in x and y, and then an offset in z and w.
    pub fn uv_from_world(&self) -> Vec4 {
        (1.0 / self.size, 0.5 - self.center / self.size).into()
    }

    /// The world's length of a disturbance's unit of height.
    pub fn height_unit(&self) -> f32 {
        self.size.max_element() / 100.0
    }

    pub(crate) fn validate(&self, device: &Device, what: &str) -> Result<()> {
        check_sampled(device, what, &self.view)?;
        if self.center.is_finite() && self.size.is_finite() && self.size.min_element() > 1e-6 {
            return Ok(());
        }
        Err(Error::Value(format!("{what} needs a finite centre and a size above 0")))
    }
}
