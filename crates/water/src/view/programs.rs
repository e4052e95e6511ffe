//! The pipelines of one view's passes, and their draws.

use minamo_core::{Inspect, Result, Target};
use minamo_renderer::gpu::{Blend, DepthUse, Pipelines, Recipe};
use minamo_renderer::{Mesh, Picture, Vertex};
use wgpu::{RenderPass, RenderPipeline, TextureFormat};

use super::switches::Switches;
use crate::mesh::{HostVertex, Shape, blocks};
use crate::spray::{Batches, Instance};

pub const SHAFT_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// The only switches that these passes read. The others would compile them again for nothing.
const SHAFT_SWITCHES: &[&str] = &["ROUGH", "FINE", "TWO_PHASES", "SLOPED", "FIELD", "SHADOW", "SHADOW_LAYERS"];
const SPRAY_SWITCHES: &[&str] = &[
    "BACKDROP",
    "BED",
    "DEPTHLESS",
    "DIVING",
    "FIELD",
    "FOG",
    "HULLS",
    "LAMPS",
    "SHADOW",
    "SHADOW_LAYERS",
    "SLOPED",
    "SURF",
    "WAVES",
];

/// Which passes a view needs.
pub struct Passes {
    pub source: &'static str,
    pub switches: Switches,
    pub inspect: Inspect,
    pub shape: Shape,
    pub tint: bool,
    pub underwater: bool,
    pub shafts: bool,
    pub spray: bool,
}

pub struct Programs {
    pub surface: RenderPipeline,
    /// Comes first, where the water is blended into an encoded target.
    pub tint: Option<RenderPipeline>,
    pub underwater: Option<RenderPipeline>,
    pub shafts: Option<RenderPipeline>,
    pub spray: Option<RenderPipeline>,
}

impl Passes {
    /// `picture` is the grab.
    pub fn compile(&self, pipelines: &Pipelines, target: &Target, picture: Option<&Picture>) -> Result<Programs> {
        let (vertex, buffers): (_, &[_]) = match self.shape {
            Shape::Host => ("host_vertex", &[HostVertex::LAYOUT]),
            Shape::Field => ("field_vertex", &[Vertex::LAYOUT, blocks::LAYOUT]),
            Shape::Endless(_) | Shape::Square(_) => ("vertex", &[Vertex::LAYOUT]),
        };
        let surface = Recipe {
            vertex,
            buffers,
            switches: &self.switches,
            depth: DepthUse::Write,
            inspect: self.inspect,
            picture,
            ..Default::default()
        };
        let tint = Recipe {
            fragment: Some("tint_fragment"),
            blend: Blend::Multiply,
            depth: DepthUse::Test,
            ..surface.clone()
        };
        let meshless = |vertex, fragment| Recipe {
            vertex,
            fragment: Some(fragment),
            buffers: &[],
            depth: DepthUse::Test,
            ..surface.clone()
        };
        let submerging = if target.depth.is_some() { "underwater_fragment" } else { "depthless_underwater_fragment" };
        let compile = |is_wanted: bool, recipe: Recipe<'_>| {
            is_wanted.then(|| pipelines.get(self.source, target, &recipe)).transpose()
        };
        let compile_with = |read: &[&str], target: &Target, recipe: Recipe<'_>| {
            let switches: &Switches =
                &self.switches.iter().map(|&(name, is_on)| (name, is_on && read.contains(&name))).collect();
            pipelines.get(self.source, target, &Recipe { switches, picture: None, ..recipe })
        };
        let shafts = Recipe { fragment: Some("shaft_fragment"), ..Recipe::covering() };
        let spray = Recipe { buffers: &[Instance::LAYOUT], ..meshless("spray_vertex", "spray_fragment") };
        Ok(Programs {
            surface: pipelines.get(self.source, target, &surface)?,
            tint: compile(self.tint, tint)?,
            underwater: compile(self.underwater, meshless("underwater_vertex", submerging))?,
            shafts: self
                .shafts
                .then(|| compile_with(SHAFT_SWITCHES, &Target::new(SHAFT_FORMAT), shafts))
                .transpose()?,
            spray: self.spray.then(|| compile_with(SPRAY_SWITCHES, target, spray)).transpose()?,
        })
    }
}

/// All that drawing needs.
pub struct Draws {
    pub programs: Programs,
    pub group: wgpu::BindGroup,
    pub mesh: Mesh,
    pub instances: u32,
    /// Of a field.
    pub blocks: Option<wgpu::Buffer>,
    pub spray: Option<Batches>,
}

impl Draws {
    pub fn surface(&self, pass: &mut RenderPass<'_>) {
        pass.set_bind_group(0, &self.group, &[]);
        self.blocks.iter().for_each(|blocks| pass.set_vertex_buffer(1, blocks.slice(..)));
        for pipeline in self.programs.tint.iter().chain([&self.programs.surface]) {
            pass.set_pipeline(pipeline);
            self.mesh.draw(pass, 0..self.instances);
        }
        if let Some((pipeline, batches)) = self.programs.spray.as_ref().zip(self.spray.as_ref()) {
            pass.set_pipeline(pipeline);
            batches.draw(pass);
        }
    }

    pub fn underwater(&self, pass: &mut RenderPass<'_>, target: &Target) {
        let Some(pipeline) = &self.programs.underwater else { return };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..3, 0..1);
        // With no depth, that has covered a surface which was drawn first.
        if target.depth.is_none() {
            self.surface(pass);
        }
    }
}
