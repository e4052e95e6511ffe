use std::time::Duration;

use glam::{Vec2, Vec3};
use minamo_core::{Result, Settings, Target};
use minamo_grab_ripple::{GrabRipple, MAX_RIPPLES, Model, Ripple};
use minamo_renderer::Picture;
use minamo_renderer::gpu::{Finish, Present};
use minamo_scenery::Scenery;

use crate::{Action, Frame, Pane, Steering};

/// How long the burst from a press lasts.
const LIFETIME: Duration = Duration::from_millis(1600);

/// A shock wave is only its bursts.
pub fn has_lasting_ripple(settings: &Settings) -> bool {
    settings.preset_name() != "shockwave"
}

/// One lasting ripple, and a burst for each press.
struct Bends {
    effect: GrabRipple,
    bursts: Vec<Ripple>,
    lasting: bool,
}

impl Bends {
    fn new(device: &wgpu::Device, target: &Target) -> Result<Self> {
        Ok(Self { effect: GrabRipple::new(device, target)?, bursts: vec![], lasting: true })
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        self.effect.params = settings.to_params()?;
        self.lasting = has_lasting_ripple(settings);
        Ok(())
    }

    fn burst(&mut self, ripple: Ripple, time: Duration) {
        self.bursts.retain(|burst| burst.life.is_some_and(|(start, _)| time < start.saturating_add(LIFETIME)));
        // The classic effect is the one triangle, whatever the pointer does.
        if self.effect.params.model == Model::Smooth && self.bursts.len() < MAX_RIPPLES - 1 {
            self.bursts.push(ripple.burst(time, LIFETIME));
        }
    }

    fn draw(&mut self, frame: &mut Frame<'_>, lasting: Ripple) -> Result<()> {
        self.effect.loop_period = frame.loop_period;
        self.effect.inspect = frame.inspect;
        self.effect.ripples.clear();
        self.effect.ripples.extend(self.bursts.iter().copied().chain(self.lasting.then_some(lasting)));
        self.effect.prepare(frame.queue, frame.encoder, frame.time, frame.canvas.backdrop())?;
        self.effect.draw(&mut frame.canvas.resume(frame.encoder));
        Ok(())
    }
}

/// grab-ripple, flat on a picture that fills the pane.
pub struct BendPane {
    /// The picture before it is cropped to the pane.
    picture: Picture,
    target: Target,
    present: Present,
    bends: Bends,
    /// On a page it rests until it is touched, and a drag leaves bursts. This is where the last one was.
    on_page: Option<Vec2>,
}

impl BendPane {
    /// The canvas must be one that can be grabbed.
    pub fn new(device: &wgpu::Device, target: &Target, picture: Picture) -> Result<Self> {
        Ok(Self {
            picture,
            target: *target,
            present: Present::new(device, target)?,
            bends: Bends::new(device, target)?,
            on_page: None,
        })
    }

    /// Only `classic` and `heat-haze` keep their lasting ripple, and drags leave bursts.
    pub fn on_page(self) -> Self {
        Self { on_page: Some(Vec2::NEG_ONE), ..self }
    }
}

impl Pane for BendPane {
    fn target(&self) -> Target {
        self.target
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.skip(frame)?;
        let picture = self.picture.clone().cover(frame.canvas.aspect());
        self.present.draw(
            frame.queue,
            &mut frame.canvas.clear(frame.encoder, wgpu::Color::TRANSPARENT),
            &picture,
            Finish::default(),
        )?;
        // At 0.2 the triangle's UV is a square frame's.
        let radius = if self.bends.effect.params.model == Model::Classic { 0.2 } else { 0.45 };
        self.bends.draw(frame, Ripple::on_screen([0.5, 0.5], radius))
    }

    fn skip(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        for pointer in frame.pointers {
            let radius = match pointer.action {
                Action::Press => 0.55,
                Action::Move if self.on_page.is_some_and(|last| last.distance(pointer.at) > 0.08) => 0.25,
                _ => continue,
            };
            self.on_page = self.on_page.and(Some(pointer.at));
            self.bends.burst(Ripple::on_screen(pointer.at, radius), pointer.time);
        }
        Ok(())
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        self.bends.set_params(settings)?;
        self.bends.lasting &= self.on_page.is_none()
            || settings.preset_name() != "default"
            || self.bends.effect.params.model == Model::Classic;
        Ok(())
    }

    fn set_picture(&mut self, picture: Picture) {
        self.picture = picture;
    }

    fn rewind(&mut self) {
        self.bends.bursts.clear();
    }

    fn is_calm(&self) -> bool {
        !self.bends.lasting && self.bends.effect.ripples.is_empty()
    }

    fn memory(&self) -> Duration {
        LIFETIME
    }
}

/// grab-ripple, standing in a moving scene.
pub struct SceneBendPane {
    scenery: Scenery,
    steering: Steering,
    bends: Bends,
}

impl SceneBendPane {
    /// The scenery takes its fog from the effect's parameters.
    pub fn new(device: &wgpu::Device, scenery: Scenery) -> Result<Self> {
        Ok(Self { bends: Bends::new(device, &scenery.target())?, scenery, steering: Steering::default() })
    }
}

impl Pane for SceneBendPane {
    fn scenery(&mut self) -> Option<&mut Scenery> {
        Some(&mut self.scenery)
    }

    fn target(&self) -> Target {
        self.scenery.target()
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.skip(frame)?;
        frame.draw_scenery(&mut self.scenery, None)?;
        self.bends.effect.camera = self.scenery.camera(frame.canvas.aspect());
        self.bends.draw(frame, Ripple::in_world(Vec3::Y * self.scenery.orbit.focus_height, Vec3::Z, 1.9))
    }

    fn skip(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        for pointer in frame.pointers {
            if frame.steers(pointer) {
                self.steering.follow(&mut self.scenery.orbit, pointer);
            }
            if pointer.action == Action::Press {
                let ray = self.scenery.camera(frame.canvas.aspect()).ray(pointer.at);
                let floor = ray.hit_plane(Vec3::Y * 0.8, Vec3::Y).map_or(f32::MAX, |hit| hit.distance(ray.origin));
                let reach = floor.min(self.scenery.orbit.distance * 0.7);
                self.bends.burst(Ripple::facing(ray.origin + ray.direction * reach, reach * 0.36), pointer.time);
            }
        }
        Ok(())
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        self.bends.set_params(settings)?;
        self.scenery.extra_fog = self.bends.effect.params.fog;
        Ok(())
    }

    fn rewind(&mut self) {
        self.bends.bursts.clear();
        self.scenery.rewind();
        self.steering = Steering::default();
    }

    fn is_hdr(&self) -> bool {
        true
    }

    fn memory(&self) -> Duration {
        LIFETIME
    }
}
