use std::time::Duration;

use glam::{Vec2, Vec3};
use minamo_core::{Camera, Color, Phases, Result, Settings, Target};
use minamo_renderer::Picture;
use minamo_touch_ripple::{Sprite, TouchRipple};

use crate::{Action, Frame, Pane};

/// A drag starts a new ring each time it has moved this far across the pane.
const DRAG_SPACING: f32 = 0.09;

/// touch-ripple, on a picture that fills the pane or on a swaying sprite.
pub struct TouchPane {
    /// The effect.
    pub ripple: TouchRipple,
    /// The picture before it is cropped to the pane.
    picture: Picture,
    target: Target,
    is_sprite: bool,
    /// Each finger that is down, and where it last started a ring.
    fingers: Vec<(u64, Vec2)>,
}

impl TouchPane {
    /// The picture fills the pane.
    pub fn flat(device: &wgpu::Device, target: &Target, picture: Picture) -> Result<Self> {
        Ok(Self {
            ripple: TouchRipple::new(device, target, &picture)?,
            picture,
            target: *target,
            is_sprite: false,
            fingers: vec![],
        })
    }

    /// The picture hangs from a point near its top left corner.
    pub fn as_sprite(device: &wgpu::Device, target: &Target, picture: Picture) -> Result<Self> {
        Ok(Self { is_sprite: true, ..Self::flat(device, target, picture)? })
    }

    fn pose(&mut self, frame: &Frame<'_>, time: Duration) {
        if self.is_sprite {
            let sway = Phases::new(time, frame.loop_period).circling(0.8).y;
            let position = Vec3::new(-0.25, 0.2, 0.0);
            let anchor = Vec2::new(0.3, 0.25);
            self.ripple.sprite =
                Some(Sprite { position, rotation: 0.06 + 0.025 * sway, scale: Vec2::splat(0.88), anchor });
            self.ripple.camera = Camera::flat((1.36 / frame.canvas.aspect()).max(1.05), frame.canvas.aspect());
        }
    }
}

impl Pane for TouchPane {
    fn target(&self) -> Target {
        self.target
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.skip(frame)?;
        let paper = if self.is_sprite { Color::hex(0x14263c).linear().as_dvec4() } else { glam::DVec4::ZERO };
        self.ripple.draw(
            &mut frame.canvas.clear(frame.encoder, wgpu::Color { r: paper.x, g: paper.y, b: paper.z, a: paper.w }),
        );
        Ok(())
    }

    fn skip(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        if !self.is_sprite {
            self.ripple.set_picture(self.picture.clone().cover(frame.canvas.aspect()))?;
        }
        for pointer in frame.pointers {
            let last_ring = self.fingers.iter().find(|(finger, _)| *finger == pointer.finger).map(|(_, at)| *at);
            let strength = match pointer.action {
                Action::Press => 1.0,
                Action::Move if last_ring.is_none_or(|at| at.distance(pointer.at) > DRAG_SPACING) => 0.45,
                Action::Lift => 0.0,
                _ => continue,
            };
            self.fingers.retain(|(finger, _)| *finger != pointer.finger);
            if strength > 0.0 {
                self.fingers.push((pointer.finger, pointer.at));
                self.pose(frame, pointer.time);
                self.ripple
                    .pick(pointer.at)
                    .map_or(Ok(()), |uv| self.ripple.touch_scaled(uv, pointer.time, strength))?;
            }
        }
        self.pose(frame, frame.time);
        self.ripple.inspect = frame.inspect;
        self.ripple.prepare(frame.queue, frame.encoder, frame.time)
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        self.ripple.params = settings.to_params()?;
        Ok(())
    }

    fn set_picture(&mut self, picture: Picture) {
        self.picture = picture;
    }

    fn rewind(&mut self) {
        self.ripple.reset();
        self.fingers.clear();
    }

    fn is_calm(&self) -> bool {
        self.ripple.is_calm() && !self.is_sprite
    }

    fn memory(&self) -> Duration {
        Duration::from_secs_f32(self.ripple.params.duration)
    }
}
