//! How one camera sees the water.

use minamo_core::{Camera, Error, Inspect, Result, Target};
use minamo_renderer::gpu::{Bindings, DepthUse, Prepared, Recipe, Uniform};
use minamo_renderer::{Backdrop, Grab, Mesh, Picture, Vertex};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use crate::Model;
use crate::surface::{Shape, Surface};
use crate::uniform::WaterUniform;

/// One camera's look at a [`Water`](crate::Water), from its `new_view`.
pub struct WaterView {
    /// The scene's camera.
    pub camera: Camera,
    /// Draws a debug view in place of the effect.
    pub inspect: Inspect,
    target: Target,
    grab: Grab,
    uniform: Uniform<WaterUniform>,
    bindings: Bindings,
    /// With the mesh, and how many instances of it to draw.
    prepared: Option<(Prepared, Mesh, u32)>,
}

impl WaterView {
    pub(crate) fn new(device: &Device, target: &Target, camera: Camera) -> Result<Self> {
        target.validate()?;
        Ok(Self {
            camera,
            inspect: Inspect::Off,
            target: *target,
            grab: Grab::new(device, target),
            uniform: Uniform::new(device),
            bindings: Bindings::default(),
            prepared: None,
        })
    }

    pub(crate) fn target(&self) -> &Target {
        &self.target
    }

    /// Draws into another kind of pass, once it has been prepared again.
    pub fn set_target(&mut self, target: &Target) -> Result<()> {
        target.validate()?;
        if *target != self.target {
            (self.target, self.camera, self.prepared) = (*target, target.orient(self.camera), None);
            self.grab.set_target(target);
        }
        Ok(())
    }

    /// Draws the water as of the last `prepare_view`. It tests and writes the target's depth.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some((prepared, mesh, instances)) = &self.prepared {
            prepared.set(pass);
            mesh.draw(pass, 0..*instances);
        }
    }

    pub(crate) fn is_reversed_z(&self) -> bool {
        self.target.is_reversed_z(&self.camera)
    }

    pub(crate) fn prepare(
        &mut self,
        surface: &Surface,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: Option<Backdrop<'_>>,
    ) -> Result<()> {
        let (moment, (shape, mesh)) = surface.moment.as_ref().zip(surface.mesh()).ok_or_else(Error::not_updated)?;
        let (params, shared) = (&moment.params, &surface.shared);
        self.target.check_camera(&self.camera)?;
        if backdrop.is_some_and(|backdrop| !backdrop.has_depth()) {
            return Err(Error::Texture(
                "the water's backdrop has no depth; add it with `Backdrop::depth`, or call `prepare`".into(),
            ));
        }
        let backdrop = backdrop.filter(|_| params.model != Model::Classic);
        let grabbed = backdrop.map(|backdrop| self.capture(encoder, backdrop)).transpose()?;
        let picture = grabbed.as_ref().map(|(color, _)| color);

        let [flow, disturbance] = [&moment.flow, &moment.disturbance]
            .map(|patch| patch.as_ref().map_or(&shared.no_color, |patch| &patch.view));
        let inputs = [
            self.uniform.binding(),
            Sampler(&shared.pipelines.samplers.mipmapped),
            Sampler(&shared.repeated),
            Sampler(&shared.pipelines.samplers.flat),
            View(&surface.sky),
            View(&surface.normal_map),
            View(&surface.noise),
            View(flow),
            View(disturbance),
            View(picture.map_or(&shared.no_color, Picture::view)),
            View(grabbed.as_ref().map_or(&shared.no_depth, |(_, depths)| depths)),
        ];
        let group = self.bindings.get(&shared.pipelines.layout, &inputs)?;
        let switches = [
            ("ENDLESS", shape == Shape::Endless),
            ("WAVES", params.wave_height > 0.0),
            ("NORMALS", params.normal_strength > 0.0),
            ("TWO_PHASES", params.flow_speed > 0.0 || moment.loop_period.is_some()),
            ("FLOW_MAP", moment.flow.is_some()),
            ("DISTURBED", moment.disturbance.is_some()),
            ("BACKDROP", backdrop.is_some()),
            ("FOAM", params.foam > 0.0),
            ("CAUSTICS", params.caustics > 0.0),
            ("MIRROR", params.mirror_scene),
            ("ACCENTS", params.rim + params.specular_gain > 0.0),
        ];
        let recipe = Recipe {
            switches: &switches,
            buffers: &[Vertex::LAYOUT],
            depth: DepthUse::Write,
            inspect: self.inspect,
            picture,
            ..Default::default()
        };
        let pipeline = shared.pipelines.get(surface.waves.shader(), &self.target, &recipe)?;

        let mut uniform = WaterUniform::new(surface, moment, self, shape, picture);
        let instances = if shape == Shape::Endless { uniform.choose_blocks() } else { 1 };
        self.uniform.write(queue, &uniform);
        self.prepared = Some((Prepared { pipeline, group }, mesh.clone(), instances));
        Ok(())
    }

    fn capture(&mut self, encoder: &mut CommandEncoder, backdrop: Backdrop<'_>) -> Result<(Picture, TextureView)> {
        let color = self.grab.capture(encoder, backdrop)?;
        Ok((color, self.grab.capture_depth(encoder, &backdrop, backdrop.rect(), self.is_reversed_z())?))
    }
}
