//! From the cells to a surface that can be drawn: the twin of `field.wesl`, which explains it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::UVec2;
use half::f16;
use half::slice::HalfFloatSliceExt;
use minamo_renderer::{FieldTexel, FieldTile};
use minamo_shaders::flow::field::{DEEPEST, FILM, LEANING, LEAST_WEIGHT};
use minamo_shaders::flow::grid::GRAVITY;

use super::lanes::{At, LANES, Lanes, ramp};
use super::step::Water;
use crate::grid::Grid;

pub struct Surface<'a> {
    pub grid: &'a Grid,
    pub water: Water<'a>,
    pub foam: &'a [f32],
    pub wetness: &'a [f32],
    pub cell: f32,
}

/// A cell beside another: its weight, its surface over the other's ground, and its velocity.
type Near<S> = [Lanes<S>; 4];

#[inline(always)]
fn add_rise<S: Simd>(sums: &mut [Lanes<S>; 2], a: &Near<S>, b: &Near<S>, weight: f32) {
    let weight = a[0] * b[0] * weight;
    *sums = [sums[0] + weight, sums[1] + weight * (b[1] - a[1])];
}

impl Surface<'_> {
    pub fn tile(&self, tile: UVec2) -> FieldTile {
        let mut texels = [FieldTexel::default(); LANES * LANES];
        dispatch!(Level::new(), simd => for (y, row) in (0..).zip(texels.chunks_mut(LANES)) {
            self.row(At::new(simd, self.grid, tile * LANES as u32 + UVec2::Y * y), row);
        });
        texels.into()
    }

    #[inline(always)]
    fn near<S: Simd>(&self, at: At<S>, dx: isize, dz: isize) -> Near<S> {
        let Water { depth, ground, speeds: [x, z] } = self.water;
        let depth = at.get(depth, dx, dz);
        [
            ramp(FILM[0], FILM[1], depth),
            depth + (at.get(ground, dx, dz) - at.get(ground, 0, 0)),
            (at.get(x, dx, dz) + at.get(x, dx + 1, dz)) * 0.5,
            (at.get(z, dx, dz) + at.get(z, dx, dz + 1)) * 0.5,
        ]
    }

    #[inline(always)]
    fn row<S: Simd>(&self, at: At<S>, texels: &mut [FieldTexel]) {
        const WEIGHTS: [f32; 3] = [1.0, 2.0, 1.0];
        let mut sum = [at.all(0.0); 4];
        let mut depths = at.all(0.0);
        let mut rises = [[at.all(0.0); 2]; 2];
        let mut above = [sum; 3];
        for (dz, row_weight) in (-1..).zip(WEIGHTS) {
            let row = [self.near(at, -1, dz), self.near(at, 0, dz), self.near(at, 1, dz)];
            for x in 0..3 {
                let weight = row[x][0] * (row_weight * WEIGHTS[x]);
                sum = [
                    sum[0] + weight,
                    sum[1] + weight * row[x][1],
                    sum[2] + weight * row[x][2],
                    sum[3] + weight * row[x][3],
                ];
                depths += weight * at.get(self.water.depth, x as isize - 1, dz);
                add_rise(&mut rises[1], &above[x], &row[x], WEIGHTS[x]);
            }
            add_rise(&mut rises[0], &row[0], &row[1], row_weight);
            add_rise(&mut rises[0], &row[1], &row[2], row_weight);
            above = row;
        }
        let per_weight = at.all(1.0) / sum[0].max(LEAST_WEIGHT);
        let [weight, own_depth, ..] = self.near(at, 0, 0);
        let [level, x, z, mean_depth] =
            [sum[1] * per_weight, sum[2] * per_weight, sum[3] * per_weight, depths * per_weight];
        let leaning = ramp(LEANING[0], LEANING[1], (x * x + z * z) / (mean_depth.max(FILM[0]) * GRAVITY))
            * (LEANING[2] * self.cell);
        let bank = level.max((level + leaning).min(-mean_depth)).min(0.0);
        let depth = weight * own_depth + (at.all(1.0) - weight) * bank;
        let values = [
            x,
            z,
            at.get(self.foam, 0, 0),
            depth,
            rises[0][1] / (rises[0][0].max(LEAST_WEIGHT) * self.cell),
            rises[1][1] / (rises[1][0].max(LEAST_WEIGHT) * self.cell),
            sum[0] * (1.0 / 16.0),
            at.get(self.wetness, 0, 0),
        ];

        let mut floats = [[0.0; LANES]; 8];
        for (floats, value) in floats.iter_mut().zip(values) {
            value.max(-DEEPEST).min(DEEPEST).store_slice(floats);
        }
        let mut halves = [[f16::ZERO; LANES]; 8];
        halves.as_flattened_mut().convert_from_f32_slice(floats.as_flattened());
        let levels = (at.get(self.water.ground, 0, 0) + depth).to_array();
        for (lane, texel) in texels.iter_mut().enumerate() {
            let [a, b, c, d, shape @ ..] = std::array::from_fn::<_, 8, _>(|channel| halves[channel][lane]);
            *texel = FieldTexel { level: levels[lane], motion: [a, b, c, d], shape };
        }
    }
}
