//! One view's buffers and textures, and its bind group.

use minamo_core::{Result, Target};
use minamo_renderer::gpu::{self, Bindings, Uniform};
use minamo_renderer::{Backdrop, Grab, Picture};
use minamo_shaders::WaterBindings;
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{BindGroup, CommandEncoder, Queue, RenderPipeline, TextureView};

use super::camera::CameraUniform;
use super::hulls::HullsUniform;
use super::programs::SHAFT_FORMAT;
use super::screen_mirror::{Frame, ScreenMirror};
use super::sight::Sight;
use super::switches::Setup;
use super::uniform::WaterUniform;
use crate::Patch;
use crate::light::ViewLight;
use crate::mesh::Shape;
use crate::mesh::blocks::Block;
use crate::shared::Shared;
use crate::spray::{Batches, quad_indices};

/// The size of the picture of the shafts of light, whatever the frame's.
const SHAFT_MAP: [u32; 2] = [320, 180];

fn write_instances(
    kept: &mut Option<wgpu::Buffer>,
    device: &wgpu::Device,
    queue: &Queue,
    bytes: &[u8],
) -> wgpu::Buffer {
    kept.take_if(|buffer| buffer.size() < bytes.len() as u64);
    let buffer =
        kept.get_or_insert_with(|| gpu::buffer(device, "instances", 2 * bytes.len() + 256, wgpu::BufferUsages::VERTEX));
    if !bytes.is_empty() {
        queue.write_buffer(buffer, 0, bytes);
    }
    buffer.clone()
}

pub struct Resources {
    pub grab: Grab,
    pub light: ViewLight,
    camera: Uniform<CameraUniform>,
    water: Uniform<WaterUniform>,
    hulls: Box<Uniform<HullsUniform>>,
    screen_mirror: Option<ScreenMirror>,
    /// Made when the camera first dives.
    shaft_map: Option<TextureView>,
    /// Of a field.
    blocks: Option<wgpu::Buffer>,
    spray: Option<wgpu::Buffer>,
    quad_indices: Option<wgpu::Buffer>,
    /// With the map of the shafts, and without it for the pass that draws it.
    bindings: Bindings<2>,
}

impl Resources {
    pub fn new(shared: &Shared, target: &Target) -> Result<Self> {
        let device = shared.device();
        Ok(Self {
            grab: Grab::new(device, target),
            light: ViewLight::new(&shared.light)?,
            camera: Uniform::new(device),
            water: Uniform::new(device),
            hulls: Box::new(Uniform::new(device)),
            screen_mirror: None,
            shaft_map: None,
            blocks: None,
            spray: None,
            quad_indices: None,
            bindings: Bindings::default(),
        })
    }

    pub fn write(&mut self, queue: &Queue, camera: &CameraUniform, water: &WaterUniform) {
        self.camera.write(queue, camera);
        self.water.write(queue, water);
    }

    /// Returns how many are in view.
    pub fn write_hulls(&mut self, queue: &Queue, sight: &Sight<'_>) -> u32 {
        if sight.moment.hulls.is_empty() {
            return 0;
        }
        let hulls = HullsUniform::new(&sight.moment.hulls, &sight.viewpoint);
        self.hulls.write(queue, &hulls);
        hulls.count()
    }

    pub fn write_blocks(&mut self, device: &wgpu::Device, queue: &Queue, blocks: &[Block]) -> wgpu::Buffer {
        write_instances(&mut self.blocks, device, queue, bytemuck::cast_slice(blocks))
    }

    pub fn write_spray(&mut self, queue: &Queue, sight: &Sight<'_>) -> Batches {
        let (device, instances) = (sight.state.shared.device(), &sight.spray.instances);
        let shore = sight.moment.surf.as_ref().and_then(|surf| surf.textures.as_ref()?.shore.as_ref());
        Batches {
            indices: self.quad_indices.get_or_insert_with(|| quad_indices(device)).clone(),
            instances: (
                write_instances(&mut self.spray, device, queue, bytemuck::cast_slice(instances)),
                instances.len() as u32,
            ),
            throws: shore.map(|shore| shore.throws.clone()),
            quality: sight.moment.params.quality,
        }
    }

    /// Grabs the depth that goes with the backdrop's colour, and draws what the water mirrors of the two.
    pub fn take_in(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        sight: &Sight<'_>,
        target: &Target,
        setup: &Setup,
        scene: Option<(Backdrop<'_>, &Picture)>,
    ) -> Result<()> {
        let old_mirror = self.screen_mirror.take();
        self.light.set_depths(None);
        let Some((backdrop, color)) = scene else { return Ok(()) };
        self.light.set_depths(Some(self.grab.capture_depth(encoder, &backdrop, backdrop.rect(), setup.reversed_z)?));
        if setup.mirrors_screen && sight.shape != Shape::Field {
            let shared = &sight.state.shared;
            let frame = Frame {
                color,
                depths: &self.light.depths,
                target,
                camera: &sight.viewpoint.camera,
                height: sight.mirror_height(),
            };
            let mirror = self.screen_mirror.insert(ScreenMirror::fit(old_mirror, shared.device(), color.size())?);
            mirror.record(&shared.screen_mirror, queue, encoder, frame)?;
        }
        Ok(())
    }

    pub fn draw_shafts(
        &mut self,
        encoder: &mut CommandEncoder,
        sight: &Sight<'_>,
        color: Option<&Picture>,
        pipeline: &RenderPipeline,
    ) -> Result<()> {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let descriptor = gpu::describe("the shafts of light", SHAFT_MAP, SHAFT_FORMAT, usage);
        let map = self.shaft_map.take().map_or_else(|| gpu::texture(sight.state.shared.device(), &descriptor), Ok)?;
        gpu::Prepared { pipeline: pipeline.clone(), group: self.bind(sight, color)? }.fill(encoder, &map);
        self.shaft_map = Some(map);
        Ok(())
    }

    pub fn bind(&mut self, sight: &Sight<'_>, color: Option<&Picture>) -> Result<BindGroup> {
        let &Sight { state, moment, disturbance, .. } = sight;
        let shared = &state.shared;
        let light = &self.light;
        let or_none = |view| View(Option::unwrap_or(view, &shared.no_color));
        let patch = |patch| or_none(Option::map(patch, |patch: &Patch| &patch.view));
        let planar = sight.lighting.reflection.as_ref().map(|reflection| &reflection.view);
        let field = moment.simulated().and_then(|field| field.textures.as_ref());
        let bindings = WaterBindings {
            camera: self.camera.binding(),
            lights: light.lights.binding(),
            day: light.daylight.buffer.as_entire_binding(),
            sky_sampler: Sampler(&shared.pipelines.samplers.mipmapped),
            sky: View(&state.textures.sky.view),
            shadow_sampler: Sampler(&light.shadow_sampler),
            shadow_map: View(&light.shadows[0]),
            shadow_layers: View(&light.shadows[1]),
            depths: View(&light.depths),
            water: self.water.binding(),
            hulls: self.hulls.binding(),
            repeated: Sampler(&shared.repeated[moment.params.quality as usize]),
            one_level: Sampler(&shared.pipelines.samplers.flat),
            normal_map: View(&state.textures.normal_map),
            noise: View(&state.textures.noise),
            flow_map: field.map_or(patch(moment.flow.as_ref()), |field| View(&field.motion)),
            bed_map: field.map_or(patch(moment.bed.as_ref()), |field| {
                View(field.shore.as_ref().map_or(&field.shape, |shore| &shore.chart))
            }),
            disturbance: patch(disturbance),
            wake_foam: View(disturbance.and_then(|patch| patch.foam.as_ref()).unwrap_or(&shared.no_foam)),
            grab: or_none(color.map(Picture::view)),
            mirror: or_none(planar.or(self.screen_mirror.as_ref().map(|mirror| &mirror.picture))),
            cascades: View(state.sea.as_ref().map_or(&shared.no_sea, |sea| &sea.maps)),
            lens_map: View(&state.textures.lens_map.view),
            shaft_map: or_none(self.shaft_map.as_ref()),
            field_levels: View(field.map_or(&shared.no_levels, |field| &field.levels)),
        };
        self.bindings.get(&shared.pipelines.layout, &bindings.in_order())
    }
}
