//! The host's fog, shadows and lamps, as one view's shaders take them.

use std::f32::consts::FRAC_PI_2;

use bytemuck::Zeroable;
use glam::{Mat4, Vec3, Vec4};
use minamo_renderer::gpu_struct;

use super::lighting::{Lamp, Lighting, MAX_CASCADES, MAX_LAMPS};
use crate::viewpoint::Viewpoint;

gpu_struct! {
    pub struct LampUniform as "Lamp" {
        position: Vec3,
        radius: f32,
        color: Vec3,
        range: f32,
        cone: Vec4,
    }
}

gpu_struct! {
    pub struct LightsUniform as "Lights" {
        unread: Vec4,
        sky_from_world: [Vec4; 3],
        fog_terms: Vec4,
        fog_color: Vec3,
        sky_gain: f32,
        sky_level: f32,
        cascade_count: u32,
        first_layer: u32,
        lamp_count: u32,
        shadow_from_world: [Mat4; MAX_CASCADES],
        lamps: [LampUniform; MAX_LAMPS],
    }
}

impl LightsUniform {
    pub fn new(lighting: &Lighting, sky: &wgpu::TextureView, viewpoint: &Viewpoint) -> Self {
        let mut lights = Self {
            sky_from_world: lighting.sky_columns(),
            fog_terms: lighting.fog.map_or(Vec4::X, |fog| fog.terms()),
            fog_color: lighting.fog.map_or(Vec3::ZERO, |fog| fog.color),
            sky_gain: lighting.sky_gain(),
            // A face spans π / 2 radians.
            sky_level: (sky.texture().width() as f32 / FRAC_PI_2).log2(),
            ..Self::zeroed()
        };
        if let Some(shadow) = &lighting.shadow {
            for (matrix, cascade) in lights.shadow_from_world.iter_mut().zip(&shadow.cascades) {
                *matrix = viewpoint.taking_relative(cascade);
            }
            lights.cascade_count = shadow.cascades.len() as u32;
            lights.first_layer = shadow.first_layer;
        }

        let mut lamps: Vec<&Lamp> = lighting.lamps.iter().collect();
        if lamps.len() > MAX_LAMPS {
            let eye = viewpoint.camera.eye() + viewpoint.origin;
            let weight = |lamp: &Lamp| lamp.color.max_element() / (lamp.position.distance_squared(eye) + 1.0);
            lamps.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        }
        for (uniform, lamp) in lights.lamps.iter_mut().zip(lamps) {
            *uniform = LampUniform {
                position: lamp.position - viewpoint.origin,
                radius: lamp.radius,
                color: lamp.color * lighting.exposure,
                range: lamp.range.max(1e-3),
                cone: lamp.cone_terms(),
            };
            lights.lamp_count += 1;
        }
        lights
    }
}
