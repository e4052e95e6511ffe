//! Water in a renderer of plain wgpu and winit, with HDR, 4x MSAA, reversed Z and physical light.
//!
//! Keys 1 to 4, or the words `noon`, `dusk`, `night` and `dive` after `--`, choose the scene. A click ripples the frame.

mod harbour;
mod plain_window;

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Quat, Vec3, vec3};
use harbour::{Attachments, DEPTH, HDR, Light, Renderer, shapes};
use minamo_touch_ripple::TouchRipple;
use minamo_water::{
    Backdrop, Camera, Falloff, Fog, Green, Hull, Image, Lamp, Pixels, PlanarReflection, Sky, Sun, SunShadow, Target,
    Water, WaterParams,
};
use plain_window::{Host, Program};
use winit::event::{ElementState, WindowEvent};

const SCENES: [&str; 4] = ["noon", "dusk", "night", "dive"];

struct Embed {
    renderer: Renderer,
    attachments: Attachments,
    /// For the planar reflection.
    mirror: Attachments,
    water: Water,
    normal_map: wgpu::TextureView,
    hull: Hull,
    ripple: TouchRipple,
    scene: &'static str,
    pointer: [f32; 2],
}

impl Program for Embed {
    fn new(host: &Host) -> Result<Self> {
        let Host { device, queue, config, .. } = host;
        let scene = SCENES.into_iter().find(|name| std::env::args().any(|word| word == *name)).unwrap_or(SCENES[0]);
        let (sky, light) = weather(host, scene)?;
        let mut renderer = Renderer::new(device, &sky, &[shapes::harbour(), shapes::boat()]);
        renderer.light = light;
        let [attachments, mirror] = attachments(host);

        let normal_map = Image::decode(minamo_assets::NORMAL_MAP)?.upload_normal_map(device, queue, Green::Up)?;
        let water = Water::new(device, &Target::new(HDR).samples(4).reversed_depth(DEPTH), &sky, &normal_map)?;
        // It ends within the boat's planks.
        let hull = Hull::around([-0.2, 0.6].into_iter().flat_map(|y| shapes::boat_outline(y, 0.95)))?;
        let ripple = TouchRipple::new(device, &Target::new(config.format), &attachments.resolved)?;
        Ok(Self { renderer, attachments, mirror, water, normal_map, hull, ripple, scene, pointer: [0.5; 2] })
    }

    fn event(&mut self, host: &Host, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::Resized(_) => {
                [self.attachments, self.mirror] = attachments(host);
                self.ripple.set_picture(&self.attachments.resolved)?;
            }
            WindowEvent::KeyboardInput { event, .. } => {
                if let Some(index) = ["1", "2", "3", "4"].iter().position(|key| event.text.as_deref() == Some(key)) {
                    self.scene = SCENES[index];
                    (self.renderer.sky, self.renderer.light) = weather(host, self.scene)?;
                    self.water.set_textures(&self.renderer.sky, &self.normal_map)?;
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer =
                    [position.x as f32 / host.config.width as f32, position.y as f32 / host.config.height as f32];
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } => {
                self.ripple.touch(self.pointer, host.time)?
            }
            _ => {}
        }
        Ok(())
    }

    fn frame(&mut self, host: &Host, encoder: &mut wgpu::CommandEncoder, screen: &wgpu::TextureView) -> Result<()> {
        let Self { renderer, attachments, mirror, water, .. } = self;
        let height = if self.scene == "dive" { 0.1 + 1.9 * (host.time.as_secs_f32() * 0.4).cos() } else { 2.6 };
        let view = look_at_mat4(vec3(-3.2, height, 6.5), vec3(0.8, height * 0.15, -1.5), Vec3::Y);
        let projection =
            directx::perspective_infinite_reverse(0.9, host.config.width as f32 / host.config.height as f32, 0.1);
        water.camera = Camera::from_columns(&view.to_cols_array(), &projection.to_cols_array());

        let breeze = if self.scene == "night" { 0.4 } else { 1.0 };
        water.params = WaterParams {
            wave_height: 0.14 * breeze,
            wave_length: 4.5,
            normal_strength: 0.2 + 0.3 * breeze,
            normal_size: 1.8,
            clarity: 3.8,
            ..WaterParams::DEFAULT
        };

        // The boat rides on the surface, and its hull keeps the water out of it.
        let under = [[0.0, -1.2], [0.0, 1.2], [-0.6, 0.0], [0.6, 0.0]].map(|at| water.surface_at(at));
        let (up, level) =
            under.iter().fold((Vec3::ZERO, 0.0), |(up, level), at| (up + at.normal, level + at.height / 4.0));
        let pose = Mat4::from_rotation_translation(
            Quat::from_rotation_arc(Vec3::Y, up.normalize()) * Quat::from_rotation_y(0.6),
            Vec3::Y * level,
        );
        (renderer.things, water.hulls) = (vec![(0, Mat4::IDENTITY), (1, pose)], vec![self.hull.at(pose)]);

        // The water takes the renderer's own light.
        renderer.cast_shadows(encoder, Vec3::ZERO);
        let (light, lighting) = (&renderer.light, &mut water.lighting);
        water.sun = Sun { direction: light.sun, color: light.sun_color };
        (lighting.exposure, lighting.sky_brightness) = (light.exposure, light.sky_brightness);
        lighting.shadow = Some(SunShadow::new(&renderer.shadow_map, renderer.cascades));
        lighting.fog = Some(Fog::new(light.fog_color, Falloff::Exponential(light.fog)));
        lighting.lamps = light.lamps.iter().map(|at| Lamp::point(*at, light.lamp_color)).collect();

        // At noon the water mirrors what is on screen. In the other scenes, the renderer draws a reflection for it.
        let camera = water.mirror_camera(&water.camera).camera;
        water.lighting.reflection = (self.scene != "noon").then(|| {
            renderer.draw_solids(&mut mirror.begin(encoder, true), camera.view, camera.projection);
            PlanarReflection { view: mirror.resolved.clone(), camera }
        });

        let mut pass = attachments.begin(encoder, true);
        renderer.draw_solids(&mut pass, view, projection);
        renderer.draw_sky(&mut pass, view, projection);
        drop(pass);

        water.prepare_over(
            &host.queue,
            encoder,
            host.time,
            Backdrop::new(&attachments.resolved).depth(&attachments.depth),
        )?;
        let mut pass = attachments.begin(encoder, false);
        water.draw(&mut pass);
        water.draw_underwater(&mut pass);
        drop(pass);

        // As a post-process, the ripple also carries the HDR frame to the screen.
        self.ripple.prepare(&host.queue, encoder, host.time)?;
        self.ripple.draw(&mut harbour::begin(encoder, Some((screen, None)), None, Some(0.0)));
        Ok(())
    }
}

/// The frame's, and those of a mirror of half its size.
fn attachments(Host { device, config, .. }: &Host) -> [Attachments; 2] {
    [1, 2].map(|part| Attachments::new(device, config.width.div_ceil(part), config.height.div_ceil(part)))
}

/// A scene's sky and light, in lux and candelas.
fn weather(Host { device, queue, .. }: &Host, scene: &str) -> Result<(wgpu::TextureView, Light)> {
    let gradient = |sun: Vec3, [zenith, horizon, glow]: [Vec3; 3]| {
        let color = |i: u32| {
            let (turn, drop) = ((i % 512) as f32 / 512.0 * TAU - PI, (i / 512) as f32 / 256.0 * PI);
            let to = vec3(turn.sin() * drop.sin(), drop.cos(), -turn.cos() * drop.sin());
            (zenith.lerp(horizon, (-5.0 * to.y.abs()).exp()) + glow * (-4.0 * to.distance(sun)).exp())
                .extend(1.0)
                .into()
        };
        Image::new(512, 256, Pixels::Linear((0..512 * 256).map(color).collect()))
    };
    let lit = Light {
        lamps: shapes::lamp_positions().collect(),
        lamp_color: vec3(1.0, 0.62, 0.28) * 150.0 / PI,
        ..Default::default()
    };
    let (image, light) = match scene {
        "dusk" => {
            let sun = Sun::from_lux(vec3(0.66, 0.11, -0.74).normalize(), [1.0, 0.5, 0.2], 150.0);
            let image = gradient(sun.direction, [vec3(0.12, 0.15, 0.3), vec3(0.6, 0.42, 0.38), vec3(1.6, 0.7, 0.2)])?;
            let fog_color = vec3(0.42, 0.3, 0.27);
            (
                image,
                Light {
                    exposure: 1.0 / 50.0,
                    sun: sun.direction,
                    sun_color: sun.color,
                    sky_brightness: 50.0,
                    fog: 0.018,
                    fog_color,
                    ..lit
                },
            )
        }
        "night" => {
            let image = gradient(Vec3::Y, [vec3(0.002, 0.004, 0.014), vec3(0.012, 0.016, 0.035), Vec3::ZERO])?;
            let fog_color = vec3(0.012, 0.016, 0.035);
            (
                image,
                Light { exposure: 0.15, sun: Vec3::ONE.normalize(), sky_brightness: 6.6, fog: 0.002, fog_color, ..lit },
            )
        }
        _ => {
            let sun = Sun::from_lux([0.38, 0.515, -0.768], [1.0, 0.95, 0.86], 100_000.0);
            let (exposure, fog_color) = (1.0 / 25_000.0, vec3(0.68, 0.79, 0.88));
            let light = Light {
                exposure,
                sun: sun.direction,
                sun_color: sun.color,
                sky_brightness: 25_000.0,
                fog: 0.0008,
                fog_color,
                ..Default::default()
            };
            (Image::decode(minamo_assets::SKY)?, light)
        }
    };
    Ok((Sky::from_image(device, queue, &image)?.view, light))
}

fn main() -> Result<()> {
    plain_window::run::<Embed>()
}
