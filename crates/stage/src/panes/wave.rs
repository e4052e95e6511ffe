use std::time::Duration;

use glam::{Mat4, Quat, Vec2, Vec3};
use minamo_click_wave::{ClickWave, ClickWaveParams, Model, Simulation, Stencil};
use minamo_core::{Phases, Result, Settings, Target};
use minamo_renderer::{Geometry, Picture};
use minamo_scenery::Scenery;

use crate::{Action, Frame, HeightMap, Inputs, Pane, Pointer, Steering};

/// click-wave on a picture that fills the pane.
pub struct WavePane {
    /// The effect.
    pub wave: ClickWave,
    /// The picture before it is cropped to the pane.
    picture: Picture,
    target: Target,
    inputs: Inputs,
    /// The shape that the picture and the stencils were last cropped to.
    cropped_to: f32,
}

/// Hands a pointer event to the water. `uv` is where it lands there, if it does.
fn feed(water: &mut Simulation, pointer: &Pointer, uv: Option<Vec2>) -> Result<()> {
    pointer.gesture(uv.is_some()).map_or(Ok(()), |gesture| gesture.apply(water, uv.unwrap_or_default(), pointer.time))
}

/// How long the water takes to fall asleep, and a little more.
pub(super) fn memory(params: &ClickWaveParams) -> Duration {
    let to_a_tenth = match params.model {
        Model::Classic => 2.0 * 10_f32.ln() / (params.loss * params.rate),
        // Waves that all but stand still keep their height.
        Model::Dispersive if params.time_scale > 0.0 && params.time_scale < 0.05 => 150.0,
        _ => params.fade,
    };
    Duration::try_from_secs_f32(4.0 * to_a_tenth + 2.0).unwrap_or(Duration::MAX)
}

impl WavePane {
    /// Takes the sky, the obstacles and the mask from `inputs`.
    pub fn new(device: &wgpu::Device, target: &Target, picture: Picture, inputs: &Inputs) -> Result<Self> {
        let mut wave = ClickWave::new(device, target, &picture)?;
        wave.set_sky(inputs.sky.as_ref().map(|sky| &sky.view))?;
        Ok(Self { wave, picture, target: *target, inputs: inputs.clone(), cropped_to: 0.0 })
    }

    fn fit(&mut self, frame: &Frame<'_>, aspect: f32) -> Result<()> {
        self.wave.loop_period = frame.loop_period;
        self.wave.inspect = frame.inspect;
        self.wave.set_picture(self.picture.clone().cover(aspect))?;
        // The pane's shape, not the cropped picture's, which is rounded to whole pixels.
        self.wave.aspect = aspect;
        if std::mem::replace(&mut self.cropped_to, aspect) != aspect {
            let obstacles = self.cropped(&self.inputs.obstacles);
            let mask = self.cropped(&self.inputs.mask);
            self.wave.set_obstacles(obstacles);
            self.wave.set_mask(mask);
        }
        Ok(())
    }

    /// A stencil is stretched over the whole picture, so it loses the same share as the picture does.
    fn cropped(&self, stencil: &Option<Stencil>) -> Option<Stencil> {
        let crop =
            |stencil: &Stencil| stencil.clone().cover(stencil.aspect() * self.cropped_to / self.picture.aspect());
        stencil.as_ref().filter(|_| self.cropped_to > 0.0).map(crop)
    }

    fn take_input(&mut self, frame: &Frame<'_>) -> Result<()> {
        self.fit(frame, frame.canvas.aspect())?;
        frame.pointers.iter().try_for_each(|pointer| feed(&mut self.wave, pointer, Some(pointer.at)))
    }
}

impl Pane for WavePane {
    fn target(&self) -> Target {
        self.target
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.take_input(frame)?;
        self.wave.prepare(frame.queue, frame.encoder, frame.time)?;
        self.wave.draw(&mut frame.canvas.clear(frame.encoder, wgpu::Color::TRANSPARENT));
        Ok(())
    }

    fn skip(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.take_input(frame)?;
        self.wave.advance(frame.queue, frame.encoder, frame.time)
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        self.wave.params = settings.to_params()?;
        Ok(())
    }

    fn set_picture(&mut self, picture: Picture) {
        self.picture = picture;
    }

    fn set_stencils(&mut self, obstacles: Option<Stencil>, mask: Option<Stencil>) {
        self.inputs.obstacles = obstacles;
        self.inputs.mask = mask;
        self.cropped_to = 0.0;
    }

    fn move_stencils(&mut self, obstacles: Option<Stencil>, mask: Option<Stencil>, time: Duration) {
        if let Some(obstacles) = self.cropped(&obstacles) {
            self.wave.move_obstacles(obstacles, time);
        }
        if let Some(mask) = self.cropped(&mask) {
            self.wave.set_mask(Some(mask));
        }
        self.inputs.obstacles = obstacles.or(self.inputs.obstacles.take());
        self.inputs.mask = mask.or(self.inputs.mask.take());
    }

    fn rewind(&mut self) {
        self.cropped_to = 0.0;
        self.wave.reset();
    }

    fn is_calm(&self) -> bool {
        self.wave.is_calm()
    }

    fn memory(&self) -> Duration {
        memory(&self.wave.params)
    }

    fn heights(&self, encoder: &mut wgpu::CommandEncoder, _: [u32; 2]) -> Result<Option<HeightMap>> {
        Ok(Some(HeightMap::Grid(self.wave.read_heights(encoder)?)))
    }
}

/// click-wave on a mesh in a scene.
pub struct MeshWavePane {
    flat: WavePane,
    scenery: Scenery,
    /// Radians a second.
    spin: f64,
    /// Each finger that is down, and where it last was in the picture.
    fingers: Vec<(u64, Vec2)>,
}

impl MeshWavePane {
    /// Lays the picture of `flat`, which was made for the scenery's target, on a mesh that turns by `spin` radians a second.
    pub fn new(mut flat: WavePane, scenery: Scenery, geometry: &Geometry, spin: f64) -> Result<Self> {
        flat.wave.set_mesh(Some(geometry))?;
        Ok(Self { flat, scenery, spin, fingers: vec![] })
    }

    fn pose(&mut self, frame: &Frame<'_>, time: Duration) {
        let turn = Quat::from_rotation_y(Phases::new(time, frame.loop_period).radians(self.spin) + 0.5)
            * Quat::from_rotation_x(-0.3);
        let center = Vec3::Y * self.scenery.orbit.focus_height;
        self.flat.wave.transform = Mat4::from_scale_rotation_translation(Vec3::splat(2.0), turn, center);
        self.flat.wave.camera = self.scenery.camera(frame.canvas.aspect());
    }

    fn take_input(&mut self, frame: &Frame<'_>) -> Result<()> {
        self.flat.fit(frame, 1.0)?;
        for pointer in frame.pointers {
            if frame.steers(pointer) {
                Steering::follow_secondary(&mut self.scenery.orbit, pointer);
            }
            self.pose(frame, pointer.time);
            let uv = self.flat.wave.pick(pointer.at);
            // Crossing to another face jumps across the picture, which must leave no wake.
            let before = self.fingers.extract_if(.., |(finger, _)| *finger == pointer.finger).next();
            let jumped = before.zip(uv).is_some_and(|((_, before), uv)| before.distance(uv) > 0.4);
            self.fingers.extend(uv.filter(|_| pointer.action != Action::Lift).map(|uv| (pointer.finger, uv)));
            let action = if jumped && pointer.action == Action::Move { Action::Press } else { pointer.action };
            feed(&mut self.flat.wave, &Pointer { action, ..*pointer }, uv)?;
        }
        self.pose(frame, frame.time);
        Ok(())
    }
}

impl Pane for MeshWavePane {
    fn scenery(&mut self) -> Option<&mut Scenery> {
        Some(&mut self.scenery)
    }

    fn target(&self) -> Target {
        self.flat.target
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.take_input(frame)?;
        self.flat.wave.prepare(frame.queue, frame.encoder, frame.time)?;
        frame.draw_scenery(&mut self.scenery, None)?;
        self.flat.wave.draw(&mut frame.canvas.resume(frame.encoder));
        Ok(())
    }

    fn skip(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.take_input(frame)?;
        self.flat.wave.advance(frame.queue, frame.encoder, frame.time)
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        self.flat.set_params(settings)
    }

    fn move_stencils(&mut self, obstacles: Option<Stencil>, mask: Option<Stencil>, time: Duration) {
        self.flat.move_stencils(obstacles, mask, time);
    }

    fn rewind(&mut self) {
        self.flat.rewind();
        self.scenery.rewind();
    }

    fn memory(&self) -> Duration {
        self.flat.memory()
    }

    fn heights(&self, encoder: &mut wgpu::CommandEncoder, size: [u32; 2]) -> Result<Option<HeightMap>> {
        self.flat.heights(encoder, size)
    }
}
