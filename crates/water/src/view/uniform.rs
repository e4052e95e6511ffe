//! From the parameters to the numbers that `bindings.wesl` takes.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use minamo_core::Phases;
use minamo_renderer::gpu_struct;
use minamo_shaders::water::rain::{HEAVIEST_RAIN, RAIN_ROUGHNESS, RING_LIFE, STIPPLE};

use super::drift::Drift;
use super::patterns::{LayerShifts, NoiseShifts, layer_shifts, noise_shifts};
use super::sight::Sight;
use crate::math::ease;
use crate::mesh::rings::{Blocks, Middles, Rings};
use crate::mesh::{Shape, blocks};
use crate::spray::Marks;
use crate::waves::source::WaveBlock;
use crate::waves::spectral::Spectral;
use crate::{Model, Patch, WaterParams, mirror};

/// In radians a second. A sparkle lasts about a tenth of a second.
const TWINKLE_RATE: f64 = 2.2;

/// Through one `clarity` of water, this share of `shallow_color` is left.
const LEFT_AT_CLARITY: f32 = 0.55;

/// An eye is clear of the waves at this share of their height, and this many metres more.
const CLEAR_OF_WAVES: [f32; 2] = [0.6, 0.01];

/// Foam lies at a shore down to this depth in calm water. Waves up to the highest add the first share of their height,
/// or the second over a bed, where breakers bring their own.
const SURF_DEPTH: f32 = 0.08;
const SURF_SHARES: [f32; 2] = [0.3, 0.02];
const HIGHEST_SURF: f32 = 2.0;

/// With no loop, the clock of rain and spray goes round in this many seconds.
const ROUND: f64 = 240.0;

/// Lower waves glow as if they were this high.
const LOWEST_CREST: f32 = 0.25;

gpu_struct! {
    pub struct WaterUniform as "Water" {
        unread: Vec4,
        world_from_mesh: Mat4,
        normal_from_mesh: [Vec4; 3],
        mirror_from_world: Mat4,
        blocks: Blocks,
        rings: Middles,
        scroll: [Vec4; 2],
        layer_shifts: LayerShifts,
        noise_shifts: NoiseShifts,
        disturbance_area: Vec4,
        flow_area: Vec4,
        bed_area: Vec4,
        surf_area: Vec4,
        splashes: Marks,
        host_origin: Vec3,
        splash_count: u32,
        clock: Vec2,
        rain: f32,
        tide: f32,
        wind: Vec2,
        raining: Vec2,
        stipple: Vec2,
        rain_variance: f32,
        unspent: f32,
        field_first: Vec3,
        field_cell: f32,
        field_cells: Vec2,
        field_gap: f32,
        field_range: f32,
        specular_color: Vec3,
        specular_power: f32,
        shallow: Vec3,
        murkiness: f32,
        absorption: Vec3,
        run_up: f32,
        deep: Vec3,
        depth: f32,
        current: Vec2,
        flowed: Vec2,
        focus: Vec2,
        calm_slope: Vec2,
        calm_height: f32,
        mirror_height: f32,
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
        mirror_side: f32,
        mirror_trust: f32,
        is_sunk: u32,
        block_cells: f32,
        per_surf: f32,
        per_crest: f32,
        steepest: f32,
        glitter: f32,
        roughness: f32,
        tile_level: f32,
        map_level: f32,
        hull_count: u32,
        phase_weights: Vec2,
        wake_foam: f32,
        unused: f32,
        waves: WaveBlock,
    }
}

impl WaterUniform {
    /// With how many instances of the mesh to draw. `rings` are those of endless water.
    pub fn new(
        sight: &Sight<'_>,
        rings: Option<&Rings>,
        field: Option<&blocks::Blocks<'_>>,
        is_sunk: bool,
        hull_count: u32,
    ) -> (Self, u32) {
        let &Sight { state, moment, shape, ref viewpoint, .. } = sight;
        let params = &moment.params;
        let clip_from_world = viewpoint.camera.view_projection();
        let calm_height = sight.calm_height(Vec2::ZERO);
        let (blocks, instances) = rings
            .map_or((Blocks::default(), 1), |rings| rings.blocks_in_view(&clip_from_world, calm_height, sight.reach()));

        let mirror_height = sight.mirror_height();
        let (mirror_from_world, mirror_side) = match &sight.lighting.reflection {
            Some(planar) => (
                planar.camera.projection * viewpoint.taking_relative(&planar.camera.view),
                -mirror::side_of(&planar.camera, state.waves.base.middle.y),
            ),
            None => (
                clip_from_world * mirror::reflection_in(mirror_height),
                mirror::side_of(&viewpoint.camera, mirror_height),
            ),
        };
        let clear = CLEAR_OF_WAVES[0] * params.height() + CLEAR_OF_WAVES[1];
        let above_waves =
            if viewpoint.camera.is_orthographic() { clear } else { (viewpoint.focus.y - mirror_height).abs() };

        // The classic ripples lie on the mesh, and not in the world.
        let is_classic = params.model == Model::Classic;
        let normal_tiles = if is_classic { params.size } else { 1.0 } / params.normal_size;
        let origin_in_tiles = viewpoint.anchor * if is_classic { 0.0 } else { normal_tiles.into() };
        let drift = Drift::new(moment);
        let area = |patch: Option<&Patch>| patch.map_or(Vec4::ZERO, |patch| patch.uv_about(viewpoint.origin.xz()));
        let shallow = params.shallow_color.linear().truncate();
        let normal_from_mesh = Mat3::from_mat4(moment.transform).inverse().transpose();
        let disturbance_slope = sight.disturbance.map_or(0.0, |patch| patch.gain(params));
        let place = moment.simulated().map(|field| field.place);
        let shore = moment.surf.as_ref().and_then(|surf| surf.shore.as_ref());
        let round = moment.loop_period.filter(|period| !period.is_zero()).map_or(ROUND, |period| period.as_secs_f64());
        let turn = Phases::new(moment.time, None).turns(1.0 / round);
        let raining = Vec2::new(turn, 1.0) * (round as f32 / RING_LIFE).round().max(1.0);
        let rain = params.rain.min(HEAVIEST_RAIN);
        let mut waves = [Vec4::ZERO; _];
        state.waves.source().write(viewpoint.anchor, &mut waves);
        let uniform = Self {
            unread: Vec4::ZERO,
            world_from_mesh: viewpoint.giving_relative(&moment.transform)
                * Mat4::from_scale(Vec3::splat(if shape == Shape::Host { 1.0 } else { params.size })),
            normal_from_mesh: [0, 1, 2].map(|column| normal_from_mesh.col(column).extend(0.0)),
            mirror_from_world,
            blocks,
            rings: rings.map_or_else(Middles::default, |rings| rings.middles),
            scroll: drift.scroll,
            layer_shifts: layer_shifts(origin_in_tiles, drift.scroll),
            noise_shifts: noise_shifts(origin_in_tiles),
            disturbance_area: area(sight.disturbance),
            flow_area: area(moment.flow.as_ref()),
            bed_area: shore.map_or(area(moment.bed.as_ref()), |shore| shore.bed.uv_about(viewpoint.origin.xz())),
            surf_area: shore.map_or(Vec4::ZERO, |shore| {
                (shore.shown[0] - viewpoint.origin.xz(), shore.shown[1] - viewpoint.origin.xz()).into()
            }),
            splashes: sight.spray.marks,
            host_origin: viewpoint.origin,
            splash_count: sight.spray.mark_count,
            clock: Vec2::new(turn, round as f32),
            rain: params.rain,
            tide: shore.map_or(0.0, |shore| state.waves.base.middle.y - shore.level),
            wind: Vec2::from_angle(params.wind_angle.to_radians())
                * state.waves.spectral().map_or(0.0, |sea| sea.wind_speed),
            raining,
            stipple: Vec2::from_angle(2.0 * std::f32::consts::TAU * raining.x) * STIPPLE[1] * rain.sqrt(),
            rain_variance: RAIN_ROUGHNESS[0] * rain.powf(RAIN_ROUGHNESS[1]),
            unspent: 0.0,
            field_first: place.map_or(Vec3::ZERO, |place| {
                Vec3::new(place.first().x, place.center.y, place.first().y) - viewpoint.origin
            }),
            field_cell: place.map_or(0.0, |place| place.cell),
            field_cells: place.map_or(Vec2::ZERO, |place| place.cells.as_vec2()),
            field_gap: field.map_or(0.0, |blocks| blocks.gap),
            field_range: field.map_or(0.0, |blocks| blocks.range),
            specular_color: params.specular_color.linear().truncate() * params.specular_gain,
            specular_power: params.specular_power,
            shallow,
            murkiness: 1.0 / params.clarity,
            absorption: (shallow.max(Vec3::splat(1e-3)) * LEFT_AT_CLARITY).map(f32::log2) / params.clarity,
            run_up: state.waves.spectral().map_or(0.0, Spectral::run_up),
            deep: params.deep_color.linear().truncate(),
            depth: params.depth,
            current: Vec2::from_angle(params.wind_angle.to_radians()),
            flowed: drift.flowed,
            focus: viewpoint.focus.xz(),
            calm_slope: sight.calm.slope,
            calm_height,
            mirror_height,
            phase_blend: drift.blend,
            finest_cell: shape.finest_cell(moment),
            wave_height: params.height(),
            twinkle: Phases::new(moment.time, moment.loop_period).radians(TWINKLE_RATE),
            normal_tiles,
            normal_strength: params.normal_strength,
            disturbance_height: sight.disturbance_height(),
            disturbance_slope,
            reflection: params.reflection,
            rim: params.rim,
            refraction: params.refraction,
            per_shore: 1.0 / params.shore.max(1e-9),
            foam: params.foam,
            caustics: params.caustics,
            mirror_side,
            mirror_trust: ease(0.0, clear, above_waves),
            is_sunk: is_sunk.into(),
            block_cells: rings.map_or(0.0, |rings| rings.block_cells),
            per_surf: 1.0
                / (SURF_DEPTH
                    + SURF_SHARES[usize::from(moment.bed.is_some() || shore.is_some())]
                        * params.height().min(HIGHEST_SURF)),
            per_crest: 1.0 / params.height().max(LOWEST_CREST),
            steepest: steepest_slope(
                params,
                disturbance_slope,
                matches!(shape, Shape::Host | Shape::Field),
                sight.calm.slope,
            ),
            glitter: params.glitter,
            roughness: params.roughness,
            tile_level: normal_tiles.log2(),
            map_level: (normal_tiles * state.textures.normal_map.texture().width() as f32).log2(),
            hull_count,
            phase_weights: Vec2::new(1.0 - drift.blend, drift.blend).normalize(),
            wake_foam: sight.disturbance.map_or(0.0, |patch| patch.foam_gain(params)),
            unused: 0.0,
            waves,
        };
        (uniform, instances)
    }
}

/// Three deviations of the slopes of the waves, the ripples and the roughness together, on top of the base's own.
fn steepest_slope(params: &WaterParams, disturbance_slope: f32, is_mesh: bool, base: Vec2) -> f32 {
    // The deviation of a sea's slopes, and those for each unit of steepness, `normal_strength` and `disturbance`.
    const SEA: f32 = 0.17;
    const GERSTNER: f32 = 1.8;
    const NORMAL_MAP: f32 = 0.2;
    const RINGS: f32 = 0.4;
    const LEAST_ROUGHNESS: f32 = 0.015;
    let waves = if params.model == Model::Spectral { SEA } else { GERSTNER * params.wave_height / params.wave_length };
    let rings = RINGS * disturbance_slope;
    let deviations = Vec4::new(waves, NORMAL_MAP * params.normal_strength, params.roughness + LEAST_ROUGHNESS, rings);
    3.0 * deviations.length() + if is_mesh { 1.0 } else { base.length() }
}
