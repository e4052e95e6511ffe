//! Steer a boat over the open sea with the arrow keys, among crates that rock in its wake. Hold V to look from above.

mod harbour;
mod plain_window;

use std::time::Duration;

use anyhow::Result;
use glam::{Vec3, vec3};
use harbour::{Attachments, DEPTH, HDR, Light, Renderer, shapes};
use minamo_touch_ripple::TouchRipple;
use minamo_world::*;
use plain_window::{Host, Program};
use winit::keyboard::KeyCode;

const STEP: Duration = Duration::from_millis(10);

struct Boat {
    renderer: Renderer,
    attachments: Attachments,
    /// It only carries the frame to the screen.
    present: TouchRipple,
    world: WaterWorld,
    /// The boat, and then the crates.
    things: Vec<Floater>,
    time: Duration,
}

impl Program for Boat {
    fn new(Host { device, queue, config, .. }: &Host) -> Result<Self> {
        let sky = Sky::from_image(device, queue, &Image::decode(minamo_assets::SKY)?)?;
        let normal_map = Image::decode(minamo_assets::NORMAL_MAP)?.upload_normal_map(device, queue, Green::Up)?;
        let target = Target::new(HDR).samples(4).reversed_depth(DEPTH);
        let mut world = WaterWorld::new(Water::new(device, &target, &sky.view, &normal_map)?);
        world.params = WaterParams { swell_height: 0.5, ..WaterParams::from_wind(4.0, 8000.0) };
        world.hulls = vec![Hull::around([-0.2, 0.6].into_iter().flat_map(|y| shapes::boat_outline(y, 0.95)))?];

        let place = |i: i32| vec3(((i * 7 % 5) as f32 * 1.3 + 2.5) * (i % 2 * 2 - 1) as f32, 0.0, -3.5 * i as f32);
        let crates = (0..20).map(|i| Floater { density: 0.4, ..Floater::cuboid([0.9, 0.6, 0.9], place(i)) });
        let things = [Floater::boat([1.5, 0.8, 3.6], Vec3::ZERO, 0.0)].into_iter().chain(crates).collect();

        let mut renderer = Renderer::new(device, &sky.view, &[shapes::boat(), shapes::wooden_crate()]);
        renderer.light = Light::day(sky.sun.direction, sky.sun.color);
        let attachments = Attachments::new(device, config.width, config.height);
        let present = TouchRipple::new(device, &Target::new(config.format), &attachments.resolved)?;
        Ok(Self { renderer, attachments, present, world, things, time: Duration::ZERO })
    }

    fn frame(&mut self, host: &Host, encoder: &mut wgpu::CommandEncoder, screen: &wgpu::TextureView) -> Result<()> {
        let Self { renderer, attachments, present, world, things, time } = self;
        let [boat, crates @ ..] = &mut things[..] else { unreachable!() };
        boat.steering.y = 1.8 * host.axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
        boat.thrust.z = -1.8 - 1.2 * host.axis(KeyCode::ArrowUp, KeyCode::ArrowDown);
        world.update_waves(host.time)?;
        while *time + STEP <= host.time {
            *time += STEP;
            // The boat floats on the waves alone, or it would chase its own wake. The crates feel both.
            boat.advance(STEP.as_secs_f32(), |point| world.waves().water_at(point));
            world.move_body(0, boat.body(), *time)?;
            for thing in &mut *crates {
                thing.advance(STEP.as_secs_f32(), |point| world.surface_at(point));
                // Those that are left far behind come round again.
                thing.motion.position -= ((thing.motion.position - boat.motion.position) / 120.0).round() * 120.0;
            }
        }

        let at = boat.motion.position.with_y(0.0);
        let astern = (boat.motion.rotation * Vec3::Z).with_y(0.0);
        let [back, up, ahead] = if host.keys.contains(&KeyCode::KeyV) { [32.0, 21.0, 11.0] } else { [15.0, 5.5, 2.0] };
        let camera = Camera::perspective(at + astern * back + Vec3::Y * up, at + astern * ahead, 52.0, host.aspect());
        world.camera = camera.reverse_z();
        world.hulls[0].transform = boat.pose();
        renderer.things = things.iter().enumerate().map(|(index, thing)| (index.min(1), thing.pose())).collect();
        renderer.cast_shadows(encoder, at);
        world.lighting.shadow = Some(SunShadow::new(&renderer.shadow_map, renderer.cascades));

        attachments.fit(&host.device, screen);
        renderer.draw(&mut attachments.begin(encoder, true), world.camera.view, world.camera.projection);
        let backdrop = Backdrop::new(&attachments.resolved).depth(&attachments.depth);
        world.prepare_over(&host.queue, encoder, host.time, backdrop)?;
        world.draw(&mut attachments.begin(encoder, false));
        present.set_picture(&attachments.resolved)?;
        present.prepare(&host.queue, encoder, host.time)?;
        present.draw(&mut harbour::begin(encoder, Some((screen, None)), None, Some(0.0)));
        Ok(())
    }
}

fn main() -> Result<()> {
    plain_window::run::<Boat>()
}
