//! Water that runs over land: a scenery's, or the user's own.

mod checkpoints;
mod hands;
mod params;

use std::time::Duration;

use glam::{Vec2, Vec3, Vec3Swizzles};
use minamo_core::{Error, Result, Settings, Target};
use minamo_flow::{Flow, FlowState, Land};
use minamo_scenery::{Orbit, Scenery};

use self::checkpoints::Checkpoints;
use self::hands::Hands;
pub use self::params::RiverParams;
use super::WaterPane;
use crate::{DropSpec, Frame, HeightMap, Inputs, Pane, SpringSpec, Steering};

/// The brush's radius is this share of the land's longer side, and at least this many cells.
const BRUSH: [f32; 2] = [0.014, 2.0];

/// All that the pane has taken in, but for the water.
#[derive(Clone, Default)]
struct Progress {
    /// `None` before the first moment.
    time: Option<Duration>,
    hands: Hands,
    orbit: Option<Orbit>,
}

/// flow, drawn by water.
pub struct FlowPane {
    scene: WaterPane,
    flow: Flow,
    params: RiverParams,
    start: FlowState,
    springs: Vec<SpringSpec>,
    progress: Progress,
    checkpoints: Checkpoints<Progress>,
    /// What the flow has to go back to, before it goes on.
    resumes_from: Option<FlowState>,
}

fn at_resolution(land: Land, params: &RiverParams) -> Result<Land> {
    match params.resolution {
        side if side == 0 || side == land.cells().max_element() => Ok(land),
        side => land.resampled(side),
    }
}

impl FlowPane {
    /// The land of the user's terrain, if there is one.
    pub fn own_land(inputs: &Inputs, params: &RiverParams) -> Result<Option<Land>> {
        let land = inputs.land(params.size, params.terrain_height, params.height_scale)?;
        land.map(|land| at_resolution(land, params)).transpose()
    }

    /// The scenery of `scene` has a valley.
    pub fn new(scene: WaterPane, params: RiverParams, inputs: &Inputs, springs: &[SpringSpec]) -> Result<Self> {
        let valley = scene.scenery.valley().ok_or_else(|| Error::Value("flow needs a scenery with land".into()))?;
        let land = at_resolution(valley.land.clone(), &params)?;
        let start = match &inputs.state {
            Some(state) => valley.start_from(
                state.to_water(land).map_err(|error| Error::File(format!("in the state file, {error}")))?,
            )?,
            None => valley.start(&land)?,
        };
        Ok(Self {
            flow: Flow::new(scene.water.device(), start.clone(), params.flow())?,
            scene,
            params,
            start,
            springs: springs.into(),
            progress: Progress::default(),
            checkpoints: Checkpoints::default(),
            resumes_from: None,
        })
    }

    fn take_input(&mut self, frame: &Frame<'_>) -> Result<()> {
        let Self { flow, scene: WaterPane { scenery, .. }, progress, .. } = self;
        self.resumes_from.take().iter().try_for_each(|state| flow.restore(state))?;
        let land = self.start.land();
        let before = progress.time.replace(frame.time);
        for spring in self.springs.iter().filter(|_| before.is_none()) {
            flow.add_spring(land.place_of(spring.uv), spring.rate)?;
        }
        let script = scenery.valley().into_iter().flat_map(|valley| &valley.script);
        for (time, edit) in script.filter(|(time, _)| Some(*time) > before && *time <= frame.time) {
            flow.edit(edit.clone(), *time)?;
        }

        let looked_at = land.place_of([self.params.look_u, self.params.look_v]);
        let height = land.height_at(looked_at) + self.params.look_height - scenery.orbit.focus_height;
        scenery.focus = Vec3::new(looked_at.x, height, looked_at.y);
        for pointer in frame.pointers {
            if frame.steers(pointer) {
                Steering::follow_secondary(&mut scenery.orbit, pointer);
                progress.orbit = Some(scenery.orbit);
            }
            let at = ((pointer.at - 0.5).abs().max_element() <= 0.5).then(|| land.place_of(pointer.at));
            let radius = (BRUSH[0] * land.size().max_element() * self.params.brush).max(BRUSH[1] * land.cell_size());
            progress.hands.follow(flow, pointer, at.map(|at| Vec3::new(at.x, land.height_at(at), at.y)), radius)?;
        }
        Ok(())
    }
}

impl Pane for FlowPane {
    fn scenery(&mut self) -> Option<&mut Scenery> {
        Some(&mut self.scene.scenery)
    }

    fn target(&self) -> Target {
        self.scene.target()
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.take_input(frame)?;
        self.flow.prepare(frame.queue, frame.encoder, frame.time)?;
        self.checkpoints.offer(&self.flow, frame.encoder, frame.time, &self.progress)?;
        self.scene.water.field = Some(self.flow.field());
        self.scene.scenery.show_edits(frame.queue, self.start.land(), self.flow.land())?;
        self.scene.draw_scene(frame)
    }

    fn skip(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.take_input(frame)?;
        self.flow.advance(frame.queue, frame.encoder, frame.time)?;
        self.checkpoints.offer(&self.flow, frame.encoder, frame.time, &self.progress)
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        self.params = settings.to_params()?;
        self.flow.params = self.params.flow();
        self.scene.water.params = self.params.water();
        Ok(())
    }

    fn set_drops(&mut self, drops: &[DropSpec]) {
        self.scene.set_drops(drops);
    }

    fn rewind(&mut self) {
        self.scene.rewind();
        self.checkpoints = Checkpoints::default();
        self.progress = Progress::default();
        self.resumes_from = Some(self.start.clone());
    }

    fn go_back(&mut self, time: Duration) -> Option<Duration> {
        let Some((then, state, progress)) = self.checkpoints.go_back(time) else {
            self.rewind();
            return None;
        };
        self.scene.rewind();
        self.scene.scenery.orbit = progress.orbit.unwrap_or(self.scene.scenery.orbit);
        self.progress = progress;
        self.resumes_from = Some(state);
        Some(then)
    }

    fn locate(&self, uv: Vec2, aspect: f32) -> Vec2 {
        // The land as it began, or a stroke would climb its own ridge towards the camera.
        let land = self.start.land();
        land.hit(&self.scene.scenery.camera(aspect).ray(uv)).map_or(Vec2::NEG_ONE, |hit| hit.xz() / land.size() + 0.5)
    }

    fn never_forgets(&self) -> bool {
        true
    }

    fn is_hdr(&self) -> bool {
        true
    }

    fn heights(&self, encoder: &mut wgpu::CommandEncoder, _: [u32; 2]) -> Result<Option<HeightMap>> {
        self.flow.save(encoder).map(|saving| Some(HeightMap::Flow(saving)))
    }
}
