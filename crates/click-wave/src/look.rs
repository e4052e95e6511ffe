//! From the parameters to the numbers that `draw.wgsl` takes.

use glam::{Mat4, Vec2, Vec3};
use minamo_renderer::{PictureUniform, gpu_struct};

use crate::grid::Grid;
use crate::sources::WAVELENGTH;
use crate::{ClickWaveParams, Model};

gpu_struct! {
    pub struct Look as "Look" {
        clip_from_mesh: Mat4,
        picture: PictureUniform,
        view: Vec3,
        highlight: f32,
        halfway: Vec3,
        reflection: f32,
        refraction: Vec2,
        cells: Vec2,
        perspective: f32,
        wavelength: f32,
        fringe: f32,
        caustics: f32,
    }
}

impl Look {
    pub fn new(
        params: &ClickWaveParams,
        grid: &Grid,
        aspect: f32,
        picture: PictureUniform,
        clip_from_mesh: Mat4,
    ) -> Self {
        // Seen from straight above, water mirrors next to nothing, so the light is always worked out from a slant.
        let (sin, cos) = params.tilt.max(55.0).to_radians().sin_cos();
        let (right, up) = params.light_angle.to_radians().sin_cos();
        let refraction = match params.model {
            Model::Classic => Vec2::splat(-params.strength / grid.cells_a_unit()),
            // As strong as the classic model on 256 cells, and towards a crest, as a lens bends.
            Model::Smooth => params.strength / 2.56 * aspect.max(1.0) / Vec2::new(aspect, 1.0),
        };
        Self {
            clip_from_mesh,
            picture,
            view: Vec3::new(0.0, sin, cos),
            highlight: params.highlight,
            halfway: Vec3::new(0.3 * right, -0.3 * up, 1.0).normalize(),
            reflection: params.reflection,
            refraction,
            cells: grid.cells.as_vec2(),
            perspective: grid.perspective,
            wavelength: WAVELENGTH * grid.drop_radius(params),
            fringe: params.fringe,
            caustics: params.caustics,
        }
    }
}
