//! Heights on one thread, beside `bevy_water::get_wave_height`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use bevy::math::{Mat4, Vec2, Vec3};
use minamo_core::Random;
use minamo_water::{WaterParams, Waves};

/// The median of the nanoseconds that `ask` takes for each point, with enough repeats for the clock.
fn time(points: &[Vec2], ask: impl Fn(&[Vec2])) -> f64 {
    let repeats = (20_000 / points.len()).max(1);
    let run = |_| {
        let start = Instant::now();
        (0..repeats).for_each(|_| ask(black_box(points)));
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..21).map(run).collect();
    times.sort();
    times[10].as_secs_f64() * 1e9 / (repeats * points.len()) as f64
}

fn one_by_one(height_at: impl Fn(Vec2) -> f32) -> impl Fn(&[Vec2]) {
    move |points| _ = black_box(points.iter().map(|at| height_at(*at)).sum::<f32>())
}

pub fn report() {
    let [gerstner, spectral] = [WaterParams::DEFAULT, WaterParams::OCEAN]
        .map(|params| Waves::new(&params, Mat4::IDENTITY, Duration::from_secs(3), None));
    for count in [1, 100, 10_000, 100_000] {
        let mut random = Random::new(1, 0);
        let points: Vec<Vec2> =
            (0..count).map(|_| Vec2::new(random.range(-200.0, 200.0), random.range(-200.0, 200.0))).collect();
        let theirs = time(
            &points,
            one_by_one(|at| bevy_water::get_wave_height(3.0, 0.0, 1.0, Vec2::X, Vec3::new(at.x, 0.0, at.y))),
        );
        print!("{count} points, ns each: bevy_water {theirs:.0}");
        for (name, waves) in [("Gerstner", &gerstner), ("spectral", &spectral)] {
            let alone = time(&points, one_by_one(|at| waves.height_at(at)));
            let together = time(&points, |points| _ = black_box(waves.heights_at(points)));
            print!(
                "; {name} {alone:.0} ({:.1}x), in one call {together:.0} ({:.1}x)",
                theirs / alone,
                theirs / together
            );
        }
        println!();
    }
}
