//! From the parameters to the numbers that the shaders take.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use bytemuck::Zeroable;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use minamo_core::{Phases, Viewport};
use minamo_renderer::{Picture, PictureUniform, gpu_struct};

use crate::surface::{Moment, Shape, Surface};
use crate::waves::WaveBlock;
use crate::{Model, Patch, WaterParams, WaterView, horizon_mesh, mirror};

/// In radians a second. A sparkle lasts about a tenth of a second.
const TWINKLE_RATE: f64 = 2.2;

gpu_struct! {
    pub struct WaterUniform as "Water" {
        world_from_mesh: Mat4,
        clip_from_world: Mat4,
        world_from_clip: Mat4,
        pixel_from_world: Mat4,
        world_from_pixel: Mat4,
        mirror_from_world: Mat4,
        sky_from_world: [Vec4; 3],
        blocks: horizon_mesh::Blocks,
        scroll: [Vec4; 2],
        disturbance_area: Vec4,
        flow_area: Vec4,
        fog_terms: Vec4,
        picture: PictureUniform,
        eye: Vec4,
        grabbed: Vec4,
        specular_color: Vec3,
        specular_power: f32,
        shallow: Vec3,
        murkiness: f32,
        absorption: Vec3,
        sky_level: f32,
        deep: Vec3,
        depth: f32,
        fog_color: Vec3,
        sky_gain: f32,
        current: Vec2,
        flowed: Vec2,
        focus: Vec2,
        phase_blend: f32,
        finest_cell: f32,
        wave_height: f32,
        twinkle: f32,
        normal_tiles: f32,
        normal_strength: f32,
        disturbance_height: f32,
        disturbance_slope: f32,
        reflection: f32,
        rim: f32,
        refraction: f32,
        per_shore: f32,
        foam: f32,
        caustics: f32,
        near: f32,
        handedness: f32,
        mirror_side: f32,
        mirror_trust: f32,
        level: f32,
        /// The view fills it in.
        pub is_sunk: u32,
        block_cells: f32,
        per_surf: f32,
        per_crest: f32,
        steepest: f32,
        glitter: f32,
        roughness: f32,
        tile_level: f32,
        map_level: f32,
        phase_weights: Vec2,
        waves: WaveBlock,
    }
}

impl WaterUniform {
    pub fn new(surface: &Surface, water: &Moment, view: &WaterView, shape: Shape, picture: Option<&Picture>) -> Self {
        let (params, camera, waves) = (&water.params, &view.camera, &surface.waves);
        let (clip_from_world, level, lighting) = (camera.view_projection(), waves.level(), &view.lighting);
        let middle = camera.ray([0.5, 0.5]);
        let (eye, focus) = match camera.is_orthographic() {
            true => {
                ((-middle.direction).extend(0.0), middle.hit_plane(Vec3::Y * level, Vec3::Y).unwrap_or(middle.origin))
            }
            false => (camera.eye().extend(1.0), camera.eye()),
        };
        let (mirror_from_world, mirror_side) = match &lighting.reflection {
            Some(planar) => (planar.camera.view_projection(), -mirror::side_of(&planar.camera, level)),
            None => (clip_from_world * mirror::reflection_in(level), mirror::side_of(camera, level)),
        };
        let above_waves = ((eye.y - level).abs() / (0.6 * params.height() + 0.01)).min(1.0).max(1.0 - eye.w);
        let area = |patch: &Option<Patch>| patch.as_ref().map_or(Vec4::ZERO, Patch::uv_from_world);
        let shallow = params.shallow_color.linear().truncate();
        let drift = Drift::new(params, water.time, water.loop_period);
        let normal_tiles = if params.model == Model::Classic { params.size } else { 1.0 } / params.normal_size;
        let world_from_clip = camera.view.inverse() * camera.projection.inverse();
        let Viewport { x, y, width, height } = picture.map_or(Viewport::new(0, 0, 1, 1), Picture::viewport);
        let (corner, size) = (UVec2::new(x, y).as_vec2(), UVec2::new(width, height).as_vec2());
        let pixel_from_clip = Mat4::from_translation((corner + size / 2.0).extend(0.0))
            * Mat4::from_scale(Vec3::new(size.x / 2.0, -size.y / 2.0, 1.0));
        Self {
            pixel_from_world: pixel_from_clip * clip_from_world,
            world_from_pixel: world_from_clip * pixel_from_clip.inverse(),
            // Just short of the last pixel's centre, so that the pixel after a lookup's first is still inside.
            grabbed: (corner + 0.5, (corner + size - 0.502).max(corner + 0.5)).into(),
            world_from_mesh: water.transform
                * Mat4::from_scale(Vec3::splat(if shape == Shape::Own { 1.0 } else { params.size })),
            clip_from_world,
            world_from_clip,
            waves: waves.block(),
            blocks: Default::default(),
            scroll: drift.scroll,
            disturbance_area: area(&water.disturbance),
            flow_area: area(&water.flow),
            mirror_from_world,
            sky_from_world: lighting.sky_columns(),
            fog_terms: lighting.fog.map_or(Vec4::X, |fog| fog.terms()),
            fog_color: lighting.fog.map_or(Vec3::ZERO, |fog| fog.color),
            sky_gain: lighting.sky_gain(),
            picture: picture.map_or_else(Zeroable::zeroed, Picture::uniform),
            eye,
            glitter: params.glitter,
            roughness: params.roughness,
            specular_color: params.specular_color.linear().truncate() * params.specular_gain,
            specular_power: params.specular_power,
            shallow,
            murkiness: 1.0 / params.clarity,
            absorption: (shallow.max(Vec3::splat(1e-3)) * 0.55).map(f32::log2) / params.clarity,
            // A face spans π / 2 radians.
            sky_level: (surface.sky.texture().width() as f32 / FRAC_PI_2).log2(),
            deep: params.deep_color.linear().truncate(),
            depth: params.depth,
            current: Vec2::from_angle(params.wind_angle.to_radians()),
            flowed: drift.flowed,
            focus: focus.xz(),
            phase_blend: drift.blend,
            finest_cell: match shape {
                Shape::Square(cells) => water.square_cell(cells),
                Shape::Endless(_) => crate::waves::finest_cell(params),
                Shape::Own => 1e9,
            },
            wave_height: params.height(),
            twinkle: Phases::new(water.time, water.loop_period).radians(TWINKLE_RATE),
            normal_tiles,
            normal_strength: params.normal_strength,
            disturbance_height: water
                .disturbance
                .as_ref()
                .map_or(0.0, |patch| patch.height_unit() * params.disturbance),
            disturbance_slope: params.disturbance,
            reflection: params.reflection,
            rim: params.rim,
            refraction: params.refraction,
            per_shore: 1.0 / params.shore.max(1e-9),
            foam: params.foam,
            caustics: params.caustics,
            near: view.is_reversed_z().into(),
            handedness: -clip_from_world
                .row(0)
                .truncate()
                .cross(clip_from_world.row(1).truncate())
                .dot(middle.direction)
                .signum(),
            mirror_side,
            mirror_trust: above_waves * above_waves * (3.0 - 2.0 * above_waves),
            level,
            is_sunk: 0,
            block_cells: horizon_mesh::block_cells(params) as f32,
            // With a bed, the breakers bring their own foam.
            per_surf: 1.0 / (0.08 + if water.bed.is_some() { 0.02 } else { 0.3 } * params.height().min(2.0)),
            per_crest: 1.0 / params.height().max(0.25),
            steepest: steepest_slope(params, water.disturbance.is_some()),
            tile_level: normal_tiles.log2(),
            phase_weights: Vec2::new(1.0 - drift.blend, drift.blend).normalize(),
            map_level: (normal_tiles * surface.normal_map.texture().width() as f32).log2(),
        }
    }

    pub fn focus(&self) -> Vec2 {
        self.focus
    }

    /// Lists the blocks of the endless mesh that are in view, and returns how many they are.
    pub fn choose_blocks(&mut self) -> u32 {
        // All crests together reach under one wave height up, and 2.4 times that sideways. A disturbance is taken
        // to be lower than it is wide.
        let reach = 2.4 * self.wave_height + 100.0 * self.disturbance_height;
        let rings =
            horizon_mesh::Rings { focus: self.focus, finest_cell: self.finest_cell, block_cells: self.block_cells };
        let count;
        (self.blocks, count) = rings.blocks_in_view(&self.clip_from_world, self.level, reach);
        count
    }
}

/// Three deviations of the slopes of the waves, the ripples and the roughness together.
fn steepest_slope(params: &WaterParams, is_disturbed: bool) -> f32 {
    let waves = if params.model == Model::Spectral { 0.17 } else { 1.8 * params.wave_height / params.wave_length };
    let rings = if is_disturbed { 0.4 * params.disturbance } else { 0.0 };
    3.0 * Vec4::new(waves, 0.2 * params.normal_strength, params.roughness + 0.015, rings).length()
}

/// How far the normal layers have moved, in each of two phases that take turns.
struct Drift {
    scroll: [Vec4; 2],
    flowed: Vec2,
    blend: f32,
}

impl Drift {
    fn new(params: &WaterParams, time: Duration, loop_period: Option<Duration>) -> Self {
        // A phase is short where water flows, as a flow map smears the pattern more the longer it runs.
        let wanted: f64 = if params.flow_speed > 0.0 { 1.6 } else { 5.0 };
        let cycle = loop_period
            .map(|period| period.as_secs_f64())
            .map_or(wanted, |period| period / (period / wanted).round().max(1.0));
        let turn = Phases::new(time, loop_period).turns(1.0 / cycle.max(1e-3));
        let elapsed = (Vec2::new(turn, (turn + 0.5).fract()) - 0.5) * cycle as f32;

        let steady = Phases::new(time, None).turns(params.normal_speed.into());
        let scrolled = if loop_period.is_some() { elapsed * params.normal_speed } else { Vec2::splat(steady) };
        // The first layer runs along u and the second along v. The constants keep all four lookups apart.
        let scroll = [
            Vec4::new(scrolled.x, 0.0, 0.37, scrolled.x + 0.61),
            Vec4::new(scrolled.y + 0.5, 0.29, 0.83, scrolled.y + 0.17),
        ];
        Self { scroll, flowed: elapsed * params.flow_speed, blend: (2.0 * turn - 1.0).abs() }
    }
}
