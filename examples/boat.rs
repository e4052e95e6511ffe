//! Steer a boat over the open sea with the arrow keys, among crates that rock in its wake. V looks from above.

mod harbour;
mod plain_window;

use std::time::Duration;

use anyhow::Result;
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use harbour::{Attachments, DEPTH, HDR, Light, Renderer, shapes};
use minamo_click_wave::{Body, ClickWaveParams, Simulation};
use minamo_touch_ripple::TouchRipple;
use minamo_water::{
    Backdrop, Buoyancy, Camera, Green, Hull, Image, Motion, Patch, Push, Sky, SunShadow, Target, Water, WaterParams,
};
use plain_window::{Host, Program};
use winit::event::WindowEvent;
use winit::keyboard::{KeyCode, PhysicalKey};

const STEP: Duration = Duration::from_millis(10);

/// A rigid body. Yours would be your physics engine's.
struct Floater {
    motion: Motion,
    buoyancy: Buoyancy,
    mass: f32,
    /// The square of its radius of gyration.
    spread: f32,
}

impl Floater {
    fn step(&mut self, Push { force, torque, .. }: Push) {
        let (motion, seconds) = (&mut self.motion, STEP.as_secs_f32());
        motion.velocity += (force / self.mass - Vec3::Y * 9.81) * seconds;
        motion.angular_velocity += torque / (self.mass * self.spread) * seconds;
        motion.position += motion.velocity * seconds;
        motion.rotation = (Quat::from_scaled_axis(motion.angular_velocity * seconds) * motion.rotation).normalize();
    }

    fn pose(&self) -> Mat4 {
        Mat4::from_rotation_translation(self.motion.rotation, self.motion.position)
    }
}

struct Boat {
    renderer: Renderer,
    attachments: Attachments,
    /// It only carries the frame to the screen.
    present: TouchRipple,
    water: Water,
    wake: Simulation,
    hull: Hull,
    boat: Floater,
    crates: Vec<Floater>,
    /// The rudder and the throttle.
    helm: Vec2,
    from_above: bool,
    time: Duration,
}

impl Program for Boat {
    fn new(Host { device, queue, config, .. }: &Host) -> Result<Self> {
        let sky = Sky::from_image(device, queue, &Image::decode(minamo_assets::SKY)?)?;
        let normal_map = Image::decode(minamo_assets::NORMAL_MAP)?.upload_normal_map(device, queue, Green::Up)?;
        let mut water = Water::new(device, &Target::new(HDR).samples(4).reversed_depth(DEPTH), &sky.view, &normal_map)?;
        (water.params, water.sun) = (WaterParams { swell_height: 0.5, ..WaterParams::from_wind(4.0, 8000.0) }, sky.sun);

        let mut renderer = Renderer::new(device, &sky.view, &[shapes::boat(), shapes::wooden_crate()]);
        renderer.light = Light {
            exposure: 1.0,
            sun: sky.sun.direction,
            sun_color: sky.sun.color,
            sky_brightness: 1.0,
            ..Default::default()
        };
        let attachments = Attachments::new(device, config.width, config.height);
        let keel = Buoyancy { drag: vec3(3.0, 4.0, 0.5), ..Buoyancy::cuboid([1.5, 0.8, 3.6]) };
        let wooden_crate = |i: i32| {
            let position =
                vec3((i * 7 % 5) as f32 * 1.3 + 2.5, 0.0, -3.5 * i as f32) * vec3((i % 2 * 2 - 1) as f32, 1.0, 1.0);
            let motion = Motion { position, rotation: Quat::from_rotation_y(i as f32), ..Default::default() };
            Floater { motion, buoyancy: Buoyancy::cuboid([0.9, 0.6, 0.9]), mass: 190.0, spread: 0.12 }
        };
        Ok(Self {
            present: TouchRipple::new(device, &Target::new(config.format), &attachments.resolved)?,
            wake: Simulation::new(device, 1.0, ClickWaveParams::WAKE)?,
            hull: Hull::around([-0.2, 0.6].into_iter().flat_map(|y| shapes::boat_outline(y, 0.95)))?,
            boat: Floater { motion: Motion::default(), buoyancy: keel, mass: 1700.0, spread: 0.7 },
            crates: (0..20).map(wooden_crate).collect(),
            helm: Vec2::new(0.0, 1.0),
            from_above: std::env::args().any(|word| word == "above"),
            time: Duration::ZERO,
            renderer,
            attachments,
            water,
        })
    }

    fn event(&mut self, Host { device, config, .. }: &Host, event: &WindowEvent) -> Result<()> {
        if let WindowEvent::Resized(_) = event {
            self.attachments = Attachments::new(device, config.width, config.height);
            self.present.set_picture(&self.attachments.resolved)?;
        }
        let WindowEvent::KeyboardInput { event, .. } = event else { return Ok(()) };
        let (PhysicalKey::Code(key), down) = (event.physical_key, f32::from(event.state.is_pressed())) else {
            return Ok(());
        };
        match key {
            KeyCode::ArrowLeft => self.helm.x = down,
            KeyCode::ArrowRight => self.helm.x = -down,
            KeyCode::ArrowUp => self.helm.y = (self.helm.y + 0.25 * down).min(1.5),
            KeyCode::ArrowDown => self.helm.y = (self.helm.y - 0.25 * down).max(0.0),
            KeyCode::KeyV => self.from_above ^= down > 0.0,
            _ => {}
        }
        Ok(())
    }

    fn frame(&mut self, host: &Host, encoder: &mut wgpu::CommandEncoder, screen: &wgpu::TextureView) -> Result<()> {
        let Self { renderer, attachments, water, wake, boat, .. } = self;
        while self.time + STEP <= host.time {
            self.time += STEP;
            // The boat floats on the sea alone, or it would chase its own wake. The crates feel both.
            let mut push = boat.buoyancy.push(&boat.motion, |at| water.waves().surface_at(at));
            let ahead = (boat.motion.rotation * Vec3::NEG_Z).with_y(0.0).normalize();
            (push.force, push.torque) =
                (push.force + ahead * 3000.0 * self.helm.y, push.torque + Vec3::Y * 2200.0 * self.helm.x);
            boat.step(push);
            for floater in &mut self.crates {
                floater.step(floater.buoyancy.push(&floater.motion, |at| water.surface_at(at)));
                // Those that are left far behind come round again.
                floater.motion.position -= ((floater.motion.position - boat.motion.position) / 120.0).round() * 120.0;
            }

            let Motion { position, velocity, .. } = boat.motion;
            let body = Body {
                position: position.xz(),
                heading: ahead.xz(),
                length: 3.8,
                beam: 1.5,
                draught: 0.4,
                velocity: velocity.with_y(0.0),
            };
            wake.move_body(0, body, self.time)?;
            wake.set_center(position.xz() - ahead.xz() * 20.0, self.time)?;
        }
        wake.prepare(&host.queue, encoder, self.time)?;
        water.disturbance = Some(Patch::new(wake.field(), wake.center(), wake.extent()).foam(wake.foam()));

        let (at, astern) = (boat.motion.position.with_y(0.0), (boat.motion.rotation * Vec3::Z).with_y(0.0));
        let (eye, seen) = if self.from_above {
            (astern * 32.0 + Vec3::Y * 21.0, astern * 11.0)
        } else {
            (astern * 15.0 + Vec3::Y * 5.5, astern * 2.0)
        };
        let view = look_at_mat4(at + eye, at + seen, Vec3::Y);
        let projection =
            directx::perspective_infinite_reverse(0.9, host.config.width as f32 / host.config.height as f32, 0.1);
        renderer.things =
            [(0, boat.pose())].into_iter().chain(self.crates.iter().map(|floater| (1, floater.pose()))).collect();
        renderer.cast_shadows(encoder, at);
        (water.camera, water.hulls) = (Camera { view, projection }, vec![self.hull.at(boat.pose())]);
        water.lighting.shadow = Some(SunShadow::new(&renderer.shadow_map, renderer.cascades));

        let mut pass = attachments.begin(encoder, true);
        renderer.draw_solids(&mut pass, view, projection);
        renderer.draw_sky(&mut pass, view, projection);
        drop(pass);
        water.prepare_over(
            &host.queue,
            encoder,
            self.time,
            Backdrop::new(&attachments.resolved).depth(&attachments.depth),
        )?;
        water.draw(&mut attachments.begin(encoder, false));
        self.present.prepare(&host.queue, encoder, self.time)?;
        self.present.draw(&mut harbour::begin(encoder, Some((screen, None)), None, Some(0.0)));
        Ok(())
    }
}

fn main() -> Result<()> {
    plain_window::run::<Boat>()
}
