use std::f64::consts::TAU;
use std::time::Duration;

use glam::Vec4;
use minamo_core::{Camera, Error, Inspect, Params, Phases, Result, Target};
use minamo_renderer::gpu::{self, DepthUse, Layout, Recipe, Uniform, Variants, slot};
use minamo_renderer::{Backdrop, Grab, PictureUniform, gpu_struct};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, Queue, TextureFormat, TextureView};

use crate::screen::{self, LIST_ROW, RECORD_ROW, Screen};
use crate::table::Table;
use crate::{GrabRippleParams, Model, Placement, Ripple};

/// The most ripples that can exist at once.
pub const MAX_RIPPLES: usize = 4096;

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

/// Ripples that bend the frame behind them: one triangle each, in one draw, over one grab.
pub struct GrabRipple {
    /// Takes effect at the next `prepare`.
    pub params: GrabRippleParams,
    /// The scene's camera. Ripples that lie on the screen do not use it.
    pub camera: Camera,
    /// Draws a debug view in place of the effect.
    pub inspect: Inspect,
    /// Add, move and remove them freely. `prepare` removes those whose lifetime is over.
    pub ripples: Vec<Ripple>,
    /// Makes the motion repeat after this long, for a looping clip.
    pub loop_period: Option<Duration>,
    device: Device,
    target: Target,
    grab: Grab,
    screen: Screen,
    records: Table,
    lists: Table,
    uniform: Uniform<Bend>,
    sampler: wgpu::Sampler,
    layout: Layout,
    variants: Variants<3>,
    /// The bind group, and the views in it.
    bound: Option<(wgpu::BindGroup, [TextureView; 4])>,
    /// `None` while there is nothing to draw.
    pipeline: Option<wgpu::RenderPipeline>,
}

impl GrabRipple {
    /// No ripples yet, and the default parameters.
    pub fn new(device: &Device, target: &Target) -> Result<Self> {
        let slots = [slot::UNIFORM, slot::FLOATS, slot::INTEGERS, slot::TEXTURE, slot::SAMPLER, slot::INTEGERS];
        let layout = Layout::new(device, &slots);
        Ok(Self {
            params: GrabRippleParams::DEFAULT,
            camera: Camera::flat(2.0, 1.0),
            ripples: vec![],
            loop_period: None,
            inspect: Inspect::Off,
            device: device.clone(),
            target: *target,
            grab: Grab::new(device, target),
            screen: Screen::default(),
            records: Table::new(device, TextureFormat::Rgba32Float, RECORD_ROW),
            lists: Table::new(device, TextureFormat::R32Uint, LIST_ROW),
            uniform: Uniform::new(device),
            sampler: gpu::flat_sampler(device, wgpu::AddressMode::ClampToEdge),
            variants: Variants::new(&layout, minamo_shaders::GRAB_RIPPLE, target)?,
            layout,
            bound: None,
            pipeline: None,
        })
    }

    /// Grabs the part of the frame that the ripples need. Call it once for each submit, after the pass that draws
    /// the scene and before the one that draws the ripples.
    pub fn prepare<'a>(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        backdrop: impl Into<Backdrop<'a>>,
    ) -> Result<()> {
        let (params, backdrop) = (self.params, backdrop.into());
        self.pipeline = None;
        self.ripples.retain(|ripple| !ripple.has_ended(time));
        self.validate(&backdrop)?;
        let reversed_z = self.target.is_reversed_z(&self.camera);
        let view = screen::View { params: &params, camera: &self.camera, viewport: backdrop.rect(), reversed_z, time };
        let Some(part) = self.screen.arrange(&view, &self.ripples) else { return Ok(()) };

        let picture = self.grab.capture_part(encoder, &backdrop, part)?;
        let depths = self.grab.capture_depth(encoder, &backdrop, part, reversed_z)?;
        self.records.write(&self.device, queue, bytemuck::cast_slice(&self.screen.records))?;
        self.lists.write(&self.device, queue, bytemuck::cast_slice(&self.screen.lists))?;
        let views = [&self.records.view, &self.lists.view, picture.view(), &depths];
        if self.bound.as_ref().is_none_or(|(_, bound)| bound.each_ref() != views) {
            let [records, lists, grab, depths] = views.map(View);
            let group =
                self.layout.bind(&[self.uniform.binding(), records, lists, grab, Sampler(&self.sampler), depths])?;
            self.bound = Some((group, views.map(Clone::clone)));
        }

        let (phases, rate) = (Phases::new(time, self.loop_period), f64::from(params.speed) / 20.0);
        let bend = Bend {
            picture: picture.uniform(),
            depth_terms: self.camera.depth_terms(),
            radius: params.radius,
            power: params.power,
            period: params.period,
            detail: params.detail,
            travel: travel(&params, phases.total_turns(rate / TAU), self.loop_period.is_some()),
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
        ];
        let recipe = Recipe {
            blend: false,
            depth: DepthUse::Test,
            inspect: self.inspect,
            picture: Some(&picture),
            keeps_colors: params.shading == 0.0,
            ..Default::default()
        };
        self.pipeline = Some(self.variants.get(switches, recipe)?);
        Ok(())
    }

    /// Draws every ripple in one call, over the frame that `prepare` grabbed.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let (Some(pipeline), Some((group, _))) = (&self.pipeline, &self.bound) else { return };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.draw(0..3, 0..self.screen.count);
    }

    fn validate(&self, backdrop: &Backdrop<'_>) -> Result<()> {
        self.params.validate()?;
        backdrop.validate()?;
        if self.ripples.len() > MAX_RIPPLES {
            return Err(Error::Limit(format!(
                "{} ripples are too many; the limit is {MAX_RIPPLES}",
                self.ripples.len()
            )));
        }
        if self.ripples.iter().any(|ripple| !matches!(ripple.placement, Placement::Screen { .. })) {
            self.target.check_camera(&self.camera)?;
        }
        let check = |(index, ripple): (usize, &Ripple)| {
            ripple.validate().map_err(|error| Error::Value(format!("in `ripples[{index}]`, {error}")))
        };
        self.ripples.iter().enumerate().try_for_each(check)
    }
}

/// `speed * t / 20` less whole turns. The classic remainder takes its dividend's sign, so enough turns stay to keep
/// that negative across the circle, as it is once the first wave has passed.
fn travel(params: &GrabRippleParams, turns: f64, looping: bool) -> f32 {
    let kept = (f64::from(10.0 * params.period * params.radius) / TAU).ceil();
    let turns = if turns < kept && !looping { turns } else { kept + turns.fract() };
    (turns * TAU) as f32
}
