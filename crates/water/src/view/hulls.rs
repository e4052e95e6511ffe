//! The hulls that one view's shaders keep dry.

use bytemuck::Zeroable;
use glam::{UVec4, Vec4, Vec4Swizzles};
use minamo_renderer::gpu_struct;
use minamo_shaders::water::bindings::{MAX_HULLS, MAX_PLANES};

use crate::Hull;
use crate::math::sides_of_view;
use crate::viewpoint::Viewpoint;

gpu_struct! {
    pub struct HullsUniform as "Hulls" {
        bounds: [Vec4; MAX_HULLS as usize],
        faces: [UVec4; MAX_HULLS as usize],
        planes: [Vec4; MAX_PLANES as usize],
    }
}

impl HullsUniform {
    /// Of those in view, the nearest are taken until there is no more room.
    pub fn new(hulls: &[Hull], viewpoint: &Viewpoint) -> Self {
        let sides = sides_of_view(&viewpoint.camera.view_projection());
        let is_in_view =
            |sphere: Vec4| sides.iter().all(|side| side.dot(sphere.with_w(1.0)) > -sphere.w * side.xyz().length());
        let placed = hulls.iter().map(|hull| hull.at(viewpoint.giving_relative(&hull.transform)));
        let mut hulls: Vec<_> =
            placed.map(|hull| (hull.world_bounds(), hull)).filter(|(bounds, _)| is_in_view(*bounds)).collect();
        let eye = viewpoint.camera.eye();
        let gap = |sphere: &Vec4| sphere.xyz().distance(eye) - sphere.w;
        hulls.sort_by(|(a, _), (b, _)| gap(a).total_cmp(&gap(b)));

        let mut uniform = Self::zeroed();
        let mut first = 0;
        for (index, (bounds, hull)) in hulls.into_iter().take(MAX_HULLS as usize).enumerate() {
            let end = first + hull.world_planes().len();
            let Some(planes) = uniform.planes.get_mut(first..end) else { break };
            planes.iter_mut().zip(hull.world_planes()).for_each(|(slot, plane)| *slot = plane);
            uniform.bounds[index] = bounds;
            uniform.faces[index] = UVec4::new(first as u32, end as u32, 0, 0);
            first = end;
        }
        uniform
    }

    pub fn count(&self) -> u32 {
        self.faces.iter().take_while(|faces| faces.y > 0).count() as u32
    }
}
