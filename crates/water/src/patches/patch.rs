use glam::{Vec2, Vec4};
use minamo_core::Result;
use minamo_renderer::{check_sampled, gpu};
use wgpu::{Device, Queue, TextureView};

use crate::WaterParams;
use crate::base::depths::{Depths, check_area};
use minamo_renderer::Texels;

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
    /// For a disturbance: scales it and its foam, in place of the parameters `disturbance` and `foam`.
    pub strength: Option<f32>,
    /// With the view that they were uploaded to.
    kept: Option<(TextureView, Texels)>,
}

impl Patch {
    /// Lays `view` about `center`.
    pub fn new(view: &TextureView, center: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        Self { view: view.clone(), center: center.into(), size: size.into(), foam: None, strength: None, kept: None }
    }

    /// Adds foam, such as a wake's.
    pub fn foam(self, foam: &TextureView) -> Self {
        Self { foam: Some(foam.clone()), ..self }
    }

    /// Sets [`strength`](#structfield.strength).
    pub fn strength(self, strength: Option<f32>) -> Self {
        Self { strength, ..self }
    }

    pub(crate) fn gain(&self, params: &WaterParams) -> f32 {
        self.strength.unwrap_or(params.disturbance)
    }

    pub(crate) fn foam_gain(&self, params: &WaterParams) -> f32 {
        self.strength.unwrap_or(params.foam)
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
        Self::upload_depths(device, queue, &Depths::from_fn(center, size, depth)?)
    }

    /// The same from depths that a server has too.
    pub fn upload_depths(device: &Device, queue: &Queue, Depths(texels): &Depths) -> Result<Self> {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let view =
            gpu::texture(device, &gpu::describe("the bed", texels.size.into(), wgpu::TextureFormat::Rg16Float, usage))?;
        gpu::write_rows(queue, view.texture().as_image_copy(), texels.size.x, &texels.values);
        Ok(Self { kept: Some((view.clone(), texels.clone())), ..Self::new(&view, texels.center, texels.extent) })
    }

    /// Its numbers, if it was made on the CPU.
    pub(crate) fn kept(&self) -> Option<Texels> {
        self.kept.as_ref().filter(|(view, _)| *view == self.view).map(|(_, texels)| self.place(texels))
    }

    pub(crate) fn place(&self, texels: &Texels) -> Texels {
        Texels { center: self.center, extent: self.size, ..texels.clone() }
    }

    /// From the world's x and z to the texture's UV: a scale in x and y, and then an offset in z and w.
    pub fn uv_from_world(&self) -> Vec4 {
        self.uv_about(Vec2::ZERO)
    }

    /// The same for positions that are relative to `origin`.
    pub(crate) fn uv_about(&self, origin: Vec2) -> Vec4 {
        (1.0 / self.size, 0.5 - (self.center - origin) / self.size).into()
    }

    /// The world's length of a disturbance's unit of height.
    pub fn height_unit(&self) -> f32 {
        self.size.max_element() / 100.0
    }

    pub(crate) fn validate(&self, device: &Device, what: &str) -> Result<()> {
        self.foam.iter().chain([&self.view]).try_for_each(|view| check_sampled(device, what, view))?;
        if self.strength.is_some_and(|strength| !(0.0..=4.0).contains(&strength)) {
            return Err(minamo_core::Error::Value(format!("the strength of {what} must be from 0 to 4")));
        }
        check_area(what, self.center, self.size)
    }
}
