//! A postage stamp: a sunset behind a mountain, over a pattern of waves. Its lines show ripples well.

use glam::{Vec2, Vec3, Vec4};

use crate::paint::{Canvas, ease, rgb};

/// In units of the stamp's height.
const WIDTH: f32 = 4.0 / 3.0;
const PAPER: u32 = 0xfbf4e4;

pub fn make() -> Canvas {
    // Drawn four times too large with hard edges, and scaled down.
    Canvas::from_fn(4800, 3600, |at| stamp(at / 3600.0)).halved().halved()
}

fn stamp(p: Vec2) -> Vec4 {
    const PITCH: f32 = 1.0 / 18.0;
    let inset = p.min(Vec2::new(WIDTH, 1.0) - p) - 0.006;
    let along = (p / PITCH - (p / PITCH).round()) * PITCH;
    let perforated = Vec2::new(along.x, inset.y).length().min(Vec2::new(along.y, inset.x).length()) < 0.017;
    match inset.min_element() {
        edge if edge < 0.0 || perforated => Vec4::ZERO,
        edge if edge < 0.05 => rgb(PAPER).extend(1.0),
        _ => waves(p).or_else(|| cloud(p)).or_else(|| mountain(p)).unwrap_or_else(|| sky(p)).extend(1.0),
    }
}

/// Overlapping fans of arcs, larger towards the front.
fn waves(p: Vec2) -> Option<Vec3> {
    (0..10).rev().find_map(|row| {
        let depth = row as f32 / 9.0;
        let radius = 0.055 + 0.075 * depth;
        let (pitch, y) = (radius * 1.8, 0.67 + 0.27 * depth + 0.13 * depth * depth);
        let x = ((p.x - WIDTH / 2.0) / pitch + 0.5 * (row % 2) as f32).rem_euclid(1.0) - 0.5;
        let reach = Vec2::new(x * pitch, (p.y - y).min(radius * 0.4)).length() / radius;
        let water = rgb(0x39b7c4).lerp(rgb(0x123c7c), depth.sqrt()).lerp(rgb(0x0c2350), 0.5 * (1.0 - reach));
        let sunlit = rgb(PAPER).lerp(rgb(0xffb347), ease(0.35, 0.0, (p.x - 0.88).abs()));
        (reach < 1.0).then(|| if (reach * 4.0).fract() > 0.8 { sunlit } else { water })
    })
}

fn cloud(p: Vec2) -> Option<Vec3> {
    let bars = [
        (0.2, 0.2, 0.1),
        (0.29, 0.238, 0.12),
        (1.1, 0.42, 0.11),
        (1.0, 0.458, 0.13),
        (0.2, 0.51, 0.12),
        (0.13, 0.472, 0.06),
    ];
    let inside = |(x, y, half): (f32, f32, f32)| Vec2::new(((p.x - x).abs() - half).max(0.0), p.y - y).length() < 0.02;
    bars.into_iter().any(inside).then(|| rgb(PAPER).lerp(rgb(0xffd9b0), p.y * 1.6))
}

fn mountain(p: Vec2) -> Option<Vec3> {
    let x = p.x - 0.52;
    let ridge = 0.7 - 0.41 * (-(x.abs() - 0.04).max(0.0) * 3.1).exp();
    // Gullies fan out from the peak.
    let fan = x / (p.y - 0.2);
    let snow_line = 0.39 + 0.05 * ((fan * 3.3 + 0.3 * (fan * 7.0).sin()).rem_euclid(1.0) - 0.5).abs() * 2.0;
    let shaded = fan < -0.15 + 0.08 * (p.y * 45.0).sin();
    let rock = rgb(0x34367e).lerp(rgb(0xb9628f), ease(0.45, 0.72, p.y));
    let color = if p.y < snow_line { rgb(0xfff7f0) } else { rock };
    (p.y > ridge).then(|| if shaded { color * Vec3::new(0.62, 0.64, 0.84) } else { color })
}

fn sky(p: Vec2) -> Vec3 {
    let from_sun = p - Vec2::new(0.88, 0.36);
    if from_sun.length() < 0.17 {
        return rgb(0xe8322e).lerp(rgb(0xff7a2e), ease(0.22, 0.55, p.y));
    }
    let dusk = rgb(0xf2708a).lerp(rgb(0xffa869), ease(0.0, 0.36, p.y)).lerp(rgb(0xffe6a0), ease(0.28, 0.62, p.y));
    let ray = (from_sun.to_angle() * 18.0).sin() > 0.0;
    dusk.lerp(rgb(0xfff3cf), if ray { 0.26 * ease(1.0, 0.15, from_sun.length()) } else { 0.0 })
}
