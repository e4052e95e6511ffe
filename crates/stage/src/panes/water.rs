use std::time::Duration;

use glam::{Mat4, UVec2, Vec2, Vec3};
use minamo_core::{Camera, Result, Settings, StepClock, Target};
use minamo_flow::{Flow, FlowParams, Solver};
use minamo_renderer::parallel;
use minamo_scenery::{Place, Scenery};
use minamo_water::{Model, PlanarReflection, Water, WaterParams};
use minamo_world::WaterWorld;

use crate::{Frame, HeightMap, Pane, Steering};

/// water, in one of several places.
pub struct WaterPane {
    pub(super) water: WaterWorld,
    pub(super) scenery: Scenery,
    /// A picture that lies behind the frame, far away, for the water to mirror.
    pub(super) plate: Option<wgpu::TextureView>,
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
        water.bed = scenery.place().map(|place| place.bed(device, queue)).transpose()?.flatten();
        let mut water = WaterWorld::new(water);
        water.feels_ripples = false;
        Ok(Self { water, scenery, plate: None, steering: Steering::default() })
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

    pub(super) fn draw_scene(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let water: &mut Water = &mut self.water;
        water.loop_period = frame.loop_period;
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
        self.skip(frame)?;
        self.lay_settled_river(frame)?;
        self.draw_scene(frame)
    }

    fn skip(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        frame
            .pointers
            .iter()
            .filter(|pointer| frame.steers(pointer))
            .for_each(|pointer| self.steering.follow(&mut self.scenery.orbit, pointer));
        Ok(())
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        self.water.params = settings.to_params()?;
        self.water.mean_params = None;
        Ok(())
    }

    fn set_mean_params(&mut self, means: &Settings) -> Result<()> {
        self.water.mean_params = Some(means.to_params()?);
        Ok(())
    }

    fn trace_clock(&mut self, loop_period: Option<Duration>) -> Option<StepClock> {
        self.water.loop_period = loop_period;
        self.water.foam_clock().map(|(clock, _)| clock)
    }

    fn leave_trace(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.skip(frame)?;
        self.water.advance(frame.queue, frame.encoder, frame.time)
    }

    fn memory(&self) -> Duration {
        self.water.foam_clock().map_or(Duration::ZERO, |(_, memory)| memory)
    }

    fn rewind(&mut self) {
        self.scenery.rewind();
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
