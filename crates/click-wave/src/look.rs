//! From the parameters to the numbers that `draw.wesl` takes.

use glam::{Mat4, Vec2, Vec3, Vec4};
use minamo_core::Phases;
use minamo_renderer::{PictureUniform, gpu_struct};

use crate::Simulation;
use crate::model::WAVELENGTH;

/// Of the wind's ripples, in radians a second.
const WIND_SPEEDS: [f64; 4] = [1.1, 1.7, 2.6, 3.7];

gpu_struct! {
    pub struct Look as "Look" {
        /// From the mesh to clip space.
        pub clip_from_mesh: Mat4,
        /// The picture.
        pub picture: PictureUniform,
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
        water_color: Vec4,
        wind_phases: Vec4,
        sides: Vec2,
        /// Of the picture.
        pub pixels: Vec2,
        top: f32,
        horizon: f32,
        mirror: f32,
        wind: f32,
    }
}

impl Look {
    /// All but the camera and the picture, which each view fills in.
    pub fn new(water: &Simulation, phases: Phases) -> Self {
        let params = &water.params;
        let grid = water.grid();
        let model = water.model();
        // Seen from straight above, water mirrors next to nothing, so the light is always worked out from a slant.
        let (sin, cos) = params.tilt.max(55.0).to_radians().sin_cos();
        let (right, up) = params.light_angle.to_radians().sin_cos();
        Self {
            clip_from_mesh: Mat4::IDENTITY,
            picture: bytemuck::Zeroable::zeroed(),
            view: Vec3::new(0.0, sin, cos),
            highlight: params.highlight,
            halfway: Vec3::new(0.3 * right, -0.3 * up, 1.0).normalize(),
            reflection: params.reflection,
            refraction: model.refraction(water.aspect),
            cells: grid.cells.as_vec2(),
            perspective: grid.perspective,
            wavelength: WAVELENGTH * model.drop_radius(),
            fringe: params.fringe,
            caustics: params.caustics,
            water_color: params.water_color.linear(),
            wind_phases: WIND_SPEEDS.map(|speed| phases.radians(speed)).into(),
            sides: Vec2::new(water.aspect, 1.0) / water.aspect.max(1.0),
            pixels: Vec2::ONE,
            top: grid.top,
            horizon: params.horizon,
            mirror: params.mirror,
            wind: params.wind,
        }
    }
}
