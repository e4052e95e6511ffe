//! The least that a renderer can be, for effects to be tested in.

use glam::{Mat3, Mat4, Vec4};
use minamo_core::{Camera, Result, Target};
use minamo_renderer::gpu::{self, Blend, DepthUse, Layout, Recipe, Uniform, slot};
use minamo_renderer::{Geometry, Vertex};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{RenderPass, RenderPipeline, TextureView};

use crate::Rig;

/// A mesh in one linear colour.
#[derive(Clone)]
pub struct Solid(pub Geometry, pub Mat4, pub [f32; 3]);

pub struct Host {
    pub solids: Vec<Solid>,
    /// With its brightness.
    pub sky: Option<(TextureView, f32)>,
    layout: Layout,
    pipelines: [RenderPipeline; 2],
}

impl Host {
    /// For a linear target.
    pub fn new(rig: &Rig, target: &Target, solids: Vec<Solid>) -> Self {
        let layout = Layout::new(&rig.device, &[slot::UNIFORM, slot::CUBE, slot::SAMPLER]);
        let solid =
            Recipe { buffers: &[Vertex::LAYOUT], depth: DepthUse::Write, blend: Blend::Replace, ..Default::default() };
        let sky = Recipe {
            vertex: "sky_vertex",
            fragment: Some("sky_fragment"),
            blend: Blend::Replace,
            ..Default::default()
        };
        let pipelines = [solid, sky].map(|recipe| layout.render(include_str!("host.wgsl"), target, &recipe).unwrap());
        Self { solids, sky: None, layout, pipelines }
    }

    pub fn draw(&self, rig: &Rig, pass: &mut RenderPass<'_>, camera: &Camera) -> Result<()> {
        let sky = self.sky.as_ref().map_or_else(|| gpu::placeholder_cube(&rig.device), |(view, _)| view.clone());
        let sampler = gpu::flat_sampler(&rig.device, wgpu::AddressMode::ClampToEdge);
        let bind = |matrix: Mat4, color: Vec4| {
            let mut uniform = Uniform::new(&rig.device);
            uniform.write(&rig.queue, &[matrix.x_axis, matrix.y_axis, matrix.z_axis, matrix.w_axis, color]);
            self.layout.bind(&[uniform.binding(), View(&sky), Sampler(&sampler)])
        };
        if let Some((_, brightness)) = self.sky {
            let to_direction = Mat4::from_mat3(Mat3::from_mat4(camera.view).inverse()) * camera.projection.inverse();
            pass.set_pipeline(&self.pipelines[1]);
            pass.set_bind_group(0, &bind(to_direction, Vec4::splat(brightness).with_w(1.0))?, &[]);
            pass.draw(0..3, 0..1);
        }
        pass.set_pipeline(&self.pipelines[0]);
        for Solid(geometry, transform, [r, g, b]) in &self.solids {
            pass.set_bind_group(0, &bind(camera.view_projection() * *transform, Vec4::new(*r, *g, *b, 1.0))?, &[]);
            geometry.upload(&rig.device)?.draw(pass, 0..1);
        }
        Ok(())
    }
}
