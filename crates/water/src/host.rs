//! The host's shadows, lamps and hulls, as one view's shaders take them.

use bytemuck::Zeroable;
use glam::{Mat4, UVec4, Vec3, Vec4, Vec4Swizzles};
use minamo_renderer::gpu_struct;

use crate::lighting::{MAX_CASCADES, MAX_LAMPS};
use crate::{Hull, Lamp, Lighting};

/// Of the hulls in view, the nearest are taken until either limit is reached.
const MAX_HULLS: usize = 16;
const MAX_PLANES: usize = 256;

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
    pub struct HostUniform as "Host" {
        shadow_from_world: [Mat4; MAX_CASCADES],
        lamps: [LampUniform; MAX_LAMPS],
        hull_bounds: [Vec4; MAX_HULLS],
        hull_faces: [UVec4; MAX_HULLS],
        planes: [Vec4; MAX_PLANES],
        cascade_count: u32,
        lamp_count: u32,
        hull_count: u32,
        first_layer: u32,
    }
}

impl HostUniform {
    pub fn new(lighting: &Lighting, hulls: &[Hull], eye: Vec3, clip_from_world: &Mat4) -> Self {
        let mut host = Self::zeroed();
        if let Some(shadow) = &lighting.shadow {
            host.shadow_from_world[..shadow.cascades.len()].copy_from_slice(&shadow.cascades);
            (host.cascade_count, host.first_layer) = (shadow.cascades.len() as u32, shadow.first_layer);
        }

        let mut lamps: Vec<&Lamp> = lighting.lamps.iter().collect();
        let weight = |lamp: &Lamp| lamp.color.max_element() / (lamp.position.distance_squared(eye) + 1.0);
        if lamps.len() > MAX_LAMPS {
            lamps.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        }
        for (uniform, lamp) in host.lamps.iter_mut().zip(lamps) {
            let Lamp { position, radius, color, range, .. } = *lamp;
            *uniform = LampUniform {
                position,
                radius,
                color: color * lighting.exposure,
                range: range.max(1e-3),
                cone: lamp.cone_terms(),
            };
            host.lamp_count += 1;
        }

        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        let is_in_view = |sphere: Vec4| {
            [w + x, w - x, w + y, w - y]
                .iter()
                .all(|side| side.dot(sphere.with_w(1.0)) > -sphere.w * side.xyz().length())
        };
        let mut hulls: Vec<_> =
            hulls.iter().map(|hull| (hull.world_bounds(), hull)).filter(|(bounds, _)| is_in_view(*bounds)).collect();
        hulls.sort_by(|(a, _), (b, _)| (a.xyz().distance(eye) - a.w).total_cmp(&(b.xyz().distance(eye) - b.w)));
        let mut first = 0;
        for (index, (bounds, hull)) in hulls.into_iter().take(MAX_HULLS).enumerate() {
            let end = first + hull.world_planes().len();
            let Some(planes) = host.planes.get_mut(first..end) else { break };
            planes.iter_mut().zip(hull.world_planes()).for_each(|(slot, plane)| *slot = plane);
            (host.hull_bounds[index], host.hull_faces[index]) = (bounds, UVec4::new(first as u32, end as u32, 0, 0));
            (host.hull_count, first) = (index as u32 + 1, end);
        }
        host
    }
}
