use std::time::Duration;

use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles};
use minamo_core::{Camera, Result, Settings, StepClock, Target};
use minamo_flow::{Coast, CoastParams, Flow, FlowParams, Solver};
use minamo_renderer::parallel;
use minamo_scenery::{Place, Scenery};
use minamo_water::{Model, Patch, PlanarReflection, Quality, Water, WaterParams};
use minamo_world::WaterWorld;

use crate::{DropSpec, Frame, HeightMap, Pane, Steering};

/// After this long, surf shows next to nothing of how it began.
const SURF_MEMORY: Duration = Duration::from_secs(20);

/// water, in one of several places.
pub struct WaterPane {
    pub(super) water: WaterWorld,
    pub(super) scenery: Scenery,
    /// A picture that lies behind the frame, far away, for the water to mirror.
    pub(super) plate: Option<wgpu::TextureView>,
    /// Where the scenery has a coast.
    pub(super) coast: Option<Coast>,
    pub(super) drops: Vec<DropSpec>,
    steering: Steering,
}

impl WaterPane {
    /// Takes its sky and any bed from the scenery.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scenery: Scenery,
        normal_map: &wgpu::TextureView,
    ) -> Result<Self> {
        let mut water = Water::new(device, &scenery.target(), &scenery.sky().view, normal_map)?;
        let land = scenery.coast();
        let coast = land.map(|land| Coast::new(device, land.clone(), CoastParams::DEFAULT)).transpose()?;
        // For the waves that have no surf.
        water.bed = land
            .map(|land| Patch::from_depths(device, queue, Vec2::ZERO, land.size(), |at| -land.height_at(at)))
            .transpose()?;
        let mut water = WaterWorld::new(water);
        water.feels_ripples = false;
        Ok(Self { water, scenery, plate: None, coast, drops: vec![], steering: Steering::default() })
    }

    /// A valley's river, once it has settled, hardly changes. So it is simulated once, and can be shown at any time.
    fn lay_settled_river(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let Some(valley) = self.scenery.valley() else { return Ok(()) };
        if self.water.field.is_none() {
            let params = FlowParams { solver: Solver::Cpu, ..FlowParams::DEFAULT };
            let mut flow = Flow::new(self.water.device(), valley.start(&valley.land)?, params)?;
            flow.prepare(frame.queue, frame.encoder, Duration::ZERO)?;
            self.water.field = Some(flow.field());
        }
        let speed = self.water.params.flow_speed;
        let pace = if speed > 0.0 { speed / WaterParams::RIVER.flow_speed } else { 1.0 };
        self.water.field.iter_mut().for_each(|field| field.pace = pace);
        Ok(())
    }

    fn has_surf(&self) -> bool {
        self.coast.is_some() && self.water.params.model == Model::Spectral
    }

    fn run_surf(&mut self, frame: &mut Frame<'_>, is_shown: bool) -> Result<()> {
        let has_surf = self.has_surf();
        let Some(coast) = &mut self.coast else { return Ok(()) };
        self.water.loop_period = frame.loop_period;
        coast.focus = self.scenery.focus.xz();
        let sea = self.water.update_waves(frame.time)?;
        match (has_surf, is_shown) {
            (true, true) => coast.prepare(frame.queue, frame.encoder, frame.time, sea)?,
            (true, false) => coast.advance(frame.queue, frame.encoder, frame.time, sea)?,
            (false, _) => coast.reset(),
        }
        if is_shown {
            self.water.field = coast.field();
        } else if self.water.mean_params.is_some() {
            // A sea that changes has to lay its foam on the way.
            self.water.field = None;
            self.water.advance(frame.queue, frame.encoder, frame.time)?;
        }
        Ok(())
    }

    fn steer(&mut self, frame: &Frame<'_>) {
        let pointers = frame.pointers.iter().filter(|pointer| frame.steers(pointer));
        pointers.for_each(|pointer| self.steering.follow(&mut self.scenery.orbit, pointer));
    }

    fn drop_crates(&mut self, time: Duration) -> Result<()> {
        let Self { water, scenery, drops, .. } = self;
        let waves = water.update_waves(time)?;
        let land = scenery.coast().or(scenery.valley().map(|valley| &valley.land));
        let ground = |at: Vec2| land.map_or(f32::NEG_INFINITY, |land| land.height_at(at));
        scenery.crates = drops.iter().filter_map(|drop| drop.pose(time, waves, ground(drop.at))).collect();
        water.bursts = drops.iter().filter_map(|drop| drop.splash(waves)).collect();
        Ok(())
    }

    pub(super) fn draw_scene(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.water.loop_period = frame.loop_period;
        self.drop_crates(frame.time)?;
        let water: &mut Water = &mut self.water;
        water.inspect = frame.inspect;
        frame.draw_scenery(&mut self.scenery, Some(water))?;
        if let Some(plate) = &self.plate {
            // From the eye's own reflection, and looking the same way as the eye, a mirrored ray points into the plate.
            let view = water.camera.view * Mat4::from_translation(Vec3::Y * 2.0 * water.camera.eye().y);
            water.lighting.reflection =
                Some(PlanarReflection { view: plate.clone(), camera: Camera { view, ..water.camera } });
        }
        match self.scenery.place() {
            Some(Place::Nowhere) => water.prepare(frame.queue, frame.encoder, frame.time)?,
            _ => water.prepare_over(frame.queue, frame.encoder, frame.time, frame.canvas.backdrop())?,
        }
        let mut pass = frame.canvas.resume(frame.encoder);
        water.draw(&mut pass);
        water.draw_underwater(&mut pass);
        Ok(())
    }
}

impl Pane for WaterPane {
    fn scenery(&mut self) -> Option<&mut Scenery> {
        Some(&mut self.scenery)
    }

    fn target(&self) -> Target {
        self.scenery.target()
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.steer(frame);
        self.run_surf(frame, true)?;
        self.lay_settled_river(frame)?;
        self.draw_scene(frame)
    }

    fn skip(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.steer(frame);
        self.run_surf(frame, false)
    }

    fn set_drops(&mut self, drops: &[DropSpec]) {
        self.drops = drops.into();
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        self.water.params = settings.to_params()?;
        self.water.mean_params = None;
        let surf = if self.water.params.quality == Quality::Low { CoastParams::LOW } else { CoastParams::DEFAULT };
        self.coast.iter_mut().for_each(|coast| coast.params = surf);
        Ok(())
    }

    fn set_mean_params(&mut self, means: &Settings) -> Result<()> {
        self.water.mean_params = Some(means.to_params()?);
        Ok(())
    }

    fn trace_clock(&mut self, loop_period: Option<Duration>) -> Option<StepClock> {
        self.water.loop_period = loop_period;
        self.water.foam_clock().map(|(clock, _)| clock).filter(|_| !self.has_surf())
    }

    fn leave_trace(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.skip(frame)?;
        self.water.advance(frame.queue, frame.encoder, frame.time)
    }

    fn memory(&self) -> Duration {
        if self.has_surf() { SURF_MEMORY } else { self.water.foam_clock().map_or(Duration::ZERO, |(_, memory)| memory) }
    }

    fn never_repeats(&self) -> bool {
        self.has_surf()
    }

    fn rewind(&mut self) {
        self.scenery.rewind();
        self.coast.iter_mut().for_each(Coast::reset);
        self.steering = Steering::default();
    }

    fn is_hdr(&self) -> bool {
        self.water.params.model != Model::Classic
    }

    fn heights(&self, _: &mut wgpu::CommandEncoder, size: [u32; 2]) -> Result<Option<HeightMap>> {
        let waves = self.water.waves();
        let side = self.water.params.size;
        let pixels = UVec2::from(size).as_vec2();
        let mut heights = vec![0.0; size[0] as usize * size[1] as usize];
        parallel::for_each_chunk(&mut heights, size[0] as usize, |y, row| {
            for (x, height) in row.iter_mut().enumerate() {
                *height = waves.height_at(((Vec2::new(x as f32, y as f32) + 0.5) / pixels - 0.5) * side);
            }
        });
        Ok(Some(HeightMap::Sampled(heights, Vec2::splat(side))))
    }
}
