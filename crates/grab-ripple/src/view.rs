//! How one camera sees the ripples.

use std::f64::consts::TAU;
use std::time::Duration;

use glam::Vec4;
use minamo_core::{Camera, Error, Inspect, Phases, Result, Target};
use minamo_renderer::gpu::{Bindings, Blend, DepthUse, Pipelines, Prepared, Recipe, Uniform};
use minamo_renderer::{Backdrop, Grab, PictureUniform, gpu_struct};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, Queue, TextureFormat};

use crate::screen::{LIST_ROW, RECORD_ROW, Screen, Sight};
use crate::table::Table;
use crate::{GrabRippleParams, Model, Placement, Ripple};

gpu_struct! {
    pub struct Bend as "Bend" {
        picture: PictureUniform,
        depth_terms: Vec4,
        radius: f32,
        power: f32,
        period: f32,
        detail: f32,
        travel: f32,
        churn: f32,
        turbulence: f32,
        width: f32,
        shading: f32,
        fringe: f32,
        reversed_z: u32,
        unused: u32,
    }
}

/// What the last `update` found, which every view shows.
pub struct Moment {
    pub params: GrabRippleParams,
    pub ripples: Vec<Ripple>,
    pub time: Duration,
    pub loop_period: Option<Duration>,
}

/// One camera's look at a [`GrabRipple`](crate::GrabRipple), from its `new_view`.
pub struct GrabRippleView {
    /// The scene's camera. Ripples that lie on the screen do not use it.
    pub camera: Camera,
    /// Draws a debug view in place of the effect.
    pub inspect: Inspect,
    target: Target,
    grab: Grab,
    screen: Screen,
    records: Table,
    lists: Table,
    uniform: Uniform<Bend>,
    bindings: Bindings,
    /// `None` while there is nothing to draw.
    prepared: Option<Prepared>,
}

impl GrabRippleView {
    pub(crate) fn new(device: &Device, target: &Target, camera: Camera) -> Result<Self> {
        target.validate()?;
        Ok(Self {
            camera,
            inspect: Inspect::Off,
            target: *target,
            grab: Grab::new(device, target),
            screen: Screen::default(),
            records: Table::new(device, TextureFormat::Rgba32Float, RECORD_ROW),
            lists: Table::new(device, TextureFormat::R32Uint, LIST_ROW),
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

    /// Draws every ripple in one call, over the frame that `prepare_view` grabbed.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(prepared) = &self.prepared {
            prepared.set(pass);
            pass.draw(0..3, 0..self.screen.count);
        }
    }

    pub(crate) fn hide(&mut self) {
        self.prepared = None;
    }

    pub(crate) fn prepare(
        &mut self,
        pipelines: &Pipelines,
        moment: Option<&Moment>,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: Backdrop<'_>,
    ) -> Result<()> {
        self.hide();
        let &Moment { params, ref ripples, time, loop_period } = moment.ok_or_else(Error::not_updated)?;
        backdrop.validate()?;
        if ripples.iter().any(|ripple| !matches!(ripple.placement, Placement::Screen { .. })) {
            self.target.check_camera(&self.camera)?;
        }
        let reversed_z = self.target.is_reversed_z(&self.camera);
        let sight = Sight { params: &params, camera: &self.camera, viewport: backdrop.rect(), reversed_z, time };
        let Some(part) = self.screen.arrange(&sight, ripples) else { return Ok(()) };

        let picture = self.grab.capture_part(encoder, &backdrop, part)?;
        let depths = self.grab.capture_depth(encoder, &backdrop, part, reversed_z)?;
        self.records.write(&pipelines.device, queue, bytemuck::cast_slice(&self.screen.records))?;
        self.lists.write(&pipelines.device, queue, bytemuck::cast_slice(&self.screen.lists))?;
        let [records, lists, grab, depths] = [&self.records.view, &self.lists.view, picture.view(), &depths].map(View);
        let inputs = [self.uniform.binding(), records, lists, grab, Sampler(&pipelines.samplers.flat), depths];
        let group = self.bindings.get(&pipelines.layout, &inputs)?;

        let (phases, rate) = (Phases::new(time, loop_period), params.turning());
        let bend = Bend {
            picture: picture.uniform(),
            depth_terms: self.camera.depth_terms(),
            radius: params.radius,
            power: params.power,
            period: params.period,
            detail: params.detail,
            travel: travel(&params, phases.total_turns(rate / TAU), loop_period.is_some()),
            churn: phases.radians(rate / 3.0),
            turbulence: params.turbulence,
            width: params.width,
            shading: params.shading,
            fringe: params.fringe,
            reversed_z: reversed_z.into(),
            unused: 0,
        };
        self.uniform.write(queue, &bend);
        let switches = [
            ("CLASSIC", params.model == Model::Classic),
            ("DEPTH", backdrop.has_depth()),
            ("FRINGE", params.fringe > 0.0),
            ("TURBULENT", params.turbulence > 0.0),
        ];
        let recipe = Recipe {
            switches: &switches,
            blend: Blend::Replace,
            depth: DepthUse::Test,
            inspect: self.inspect,
            picture: Some(&picture),
            keeps_colors: params.shading == 0.0,
            ..Default::default()
        };
        let pipeline = pipelines.get(minamo_shaders::GRAB_RIPPLE, &self.target, &recipe)?;
        self.prepared = Some(Prepared { pipeline, group });
        Ok(())
    }
}

/// `speed * t / 20` less whole turns. The classic remainder takes its dividend's sign, so enough turns stay to keep
/// that negative across the circle, as it is once the first wave has passed.
fn travel(params: &GrabRippleParams, turns: f64, looping: bool) -> f32 {
    let kept = (f64::from(10.0 * params.period * params.radius) / TAU).ceil();
    let turns = if turns < kept && !looping { turns } else { kept + turns.fract() };
    (turns * TAU) as f32
}
