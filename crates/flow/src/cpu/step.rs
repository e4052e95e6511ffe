//! One step, in three passes: the twin of `scheme.wesl`, which explains it.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use glam::UVec2;
use minamo_shaders::flow::grid::GRAVITY;
use minamo_shaders::flow::scheme::{DRY, FASTEST, FASTEST_WAVE, HASTE, STILL, VISCOSITY};

use super::lanes::{At, LANES, Lanes, Rule, saturate};

/// The planes that a pass reads. Pairs are along x and along z.
#[derive(Clone, Copy)]
pub struct Water<'a> {
    pub depth: &'a [f32],
    pub ground: &'a [f32],
    pub speeds: [&'a [f32]; 2],
}

#[inline(always)]
fn minmod<S: Simd>(a: Lanes<S>, b: Lanes<S>) -> Lanes<S> {
    a.min(b).max(a.max(b).min(0.0))
}

/// Gives the depth that moves through each face.
pub struct Move<'a> {
    pub water: Water<'a>,
    pub ratio: f32,
}

impl Move<'_> {
    #[inline(always)]
    fn moved<S: Simd, const TURNED: bool>(&self, at: At<S>) -> Lanes<S> {
        let Water { depth, ground, speeds } = self.water;
        let speed = at.get(speeds[usize::from(TURNED)], 0, 0);
        let is_onward = speed.simd_gt(0.0);
        let [behind, ahead] = [at.along::<TURNED>(ground, -1, 0), at.get(ground, 0, 0)];
        let climb = ahead - behind;
        let slopes = minmod(behind - at.along::<TURNED>(ground, -2, 0), climb)
            + minmod(climb, at.along::<TURNED>(ground, 1, 0) - ahead);
        let sill = climb - slopes * 0.5;
        let [behind, ahead] = [at.along::<TURNED>(depth, -1, 0), at.get(depth, 0, 0)];
        let outer =
            is_onward.select(behind - at.along::<TURNED>(depth, -2, 0), at.along::<TURNED>(depth, 1, 0) - ahead);
        let slope = minmod(outer, ahead - behind) * 0.5;
        let upwind = is_onward.select(behind + slope - sill.max(0.0), ahead - slope + sill.min(0.0));
        let both = behind + ahead;
        speed * self.ratio * upwind.max(0.0) + both - both
    }
}

impl Rule<2> for Move<'_> {
    #[inline(always)]
    fn apply<S: Simd>(&self, at: At<S>, moved: &mut [Lanes<S>; 2]) -> Lanes<S> {
        *moved = [self.moved::<S, false>(at), self.moved::<S, true>(at)];
        at.all(0.0)
    }
}

/// Gives the new depths.
pub struct Fill<'a> {
    pub moved: [&'a [f32]; 2],
    pub cells: UVec2,
    pub rain: f32,
}

const LANE_NUMBERS: [f32; LANES] = [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];

impl Rule<1> for Fill<'_> {
    #[inline(always)]
    fn apply<S: Simd>(&self, at: At<S>, [depth]: &mut [Lanes<S>; 1]) -> Lanes<S> {
        let [x, z] = self.moved;
        let gain = (at.get(x, 0, 0) - at.get(x, 1, 0)) + (at.get(z, 0, 0) - at.get(z, 0, 1)) + self.rain;
        let column = Lanes::load_array(at.simd, LANE_NUMBERS) + at.cell.x as f32;
        let width = if (1..=self.cells.y).contains(&at.cell.y) { self.cells.x } else { 0 };
        let is_land = column.simd_gt(0.0) & column.simd_le(width as f32);
        *depth = is_land.select((*depth + gain).max(0.0), at.all(0.0));
        at.all(0.0)
    }
}

/// Gives the new speeds, and measures their haste.
pub struct Accelerate<'a> {
    pub water: Water<'a>,
    pub moved: [&'a [f32]; 2],
    pub ratio: f32,
    pub drag: f32,
    pub is_surf: bool,
}

/// `depth` to the power of -4/3, within a part in 10,000. A library's would differ between processors.
#[inline(always)]
fn thinness<S: Simd>(depth: Lanes<S>) -> Lanes<S> {
    // A float's bits are nearly its logarithm, so these less a third of them are nearly its inverse cube root.
    const BITS: f32 = 0x54a2_1d2a as f32;
    let bits: Lanes<S> = depth.bitcast::<i32x16<S>>().to_float();
    let mut root: Lanes<S> = (bits * (-1.0 / 3.0) + BITS).to_int::<i32x16<S>>().bitcast();
    for _ in 0..2 {
        root = root * (depth * (-1.0 / 3.0) * root * (root * root) + 4.0 / 3.0);
    }
    (root * root) * (root * root)
}

impl Accelerate<'_> {
    #[inline(always)]
    fn next_speed<S: Simd, const TURNED: bool>(&self, at: At<S>) -> Lanes<S> {
        macro_rules! get {
            ($plane:expr, $onward:expr, $aside:expr) => {
                at.along::<TURNED>($plane, $onward, $aside)
            };
        }
        let Self { water: Water { depth, ground, speeds }, moved, ratio, drag, is_surf } = *self;
        let [speeds, crossing] = [speeds[usize::from(TURNED)], speeds[usize::from(!TURNED)]];
        let [along, across] = [moved[usize::from(TURNED)], moved[usize::from(!TURNED)]];
        let [behind, own, ahead] = [get!(speeds, -1, 0), get!(speeds, 0, 0), get!(speeds, 1, 0)];
        let [depth_behind, depth_ahead] = [get!(depth, -1, 0), get!(depth, 0, 0)];
        let climb = get!(ground, 0, 0) - get!(ground, -1, 0);

        let per_depths = at.all(1.0) / (depth_behind + depth_ahead).max(2.0 * DRY);
        let per_outflow = -per_depths;
        let mut from_behind = (own.simd_gt(behind) & behind.simd_ge(0.0))
            .select((own + behind) * (0.5 * ratio), saturate((get!(along, -1, 0) + get!(along, 0, 0)) * per_depths));
        let mut from_ahead = (own.simd_lt(ahead) & ahead.simd_le(0.0))
            .select((own + ahead) * (-0.5 * ratio), saturate((get!(along, 0, 0) + get!(along, 1, 0)) * per_outflow));
        if is_surf {
            from_behind += ((behind - own) * (VISCOSITY[0] * ratio)).max(0.0).min(VISCOSITY[1]);
            from_ahead += ((own - ahead) * (VISCOSITY[0] * ratio)).max(0.0).min(VISCOSITY[1]);
        }
        let sideways = saturate((get!(across, -1, 0) + get!(across, 0, 0)) * per_depths) * (get!(speeds, 0, -1) - own)
            + saturate((get!(across, -1, 1) + get!(across, 0, 1)) * per_outflow) * (get!(speeds, 0, 1) - own);
        let pull = (per_depths * (2.0 * FASTEST_WAVE / ratio)).min(GRAVITY * ratio);
        let free = own + from_behind * (behind - own) + from_ahead * (ahead - own) + sideways
            - pull * ((depth_ahead - depth_behind) + climb);

        let upwind = free.simd_gt(0.0).select(depth_behind - climb.max(0.0), depth_ahead + climb.min(0.0));
        let crossing =
            (get!(crossing, -1, 0) + get!(crossing, 0, 0) + get!(crossing, -1, 1) + get!(crossing, 0, 1)) * 0.25;
        let slowed = free / ((free * free + crossing * crossing).sqrt() * drag * thinness(upwind.max(DRY)) + 1.0);
        let moves = upwind.simd_gt(DRY) & slowed.abs().simd_gt(STILL * GRAVITY * ratio);
        moves.select(slowed.max(-FASTEST / ratio).min(FASTEST / ratio), at.all(0.0))
    }
}

impl Rule<2> for Accelerate<'_> {
    #[inline(always)]
    fn apply<S: Simd>(&self, at: At<S>, speeds: &mut [Lanes<S>; 2]) -> Lanes<S> {
        *speeds = [self.next_speed::<S, false>(at), self.next_speed::<S, true>(at)];
        let speed = speeds[0].abs().max(speeds[1].abs());
        let haste = (speed * speed * HASTE[0]).max(at.get(self.water.depth, 0, 0) * HASTE[1]);
        speed.simd_gt(0.0).select(haste, at.all(0.0))
    }
}
