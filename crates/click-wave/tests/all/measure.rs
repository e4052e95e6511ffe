//! Measures of rings and wakes on a square field.

use std::f32::consts::TAU;

use glam::Vec2;
use rustfft::num_complex::Complex32;
use rustfft::{FftDirection, FftPlanner};

use crate::field::Field;

fn transform(cells: &mut [Complex32], side: usize, direction: FftDirection) {
    for _ in 0..2 {
        FftPlanner::new().plan_fft(side, direction).process(cells);
        (0..side).for_each(|y| (0..y).for_each(|x| cells.swap(y * side + x, x * side + y)));
    }
}

impl Field {
    /// The heights on each circle about the middle, half a cell apart.
    fn circles(&self) -> Vec<Vec<f32>> {
        let sample = |at: Vec2| {
            let (x, y, share) = (at.x as usize, at.y as usize, at.fract());
            let row = |y| self.at(x, y) * (1.0 - share.x) + self.at(x + 1, y) * share.x;
            row(y) * (1.0 - share.y) + row(y + 1) * share.y
        };
        let point = |radius, turn| {
            Vec2::from_angle(TAU * turn as f32 / 180.0) * radius as f32 / 2.0 + (self.width - 1) as f32 / 2.0
        };
        (0..self.width - 2).map(|radius| (0..180).map(|turn| sample(point(radius, turn))).collect()).collect()
    }

    /// In cells: the crests that stand out by a tenth of the whole range, once spreading is undone.
    pub fn ring_radii(&self) -> Vec<f32> {
        let profile: Vec<f32> =
            self.circles().iter().zip(0..).map(|(circle, r)| circle.iter().sum::<f32>() * (r as f32).sqrt()).collect();
        let range = profile.iter().copied().fold(0.0, f32::max) - profile.iter().copied().fold(0.0, f32::min);
        let stands_out = |&i: &usize| {
            let fall = |side: &mut dyn Iterator<Item = &f32>| {
                side.take_while(|h| **h <= profile[i]).fold(0.0, |fall, h| f32::max(fall, profile[i] - h))
            };
            profile[i] > 0.0 && fall(&mut profile[..i].iter().rev()).min(fall(&mut profile[i..].iter())) > 0.1 * range
        };
        (0..profile.len()).filter(stands_out).map(|i| i as f32 / 2.0).collect()
    }

    /// The greatest height within a quarter of the strongest ring's radius, over the greatest anywhere.
    pub fn center_residue(&self) -> f32 {
        let circles = self.circles();
        let energy = |r: &usize| circles[*r].iter().map(|h| h * h).sum::<f32>() * *r as f32;
        let ring = (0..circles.len()).max_by(|a, b| energy(a).total_cmp(&energy(b))).unwrap();
        let greatest = |circles: &[Vec<f32>]| circles.iter().flatten().fold(0.0, |most, h| h.abs().max(most));
        greatest(&circles[..=ring / 4]) / greatest(&circles)
    }

    /// The waves' amplitude, free of their phase: the length of the height and its two Riesz transforms.
    fn envelope(&self) -> Self {
        let (width, side) = (self.width, self.width * 2);
        let mut cells = vec![Complex32::ZERO; side * side];
        self.cells.iter().enumerate().for_each(|(i, h)| cells[i / width * side + i % width].re = *h);
        transform(&mut cells, side, FftDirection::Forward);
        for (i, cell) in cells.iter_mut().enumerate() {
            let [x, y] = [i % side, i / side].map(|n| ((n + width) % side) as f32 - width as f32);
            *cell *= Complex32::new(x, y) / (x.hypot(y).max(1.0) * (side * side) as f32);
        }
        transform(&mut cells, side, FftDirection::Inverse);
        let amplitude = |(i, h): (usize, &f32)| h.hypot(cells[i / width * side + i % width].norm());
        Self { width, cells: self.cells.iter().enumerate().map(amplitude).collect() }
    }

    /// In degrees, behind a source that has come along the middle row to this column. On each cut, the wake ends where
    /// it last exceeds 0.66 of the cut's greatest, as an Airy function does at its caustic.
    pub fn wake_half_angle(&self, source: usize) -> f32 {
        let (envelope, middle) = (self.envelope(), self.width / 2);
        let end = |back: usize| {
            let cut: Vec<f32> = (middle..self.width).map(|y| envelope.at(source - back, y)).collect();
            let limit = 0.66 * cut.iter().copied().fold(0.0, f32::max);
            let last = cut.iter().rposition(|amplitude| *amplitude >= limit).unwrap();
            last as f32 + (cut[last] - limit) / (cut[last] - cut[last + 1])
        };
        let ends: Vec<f32> = (source / 10..source * 45 / 100).map(end).collect();
        let pairs = (0..ends.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let mut slopes: Vec<f32> = pairs.map(|(a, b)| (ends[b] - ends[a]) / (b - a) as f32).collect();
        slopes.sort_by(f32::total_cmp);
        slopes[slopes.len() / 2].atan().to_degrees()
    }
}
