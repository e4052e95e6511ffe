//! Water below a horizon.

use glam::Vec2;
use minamo_click_wave::{ClickWaveParams, Color, Image};
use minamo_testkit::{Rig, check, secs};

use crate::look::{create, draw};

const STILL: ClickWaveParams =
    ClickWaveParams { wind: 0.0, reflection: 0.0, water_color: Color::hex(0), ..ClickWaveParams::SHORE };

#[test]
fn it_mirrors_what_is_above_the_line_most_strongly_near_it_and_the_wind_stirs_it() {
    let rig = Rig::new();
    let canvas = rig.canvas([100; 2]);
    let post =
        Image::from_fn(100, 100, |x, y| [255 * u8::from((40..50).contains(&x) && (30..60).contains(&y)), 0, 0, 255])
            .unwrap();
    let mut wave = create(&rig, &canvas, &post.upload(&rig.device, &rig.queue).unwrap(), STILL);
    let still = draw(&rig, &canvas, &mut wave, 0.0);
    let [above, near, far, past, beside] =
        [[0.45, 0.5], [0.45, 0.62], [0.45, 0.88], [0.45, 0.93], [0.6, 0.7]].map(|uv| still.at(uv).x);
    assert!(above == 1.0 && near > 0.6 && far > 0.1 && far < near / 2.0 && past + beside == 0.0 && wave.is_calm());

    (wave.params.wind, wave.loop_period) = (2.0, Some(secs(5.0)));
    let [first, later, looped] = [0.0, 1.0, 5.0].map(|time| draw(&rig, &canvas, &mut wave, time));
    assert!(first.mean_gap(&later) > 0.05 && first.largest_gap(&looped) < 0.5 && !wave.is_calm());
    check!(first.crop([0, 0], [100, 60]).largest_gap(&still.crop([0, 0], [100, 60])), == 0.0);
}

#[test]
fn rings_are_smaller_and_flatter_with_distance() {
    let rig = Rig::new();
    let canvas = rig.canvas([400; 2]);
    let [near, far] = [0.8, 0.5].map(|v| {
        let mut wave = create(
            &rig,
            &canvas,
            &rig.ramp([400; 2]),
            ClickWaveParams { horizon: 0.2, mirror: 0.0, strength: 0.3, drop_size: 0.1, ..STILL },
        );
        wave.drop([0.5, v], secs(0.0)).unwrap();
        let shot = draw(&rig, &canvas, &mut wave, 1.2);
        let largest = shot.largest_offset(|_| true);
        let bent = shot.offsets().filter(|(_, offset)| offset.length() > 0.25 * largest);
        let (min, max) = bent.fold((Vec2::ONE, Vec2::ZERO), |(min, max), (uv, _)| (min.min(uv), max.max(uv)));
        max - min
    });
    // Twice as far away, a ring is half as wide and a quarter as high.
    check!((far.x / near.x - 0.5).abs(), < 0.08);
    check!((far.y / near.y - 0.25).abs(), < 0.08);
}

#[test]
fn hard_pixels_are_moved_and_never_mixed() {
    let rig = Rig::new();
    let canvas = rig.canvas([128; 2]);
    let art = Image::from_fn(32, 32, |x, y| [255 * ((x + y) % 2) as u8, 0, 0, 255])
        .unwrap()
        .upload(&rig.device, &rig.queue)
        .unwrap();
    let mut wave = create(
        &rig,
        &canvas,
        &art,
        ClickWaveParams { hard_pixels: true, mirror: 0.0, wind: 4.0, strength: 1.0, horizon: 0.1, ..STILL },
    );
    let [first, later] = [0.0, 1.0].map(|time| draw(&rig, &canvas, &mut wave, time));
    assert!(first.iter().all(|(_, color)| color.x < 0.01 || color.x > 0.99) && first.mean_gap(&later) > 1.0);
}
