use glam::{Vec2, Vec4};
use minamo_core::{Error, Result, check_finite};
use minamo_renderer::{check_sampled, gpu};
use wgpu::{Device, Queue, TextureView};

/// A texture laid level on the water, with u along the world's x and v along its z.
#[derive(Debug, Clone, PartialEq)]
pub struct Patch {
    /// The texture.
    pub view: TextureView,
    /// The world's x and z of its middle.
    pub center: Vec2,
    /// Its extent along x and z.
    pub size: Vec2,
    /// For a disturbance: foam from 0 to 1 in red, over the same area.
    pub foam: Option<TextureView>,
}

impl Patch {
    /// Lays `view` about `center`.
    pub fn new(view: &TextureView, center: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        Self { view: view.clone(), center: center.into(), size: size.into(), foam: None }
    }

    /// Adds foam, such as a wake's.
    pub fn foam(self, foam: &TextureView) -> Self {
        Self { foam: Some(foam.clone()), ..self }
    }

    /// A patch for [`Water::bed`](crate::Water::bed), of 512 x 512 texels. `depth` gives the metres of water over a world
    /// x and z, and less than 0 on land.
    pub fn from_depths(
        device: &Device,
        queue: &Queue,
        center: impl Into<Vec2>,
        size: impl Into<Vec2>,
        depth: impl Fn(Vec2) -> f32,
    ) -> Result<Self> {
        const SIDE: u32 = 512;
        let (center, size) = (center.into(), size.into());
        let place = |index: u32| {
            center + ((glam::uvec2(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32 - 0.5) * size
        };
        let depths: Vec<f32> = (0..SIDE * SIDE).map(|index| depth(place(index))).collect();
        check_finite("the bed's depths", &depths)?;
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let view = gpu::texture(device, &gpu::describe("the bed", [SIDE; 2], wgpu::TextureFormat::R16Float, usage))?;
        let texels: Vec<_> = depths.iter().map(|depth| half::f16::from_f32(depth.clamp(-1e3, 1e3))).collect();
        gpu::write_rows(queue, view.texture().as_image_copy(), SIDE, &texels);
        Ok(Self { view, center, size, foam: None })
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
        self.foam.iter().chain([&self.view]).try_for_each(|view| check_sampled(device, what, view))?;
        if self.center.is_finite() && self.size.is_finite() && self.size.min_element() > 1e-6 {
            return Ok(());
        }
        Err(Error::Value(format!("{what} needs a finite centre and a size above 0")))
    }
}
