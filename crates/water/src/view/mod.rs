//! How one camera sees the water.

pub mod camera;
mod drift;
pub mod hulls;
mod patterns;
mod plan;
mod programs;
mod resources;
pub mod screen_mirror;
mod sight;
mod switches;
pub mod uniform;

use minamo_core::{Camera, Error, Inspect, Result, Target};
use minamo_renderer::gpu::Canvas;
use minamo_renderer::{Backdrop, parallel};
use wgpu::{CommandEncoder, Queue};

use self::camera::CameraUniform;
use self::plan::Plan;
use self::programs::{Draws, Programs};
use self::resources::Resources;
use self::sight::{Immersion, Sight};
use self::switches::Features;
use self::uniform::WaterUniform;
use crate::mesh::drawn::Lattice;
use crate::shared::Shared;
use crate::state::State;
use crate::{Lighting, Model};

/// One camera's look at a [`Water`](crate::Water), from its `new_view`.
pub struct WaterView {
    /// The scene's camera.
    pub camera: Camera,
    /// Draws a debug view in place of the effect.
    pub inspect: Inspect,
    /// The host's light, as this camera has it.
    pub lighting: Lighting,
    /// Which of the water's disturbances it draws, counted from 0 over `disturbance` and then `more_disturbances`.
    pub disturbance: usize,
    target: Target,
    resources: Resources,
    /// What a warm-up has compiled.
    warm: Vec<Features>,
    draws: Option<Draws>,
    /// Of the mesh as it was last prepared.
    pub(crate) lattice: Option<Lattice>,
}

impl WaterView {
    pub(crate) fn new(shared: &Shared, target: &Target, camera: Camera) -> Result<Self> {
        target.validate()?;
        Ok(Self {
            camera,
            inspect: Inspect::Off,
            lighting: Lighting::default(),
            disturbance: 0,
            target: *target,
            resources: Resources::new(shared, target)?,
            warm: vec![],
            draws: None,
            lattice: None,
        })
    }

    pub(crate) fn target(&self) -> &Target {
        &self.target
    }

    /// Draws into another kind of pass, once it has been prepared again.
    pub fn set_target(&mut self, target: &Target) -> Result<()> {
        target.validate()?;
        if *target != self.target {
            self.target = *target;
            self.camera = target.orient(self.camera);
            self.draws = None;
            self.resources.grab.set_target(target);
        }
        Ok(())
    }

    /// Draws the water as of the last `prepare_view`. It tests and writes the target's depth.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.draws.iter().for_each(|draws| draws.surface(pass));
    }

    /// As [`Water::draw_underwater`](crate::Water::draw_underwater).
    pub fn draw_underwater(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.draws.iter().for_each(|draws| draws.underwater(pass, &self.target));
    }

    pub(crate) fn prepare(
        &mut self,
        state: &State,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: Option<Backdrop<'_>>,
        is_warm_up: bool,
    ) -> Result<()> {
        let Self { ref camera, inspect, ref lighting, ref target, ref mut resources, .. } = *self;
        let shared = &state.shared;
        target.check_camera(camera)?;
        lighting.validate(shared.device())?;
        if backdrop.is_some_and(|backdrop| !backdrop.has_depth()) {
            return Err(Error::Texture(
                "the water's backdrop has no depth; add it with `Backdrop::depth`, or call `prepare`".into(),
            ));
        }
        let sight = Sight::new(state, camera, lighting, self.disturbance)?;
        let backdrop = backdrop.filter(|_| sight.moment.params.model != Model::Classic);
        let color = backdrop.map(|backdrop| resources.grab.capture(encoder, backdrop)).transpose()?;
        let plan = Plan::new(&sight, target, inspect, color.is_some());
        let immersion = sight.immersion();
        let needed = Features::needed_by(&sight);
        if is_warm_up {
            self.warm = needed.steps_up();
        }
        let features = self.warm.iter().copied().find(|warm| warm.has(needed)).unwrap_or(needed);

        // The first time, both of these compile shaders.
        let mut take_in_the_scene = || {
            resources.light.update(
                queue,
                encoder,
                &state.textures.sky,
                sight.moment.given_sun(),
                lighting,
                &sight.viewpoint,
            )?;
            resources.take_in(queue, encoder, &sight, target, &plan.setup, backdrop.zip(color.as_ref()))
        };
        let passes = plan.passes(features, immersion, false);
        let compile = || passes.compile(&shared.pipelines, target, color.as_ref());
        let (taken_in, programs) = match self.draws {
            None => parallel::both(shared.device(), take_in_the_scene, compile),
            Some(_) => (take_in_the_scene(), compile()),
        };
        taken_in?;

        self.lattice = sight.shape.lattice(sight.moment, &sight.viewpoint);
        let rings = if let Some(Lattice::Endless(rings)) = &self.lattice { Some(rings) } else { None };
        let hull_count = resources.write_hulls(queue, &sight);
        let field = sight.blocks();
        let (water, instances) = WaterUniform::new(&sight, rings, field.as_ref(), immersion.is_sunk, hull_count);
        let blocks = field.map(|field| field.in_view());
        let instances = blocks.as_ref().map_or(instances, |blocks| blocks.len() as u32);
        let blocks = blocks.map(|blocks| resources.write_blocks(shared.device(), queue, &blocks));
        let spray = (passes.spray || is_warm_up).then(|| resources.write_spray(queue, &sight));
        resources.write(queue, &CameraUniform::new(&sight.viewpoint, plan.setup.reversed_z, color.as_ref()), &water);
        let mut ready = |encoder: &mut CommandEncoder, programs: Programs, instances: u32| {
            programs
                .shafts
                .iter()
                .try_for_each(|shafts| resources.draw_shafts(encoder, &sight, color.as_ref(), shafts))?;
            let group = resources.bind(&sight, color.as_ref())?;
            Ok(Draws {
                programs,
                group,
                mesh: sight.mesh.clone(),
                instances,
                blocks: blocks.clone(),
                spray: spray.clone(),
            })
        };
        if is_warm_up {
            state.warm_up(encoder)?;
            // Some drivers compile at the first draw, so each pipeline draws a pixel.
            let pixel = Canvas::new(shared.device(), target, [1, 1])?;
            for (features, is_diving) in self.warm.iter().flat_map(|warm| [(*warm, true), (*warm, false)]) {
                let passes = plan.passes(features, Immersion { is_diving, is_wet: true, is_sunk: false }, true);
                let mut draws = ready(encoder, passes.compile(&shared.pipelines, target, color.as_ref())?, 1)?;
                draws.spray.iter_mut().for_each(|batches| batches.instances.1 = 1);
                let mut pass = pixel.clear(encoder, wgpu::Color::TRANSPARENT);
                draws.surface(&mut pass);
                draws.underwater(&mut pass, target);
            }
        }
        self.draws = Some(ready(encoder, programs?, instances)?);
        Ok(())
    }
}
