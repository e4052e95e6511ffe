//! The dispersive model, held to what real water does, on both solvers.

use std::f64::consts::TAU;

use glam::Vec2;
use minamo_click_wave::{ClickWaveParams, Edges, Stencil};
use minamo_testkit::{check, secs};

use crate::field::{Field, Simulate, after_drop, on_both};

const STONE: ClickWaveParams = ClickWaveParams { resolution: 256, ..ClickWaveParams::STONE };
const RAINDROP: ClickWaveParams =
    ClickWaveParams { resolution: 256, rain: 0.0, drop_size: 6.0 / 256.0, fade: 5.0, ..ClickWaveParams::RAIN };

#[test]
fn a_drag_leaves_kelvins_wake_at_any_speed() {
    on_both(STONE, |rig, params| {
        for speed in [0.18, 0.28] {
            let (mut water, seconds) = (rig.water(1.0, params), 0.8 / speed);
            (0..=100)
                .map(|i| f64::from(i) / 100.0)
                .for_each(|share| water.stroke(0, [0.05 + 0.8 * share as f32, 0.5], secs(seconds * share)).unwrap());
            check!((rig.heights_at(&mut water, seconds).wake_half_angle(218) - 19.5).abs(), < 2.5, "at {speed} sides/s");
        }
    });
}

#[test]
fn a_stone_makes_a_growing_train_of_rings_round_a_calm_centre() {
    on_both(STONE, |rig, params| {
        let [early, late] = [2.0, 4.0].map(|time| after_drop(rig, 1.0, params, [0.5; 2], time));
        check!(early.ring_radii().len(), >= 4);
        let radii = late.ring_radii();
        check!(radii.len(), >= 7);
        check!((radii[radii.len() - 1] - radii[radii.len() - 2]) / (radii[1] - radii[0]), > 1.5, "{radii:?}");
        check!(late.center_residue(), < 0.02);
    });
}

#[test]
fn a_raindrops_finest_rings_lead() {
    on_both(RAINDROP, |rig, params| {
        let field = after_drop(rig, 1.0, params, [0.5; 2], 2.0);
        let radii = field.ring_radii();
        check!((radii[radii.len() - 1] - radii[radii.len() - 2]) / (radii[1] - radii[0]), < 0.7, "{radii:?}");
        check!(field.center_residue(), < 0.02);
    });
}

#[test]
fn each_length_of_wave_has_real_waters_group_speed() {
    on_both(
        ClickWaveParams { edges: Edges::Wrap, fade: 60.0, viscosity: 0.0, drop_size: 0.02, ..STONE },
        |rig, params| {
            let mut water = rig.water(1.0, params);
            water.drop([0.5 / 256.0; 2], secs(0.0)).unwrap();
            let fields: Vec<Field> = (1..=12).map(|step| rig.heights_at(&mut water, f64::from(step) / 60.0)).collect();
            // Radians a step, of the wave that fits the side this many times.
            let measured = |waves: u32| {
                let part =
                    |(i, h): (usize, &f32)| f64::from(*h) * (TAU * f64::from(waves) * (i % 256) as f64 / 256.0).cos();
                let sizes: Vec<f64> =
                    fields.iter().map(|field| field.cells.iter().enumerate().map(part).sum()).collect();
                let sum = |of: fn(&[f64]) -> f64| sizes.windows(3).map(of).sum::<f64>();
                (sum(|a| a[1] * (a[0] + a[2])) / sum(|a| 2.0 * a[1] * a[1])).acos()
            };
            let real = |waves: u32| {
                let number = TAU * f64::from(waves) / 8.0;
                (9.81 * number + 7.3e-5 * number.powi(3)).sqrt() * 2.0 / 60.0
            };
            for waves in (11..=51).step_by(4) {
                let ratio = (measured(waves + 1) - measured(waves - 1)) / (real(waves + 1) - real(waves - 1));
                check!((ratio - 1.0).abs(), < 0.1, "{} cells long", 256 / waves);
            }
        },
    );
}

#[test]
fn nothing_crosses_a_straight_or_a_diagonal_wall() {
    on_both(STONE, |rig, params| {
        for side in [|uv: Vec2| uv.x - 128.5 / 256.0, |uv: Vec2| uv.x - uv.y] {
            let mut water = rig.water(1.0, params);
            water.set_obstacles(Some(Stencil::from_fn(256, 256, |uv| side(uv).abs() < 0.001).unwrap()));
            water.drop([0.44, 0.51], secs(0.0)).unwrap();
            let field = rig.heights_at(&mut water, 1.5);
            assert!(field.energy(|uv| side(uv) > 0.0) == 0.0 && field.energy(|_| true) > 1.0);
        }
    });
}

#[test]
fn an_absorbing_edge_has_next_to_no_echo() {
    on_both(ClickWaveParams { fade: 60.0, ..STONE }, |rig, params| {
        // A straight front, so that it meets the edge head on. Wrapping water shows it with no edge in the way.
        let [absorbed, free] = [Edges::Absorb, Edges::Wrap].map(|edges| {
            let mut water = rig.water(1.0, ClickWaveParams { edges, ..params });
            (0..128).for_each(|i| water.drop([0.25, i as f32 / 128.0], secs(0.0)).unwrap());
            [1.0, 4.0].map(|time| rig.heights_at(&mut water, time))
        });
        let along = |uv: Vec2| (0.1..0.4).contains(&uv.x) && (uv.y - 0.5).abs() < 0.02;
        let echo =
            Field { cells: absorbed[1].cells.iter().zip(&free[1].cells).map(|(a, b)| a - b).collect(), width: 256 };
        check!(echo.energy(along) / free[0].energy(along), < 0.02);
    });
}

#[test]
fn no_energy_is_gained_or_lost_but_by_fading() {
    let fastest = ClickWaveParams {
        resolution: 48,
        size: 0.3,
        time_scale: 10.0,
        viscosity: 0.0,
        fade: 60.0,
        edges: Edges::Reflect,
        ..STONE
    };
    on_both(fastest, |rig, params| {
        let mut water = rig.water(1.0, params);
        water.drop([0.4, 0.55], secs(0.0)).unwrap();
        let keep = f64::from(water.series().keep);
        let energies: Vec<f64> = (0..=12)
            .map(|part| {
                let step = 10 + 3000 * part;
                let [a, b, c] =
                    [0, 1, 2].map(|later| rig.heights_at(&mut water, (f64::from(step + later) + 0.5) / 960.0).cells);
                (0..a.len()).map(|i| f64::from(b[i] * b[i] - a[i] * c[i])).sum::<f64>() / keep.powi(step)
            })
            .collect();
        check!((energies[12] / energies[0] - 1.0).abs(), < 1e-3);
    });
}

#[test]
fn resolution_does_not_change_the_look() {
    on_both(STONE, |rig, params| {
        let [coarse, fine] =
            [256, 512].map(|resolution| after_drop(rig, 1.0, ClickWaveParams { resolution, ..params }, [0.5; 2], 2.0));
        let mean = |i: usize| (0..4).map(|n| fine.at(i % 256 * 2 + n % 2, i / 256 * 2 + n / 2) / 4.0).sum();
        let halved = Field { width: 256, cells: (0..256 * 256).map(mean).collect() };
        let product: f32 = coarse.cells.iter().zip(&halved.cells).map(|(a, b)| a * b).sum();
        check!(product / (coarse.energy(|_| true) * halved.energy(|_| true)).sqrt(), > 0.99);
        check!(coarse.gap(&halved), < 0.15);
    });
}

#[test]
fn it_sleeps_and_wakes_clean() {
    on_both(ClickWaveParams { resolution: 96, fade: 0.3, ..STONE }, |rig, params| {
        let mut water = rig.water(1.0, params);
        water.drop([0.3, 0.3], secs(0.0)).unwrap();
        assert!(rig.heights_at(&mut water, 0.2).energy(|_| true) > 0.0 && !water.is_calm());
        assert!(rig.heights_at(&mut water, 3.0).energy(|_| true) == 0.0 && water.is_calm());
        water.drop([0.6, 0.6], secs(3.0)).unwrap();
        check!(rig.heights_at(&mut water, 3.2).gap(&after_drop(rig, 1.0, params, [0.6; 2], 0.2)), < 1e-5);
    });
}
