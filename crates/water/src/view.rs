//! How one camera sees the water.

use glam::{Vec2, Vec3Swizzles};
use minamo_core::{Camera, Error, Inspect, Result, Target};
use minamo_renderer::gpu::{self, Bindings, Uniform};
use minamo_renderer::{Backdrop, Grab, Mesh, Picture, parallel};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{BindGroup, CommandEncoder, Device, Queue, TextureView};

use crate::daylight::Daylight;
use crate::host::HostUniform;
use crate::programs::{Programs, SHAFT_FORMAT, Situation, Wanted, has_layers};
use crate::screen_mirror::{Frame, ScreenMirror};
use crate::surface::{Moment, Shape, Surface};
use crate::uniform::WaterUniform;
use crate::{Lighting, Model, Quality};

/// The size of the picture of the shafts of light, whatever the frame's.
const SHAFT_MAP: [u32; 2] = [320, 180];

/// Along a side of the grid of puffs. `spray.wgsl` has the same number.
const SPRAY_CELLS: u32 = 96;

/// One camera's look at a [`Water`](crate::Water), from its `new_view`.
pub struct WaterView {
    /// The scene's camera.
    pub camera: Camera,
    /// Draws a debug view in place of the effect.
    pub inspect: Inspect,
    /// The host's light, as this camera has it.
    pub lighting: Lighting,
    target: Target,
    grab: Grab,
    daylight: Daylight,
    screen_mirror: Option<ScreenMirror>,
    /// The depth of all the layers of the shadow map.
    shadows: Option<TextureView>,
    uniform: Uniform<WaterUniform>,
    host: Box<Uniform<HostUniform>>,
    /// Made when the camera first dives.
    shaft_map: Option<TextureView>,
    /// With that map, and without it for the pass that draws it.
    bindings: Bindings<2>,
    prepared: Option<Prepared>,
}

struct Prepared {
    group: BindGroup,
    programs: Programs,
    mesh: Mesh,
    instances: u32,
    focus: Vec2,
}

/// The host's colour and depth.
type Grabbed = (Picture, TextureView);

impl WaterView {
    pub(crate) fn new(device: &Device, target: &Target, camera: Camera) -> Result<Self> {
        target.validate()?;
        Ok(Self {
            camera,
            inspect: Inspect::Off,
            target: *target,
            grab: Grab::new(device, target),
            daylight: Daylight::new(device)?,
            uniform: Uniform::new(device),
            lighting: Lighting::default(),
            screen_mirror: None,
            shadows: None,
            shaft_map: None,
            host: Box::new(Uniform::new(device)),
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
        let Some(prepared) = &self.prepared else { return };
        pass.set_bind_group(0, &prepared.group, &[]);
        for pipeline in prepared.programs.tint.iter().chain([&prepared.programs.surface]) {
            pass.set_pipeline(pipeline);
            prepared.mesh.draw(pass, 0..prepared.instances);
        }
        if let Some(spray) = &prepared.programs.spray {
            pass.set_pipeline(spray);
            pass.draw(0..6 * SPRAY_CELLS * SPRAY_CELLS, 0..1);
        }
    }

    /// As [`Water::draw_underwater`](crate::Water::draw_underwater).
    pub fn draw_underwater(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(Prepared { group, programs: Programs { underwater: Some(pipeline), .. }, .. }) = &self.prepared {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, group, &[]);
            pass.draw(0..3, 0..1);
        }
    }

    /// Where the endless mesh was densest when it was last prepared.
    pub(crate) fn focus(&self) -> Option<Vec2> {
        self.prepared.as_ref().map(|prepared| prepared.focus)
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
        self.lighting.validate(shared.device())?;
        if backdrop.is_some_and(|backdrop| !backdrop.has_depth()) {
            return Err(Error::Texture(
                "the water's backdrop has no depth; add it with `Backdrop::depth`, or call `prepare`".into(),
            ));
        }
        let backdrop = backdrop.filter(|_| params.model != Model::Classic);
        let color = backdrop.map(|backdrop| self.grab.capture(encoder, backdrop)).transpose()?;
        let mirrors_screen =
            params.mirror_scene && params.quality != Quality::Low && self.lighting.reflection.is_none();
        let (is_diving, is_sunk) = self.immersion(surface, moment);
        let wanted = Wanted::new(
            self,
            surface,
            moment,
            shape,
            Situation { has_backdrop: color.is_some(), mirrors_screen, is_diving },
        );

        // The first time, both of these compile shaders.
        let (is_first, target) = (self.prepared.is_none(), self.target);
        let mut grab_the_rest = || {
            self.daylight.update(surface, moment, &self.lighting, queue, encoder)?;
            let grab = |(backdrop, color): (Backdrop<'_>, &Picture)| {
                self.grab_the_rest(surface, queue, encoder, backdrop, color, mirrors_screen)
            };
            backdrop.zip(color.as_ref()).map(grab).transpose()
        };
        let compile = || wanted.compile(&shared.pipelines, &target, color.as_ref());
        let (depths, programs) = match is_first {
            true => parallel::both(shared.device(), grab_the_rest, compile),
            false => (grab_the_rest(), compile()),
        };
        let (grabbed, programs) = (color.clone().zip(depths?), programs?);
        self.screen_mirror.take_if(|_| !mirrors_screen || grabbed.is_none());

        if let Some(pipeline) = programs.shafts.clone() {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            let create =
                || gpu::texture(shared.device(), &gpu::describe("the shafts of light", SHAFT_MAP, SHAFT_FORMAT, usage));
            let map = self.shaft_map.take().map_or_else(create, Ok)?;
            gpu::Prepared { pipeline, group: self.bind(surface, moment, grabbed.as_ref())? }.fill(encoder, &map);
            self.shaft_map = Some(map);
        }
        let mut uniform = WaterUniform::new(surface, moment, self, shape, color.as_ref());
        uniform.is_sunk = (is_sunk && shape != Shape::Own).into();
        self.prepared = Some(Prepared {
            group: self.bind(surface, moment, grabbed.as_ref())?,
            programs,
            mesh: mesh.clone(),
            instances: if matches!(shape, Shape::Endless(_)) { uniform.choose_blocks() } else { 1 },
            focus: uniform.focus(),
        });
        self.uniform.write(queue, &uniform);
        let lighting = &self.lighting;
        if lighting.shadow.is_some() || !lighting.lamps.is_empty() || !moment.hulls.is_empty() {
            self.host.write(
                queue,
                &HostUniform::new(lighting, &moment.hulls, self.camera.eye(), &self.camera.view_projection()),
            );
        }
        Ok(())
    }

    /// Whether any of the near plane may be under the surface, and whether all of it surely is.
    fn immersion(&self, surface: &Surface, moment: &Moment) -> (bool, bool) {
        let (params, waves) = (&moment.params, &surface.waves);
        // Ripples are taken to be under a fiftieth of their patch high.
        let ripples = moment.disturbance.as_ref().map_or(0.0, |patch| 2.0 * patch.height_unit() * params.disturbance);
        // Between the corners of a wide near plane there may be a whole wave, and a spectral sea is dear to ask.
        let is_rough = self.camera.is_orthographic() || surface.sea.is_some();
        let doubt = ripples + 1e-3 + params.height() * if is_rough { 1.3 } else { 0.1 };
        let heights = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|corner| {
            let corner = self.camera.ray(corner).origin;
            let is_clear = is_rough || (corner.y - waves.level()).abs() > params.height() + doubt;
            corner.y - if is_clear { waves.level() } else { waves.height_at(corner.xz()) }
        });
        (heights.iter().any(|height| *height < doubt), heights.iter().all(|height| *height < -doubt))
    }

    /// Grabs the depth that goes with `color`, and draws what the water mirrors of the two.
    fn grab_the_rest(
        &mut self,
        surface: &Surface,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: Backdrop<'_>,
        color: &Picture,
        mirrors_screen: bool,
    ) -> Result<TextureView> {
        let depths = self.grab.capture_depth(encoder, &backdrop, backdrop.rect(), self.is_reversed_z())?;
        if mirrors_screen {
            let frame = Frame {
                color,
                depths: &depths,
                target: &self.target,
                camera: &self.camera,
                level: surface.waves.level(),
            };
            let mirror = ScreenMirror::fit(self.screen_mirror.take(), surface.shared.device(), color.size())?;
            self.screen_mirror.insert(mirror).record(&surface.shared.screen_mirror, queue, encoder, frame)?;
        }
        Ok(depths)
    }

    /// The picture of the mirrored scene, if there is one.
    fn mirror(&self) -> Option<&TextureView> {
        let planar = self.lighting.reflection.as_ref().map(|reflection| &reflection.view);
        planar.or(self.screen_mirror.as_ref().map(|mirror| &mirror.picture))
    }

    fn bind(&mut self, surface: &Surface, moment: &Moment, grabbed: Option<&Grabbed>) -> Result<BindGroup> {
        let (shared, shadow) = (&surface.shared, self.lighting.shadow.as_ref());
        self.shadows = shadow.map(|shadow| {
            let (texture, aspect) = (shadow.depths.texture(), wgpu::TextureAspect::DepthOnly);
            let known = self.shadows.take().filter(|view| view.texture() == texture);
            known.unwrap_or_else(|| texture.create_view(&wgpu::TextureViewDescriptor { aspect, ..Default::default() }))
        });
        let shadows = |layered: bool| {
            self.shadows
                .as_ref()
                .filter(|view| has_layers(view) == layered)
                .unwrap_or(&shared.no_shadows[usize::from(layered)])
        };
        let [flow, disturbance] = [&moment.flow, &moment.disturbance]
            .map(|patch| patch.as_ref().map_or(&shared.no_color, |patch| &patch.view));
        let mirror = self.mirror().unwrap_or(&shared.no_color).clone();
        let inputs = [
            self.uniform.binding(),
            self.host.binding(),
            Sampler(&shared.pipelines.samplers.mipmapped),
            Sampler(&shared.repeated[moment.params.quality as usize]),
            Sampler(&shared.pipelines.samplers.flat),
            Sampler(&shared.shadow_samplers[usize::from(shadow.is_some_and(|shadow| shadow.reversed_z))]),
            View(&surface.sky),
            View(&surface.normal_map),
            View(&surface.noise),
            View(flow),
            View(disturbance),
            View(grabbed.map_or(&shared.no_color, |(color, _)| color.view())),
            View(&mirror),
            View(grabbed.map_or(&shared.no_integers, |(_, depths)| depths)),
            self.daylight.buffer.as_entire_binding(),
            View(shadows(false)),
            View(shadows(true)),
            View(surface.sea.as_ref().map_or(&shared.no_sea, |sea| &sea.maps)),
            View(moment.bed.as_ref().map_or(&shared.no_color, |bed| &bed.view)),
            View(moment.wake_foam().unwrap_or(&shared.no_color)),
            View(&surface.lens_map.view),
            View(self.shaft_map.as_ref().unwrap_or(&shared.no_color)),
        ];
        self.bindings.get(&shared.pipelines.layout, &inputs)
    }
}
