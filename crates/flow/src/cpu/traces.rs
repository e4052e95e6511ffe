//! Foam and wet ground: the twin of `traces.wesl`, which explains it.

use fearless_simd::prelude::*;
use minamo_shaders::flow::grid::{GRAVITY, TICKS_A_SECOND, WALL};
use minamo_shaders::flow::traces::*;

use super::lanes::{At, Lanes, Rule, ramp};
use super::step::Water;

/// Gives the new foam and wetness, and measures how much they have changed.
pub struct Trace<'a> {
    pub water: Water<'a>,
    pub foam: &'a [f32],
    pub cell: f32,
    pub rain: f32,
    pub is_surf: bool,
}

impl Rule<2> for Trace<'_> {
    #[inline(always)]
    fn apply<S: Simd>(&self, at: At<S>, [foam, wetness]: &mut [Lanes<S>; 2]) -> Lanes<S> {
        let Water { depth, ground, speeds: [x, z] } = self.water;
        let own_depth = at.get(depth, 0, 0);
        let velocity = [(at.get(x, 0, 0) + at.get(x, 1, 0)) * 0.5, (at.get(z, 0, 0) + at.get(z, 0, 1)) * 0.5];
        let speed = (velocity[0] * velocity[0] + velocity[1] * velocity[1]).sqrt();
        let mut shallowest = at.all(f32::MAX);
        let mut soaked = ramp(WETTING_DEPTH[0], WETTING_DEPTH[1], own_depth);
        let mut fall = at.all(0.0);
        for (dx, dz, inflow) in [(-1, 0, velocity[0]), (1, 0, -velocity[0]), (0, -1, velocity[1]), (0, 1, -velocity[1])]
        {
            let near = at.get(depth, dx, dz);
            let level = near + (at.get(ground, dx, dz) - at.get(ground, 0, 0));
            fall += inflow.max(0.0) * ramp(FOAMING_DEPTH[0], FOAMING_DEPTH[1], near) * (level - own_depth);
            soaked = soaked.max(ramp(WETTING_DEPTH[0], WETTING_DEPTH[1], near) * ramp(WICKING, 0.0, level.abs()));
            shallowest = shallowest.min(near);
        }

        let squeeze = (at.get(x, 0, 0) - at.get(x, 1, 0)) + (at.get(z, 0, 0) - at.get(z, 0, 1));
        let shear = ((at.get(z, 1, 0) - at.get(z, -1, 0)) - (at.get(x, 0, 1) - at.get(x, 0, -1))).abs() * 0.5;
        let is_open = ramp(FOAMING_DEPTH[0], FOAMING_DEPTH[1], shallowest);
        let loss = (squeeze + shear * SHEARING * is_open) * speed * (1.0 / (GRAVITY * self.cell));
        let tumbling = squeeze * (own_depth * (1.0 / GRAVITY)).sqrt() * (1.0 / self.cell);
        let made = ramp(BREAKING[0], BREAKING[1], loss).max(match self.is_surf {
            true => ramp(TUMBLING[0], TUMBLING[1], tumbling).max(ramp(
                SPILLING[0],
                SPILLING[1],
                squeeze * (1.0 / self.cell),
            )),
            false => ramp(FALLING[0], FALLING[1], fall * (1.0 / self.cell))
                .max(ramp(RUSHING[0], RUSHING[1], speed) * RUSHING[2]),
        });

        let old = [at.get(self.foam, 0, 0), *wetness];
        let cells_a_speed = TICKS_A_TRACE as f32 / (TICKS_A_SECOND * self.cell);
        let way = [velocity[0].abs() * cells_a_speed, velocity[1].abs() * cells_a_speed];
        let upwind = [
            velocity[0].simd_gt(0.0).select(at.get(self.foam, -1, 0), at.get(self.foam, 1, 0)),
            velocity[1].simd_gt(0.0).select(at.get(self.foam, 0, -1), at.get(self.foam, 0, 1)),
        ];
        let carried =
            old[0] + (way[0] * (upwind[0] - old[0]) + way[1] * (upwind[1] - old[0])) / (way[0] + way[1]).max(1.0);
        let lasting = if self.is_surf { SURF_LASTING } else { LASTING[0] };
        *foam = (carried * lasting - FADING).max(made * ramp(FOAMING_DEPTH[0], FOAMING_DEPTH[1], own_depth));
        let rain = at.get(ground, 0, 0).simd_lt(WALL).select(at.all(self.rain / WETTING_DEPTH[0]), at.all(0.0));
        *wetness = ((old[1] + rain) * LASTING[1] - FADING).max(soaked).min(1.0);
        (*foam - old[0]).abs() + (*wetness - old[1]).abs()
    }
}
