//! Any of the four effects, behind one type.

use glam::Vec3;
use minamo_click_wave::{ClickWave, Geometry};
use minamo_core::{Camera, Result, Target};
use minamo_grab_ripple::{GrabRipple, Ripple};
use minamo_renderer::{Backdrop, Picture};
use minamo_testkit::{Rig, secs};
use minamo_touch_ripple::{Sprite, TouchRipple};
use minamo_water::Water;
use wgpu::CommandEncoder;

pub enum Guest {
    Wave(Box<ClickWave>),
    Touch(Box<TouchRipple>),
    Grab(Box<GrabRipple>),
    Water(Box<Water>),
}

impl Guest {
    /// Effect `kind` of four, disturbed by `amount`. With a camera it stands in the world.
    pub fn new(
        rig: &Rig,
        kind: usize,
        target: &Target,
        picture: Picture,
        camera: Option<Camera>,
        amount: f32,
    ) -> Result<Self> {
        Ok(match kind {
            0 => {
                let mut wave = ClickWave::new(&rig.device, target, picture)?;
                (wave.params.resolution, wave.params.drop_size, wave.camera) = (96, 0.1, camera.unwrap_or(wave.camera));
                wave.set_mesh(camera.map(|_| Geometry::quad()).as_ref())?;
                wave.drop_scaled([0.5, 0.5], secs(0.0), 1.0, amount)?;
                Self::Wave(wave.into())
            }
            1 => {
                let mut ripple = TouchRipple::new(&rig.device, target, picture)?;
                (ripple.sprite, ripple.camera) = (camera.map(|_| Sprite::default()), camera.unwrap_or(ripple.camera));
                ripple.touch_scaled([0.5, 0.5], secs(0.0), amount)?;
                Self::Touch(ripple.into())
            }
            2 => {
                let mut ripple = GrabRipple::new(&rig.device, target)?;
                (ripple.camera, ripple.params.power, ripple.params.period) =
                    (camera.unwrap_or(ripple.camera), 70.0, 6.0);
                ripple.ripples.push(
                    camera
                        .map_or(Ripple::on_screen([0.8, 0.5], 0.6), |_| Ripple::facing(Vec3::ZERO, 0.8))
                        .strength(amount),
                );
                Self::Grab(ripple.into())
            }
            _ => {
                let mut water = Water::new(&rig.device, target, &rig.direction_sky().view, &rig.bumpy_normals())?;
                (water.params.endless, water.params.size, water.params.depth, water.params.glitter) =
                    (false, 3.0, 1.0, 0.0);
                (water.params.normal_strength, water.camera) = (amount, camera.unwrap_or(water.camera));
                Self::Water(water.into())
            }
        })
    }

    pub fn prepare(
        &mut self,
        rig: &Rig,
        encoder: &mut CommandEncoder,
        backdrop: Backdrop<'_>,
        seconds: f64,
    ) -> Result<()> {
        let (queue, time) = (&rig.queue, secs(seconds));
        match self {
            Self::Wave(wave) => wave.prepare(queue, encoder, time),
            Self::Touch(ripple) => ripple.prepare(queue, encoder, time),
            Self::Grab(ripple) => ripple.prepare(queue, encoder, time, backdrop),
            Self::Water(water) => water.prepare(queue, encoder, time),
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        match self {
            Self::Wave(wave) => wave.draw(pass),
            Self::Touch(ripple) => ripple.draw(pass),
            Self::Grab(ripple) => ripple.draw(pass),
            Self::Water(water) => water.draw(pass),
        }
    }
}
