//! How one camera sees the water.

use glam::{Vec2, Vec3Swizzles};
use minamo_core::{Camera, Encoding, Error, Inspect, Result, Target};
use minamo_renderer::gpu::{Bindings, Blend, DepthUse, Recipe, Uniform};
use minamo_renderer::{Backdrop, Grab, Mesh, Picture, Vertex};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{BindGroup, CommandEncoder, Device, Queue, RenderPipeline, TextureView};

use crate::host::HostUniform;
use crate::screen_mirror::{Frame, ScreenMirror};
use crate::surface::{Moment, Shape, Surface};
use crate::uniform::WaterUniform;
use crate::waves::spectral::Spectral;
use crate::{Lighting, Model};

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
    screen_mirror: Option<ScreenMirror>,
    /// The depth of all the layers of the shadow map.
    shadows: Option<TextureView>,
    uniform: Uniform<WaterUniform>,
    host: Box<Uniform<HostUniform>>,
    bindings: Bindings,
    prepared: Option<Prepared>,
}

struct Prepared {
    group: BindGroup,
    surface: RenderPipeline,
    /// Comes first, where the water is blended into an encoded target.
    tint: Option<RenderPipeline>,
    underwater: Option<RenderPipeline>,
    spray: Option<RenderPipeline>,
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
            uniform: Uniform::new(device),
            lighting: Lighting::default(),
            screen_mirror: None,
            shadows: None,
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
        for pipeline in prepared.tint.iter().chain([&prepared.surface]) {
            pass.set_pipeline(pipeline);
            prepared.mesh.draw(pass, 0..prepared.instances);
        }
        if let Some(spray) = &prepared.spray {
            pass.set_pipeline(spray);
            pass.draw(0..6, 0..SPRAY_CELLS * SPRAY_CELLS);
        }
    }

    /// As [`Water::draw_underwater`](crate::Water::draw_underwater).
    pub fn draw_underwater(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(Prepared { group, underwater: Some(pipeline), .. }) = &self.prepared {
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
        let is_natural = params.model != Model::Classic;
        let grabbed = backdrop.filter(|_| is_natural).map(|backdrop| self.capture(encoder, backdrop)).transpose()?;
        let picture = grabbed.as_ref().map(|(color, _)| color);
        self.mirror_screen(surface, queue, encoder, grabbed.as_ref().filter(|_| params.mirror_scene))?;
        let group = self.bind(surface, moment, grabbed.as_ref())?;

        let (lighting, eye, (is_diving, is_sunk)) =
            (&self.lighting, self.camera.eye(), self.immersion(surface, moment));
        // Through five times `clarity`, next to nothing of the background shows.
        let is_blended = is_natural && grabbed.is_none() && params.depth < 5.0 * params.clarity;
        let is_tinted = is_blended && self.target.encoding == Encoding::Srgb && self.inspect == Inspect::Off;
        let switches = [
            ("ENDLESS", matches!(shape, Shape::Endless(_))),
            ("WAVES", params.height() > 0.0),
            ("NORMALS", params.normal_strength > 0.0),
            ("TWO_PHASES", params.flow_speed > 0.0 || moment.loop_period.is_some()),
            ("FLOW_MAP", moment.flow.is_some()),
            ("DISTURBED", moment.disturbance.is_some()),
            ("BACKDROP", grabbed.is_some()),
            ("FOAM", params.foam > 0.0),
            ("CAUSTICS", params.caustics > 0.0),
            ("ACCENTS", params.rim + params.specular_gain > 0.0),
            ("MIRROR", self.mirror().is_some()),
            ("SUN_FROM_SKY", moment.takes_sun_from_sky()),
            ("FOG", lighting.fog.is_some()),
            ("SHADOW", self.shadows.is_some()),
            ("SHADOW_LAYERS", self.shadows.as_ref().is_some_and(has_layers)),
            ("LAMPS", !lighting.lamps.is_empty()),
            ("HULLS", !moment.hulls.is_empty()),
            ("DIVING", is_diving),
            ("WAKE", moment.wake_foam().is_some()),
            ("TINTED", is_tinted),
            ("BED", moment.bed.is_some() && surface.sea.is_some()),
        ];
        let recipe = Recipe {
            switches: &switches,
            buffers: &[Vertex::LAYOUT],
            depth: DepthUse::Write,
            inspect: self.inspect,
            picture,
            ..Default::default()
        };
        let compile = |recipe: Recipe<'_>| shared.pipelines.get(surface.waves.shader(), &self.target, &recipe);
        let tint =
            Recipe { fragment: Some("tint_fragment"), blend: Blend::Multiply, depth: DepthUse::Test, ..recipe.clone() };
        let underwater = Recipe {
            vertex: "underwater_vertex",
            fragment: Some("underwater_fragment"),
            buffers: &[],
            depth: DepthUse::Test,
            ..recipe.clone()
        };
        let spray = Recipe { vertex: "spray_vertex", fragment: Some("spray_fragment"), ..underwater.clone() };
        let has_spray = surface.waves.spectral().is_some_and(Spectral::throws_spray)
            && params.is_endless()
            && self.inspect == Inspect::Off;
        let is_submerged =
            is_diving && grabbed.is_some() && self.inspect == Inspect::Off && surface.covers(moment, eye);

        let mut uniform = WaterUniform::new(surface, moment, self, shape, picture);
        uniform.is_sunk = (is_sunk && shape != Shape::Own).into();
        self.prepared = Some(Prepared {
            group,
            surface: compile(recipe)?,
            tint: is_tinted.then(|| compile(tint)).transpose()?,
            underwater: is_submerged.then(|| compile(underwater)).transpose()?,
            spray: has_spray.then(|| compile(spray)).transpose()?,
            mesh: mesh.clone(),
            instances: if matches!(shape, Shape::Endless(_)) { uniform.choose_blocks() } else { 1 },
            focus: uniform.focus(),
        });
        self.uniform.write(queue, &uniform);
        if lighting.shadow.is_some() || !lighting.lamps.is_empty() || !moment.hulls.is_empty() {
            self.host.write(queue, &HostUniform::new(lighting, &moment.hulls, eye, &self.camera.view_projection()));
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

    fn capture(&mut self, encoder: &mut CommandEncoder, backdrop: Backdrop<'_>) -> Result<Grabbed> {
        let color = self.grab.capture(encoder, backdrop)?;
        Ok((color, self.grab.capture_depth(encoder, &backdrop, backdrop.rect(), self.is_reversed_z())?))
    }

    fn mirror_screen(
        &mut self,
        surface: &Surface,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        grabbed: Option<&Grabbed>,
    ) -> Result<()> {
        let old = self.screen_mirror.take();
        let Some((color, depths)) = grabbed.filter(|_| self.lighting.reflection.is_none()) else { return Ok(()) };
        let frame = Frame { color, depths, target: &self.target, camera: &self.camera, level: surface.waves.level() };
        let mirror = self.screen_mirror.insert(ScreenMirror::fit(old, surface.shared.device(), color.size())?);
        mirror.record(&surface.shared.screen_mirror, queue, encoder, frame)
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
            Sampler(&shared.repeated),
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
            View(&surface.sun_finder.found),
            View(shadows(false)),
            View(shadows(true)),
            View(surface.sea.as_ref().map_or(&shared.no_sea, |sea| &sea.maps)),
            View(moment.bed.as_ref().map_or(&shared.no_color, |bed| &bed.view)),
            View(moment.wake_foam().unwrap_or(&shared.no_color)),
        ];
        self.bindings.get(&shared.pipelines.layout, &inputs)
    }
}

fn has_layers(view: &TextureView) -> bool {
    view.texture().depth_or_array_layers() > 1
}
