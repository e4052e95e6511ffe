//! Lands drops on the water: the twin of `stamp_row` in `step.wesl`.

use std::f32::consts::PI;

use super::water::Water;
use crate::Model;
use crate::grid::Area;
use crate::solver::nine_point::schedule::Stamp;
use crate::terrain::{WALL, openness};

pub fn land(water: &mut Water, stamps: &[Stamp]) {
    let grid = water.grid;
    let area_of = |stamp: &Stamp| Area::around(stamp.center, stamp.radius).intersection(grid.area());
    let areas: Vec<Area> = stamps.iter().map(area_of).collect();
    let all = Area::around_all(areas.iter().copied());
    if all.is_empty() {
        return;
    }
    water.for_each_row(all.min.y..all.max.y, |y, h, p, dampings| {
        let crosses = |area: &Area| !area.is_empty() && (area.min.y..area.max.y).contains(&y);
        for (stamp, area) in stamps.iter().zip(&areas).filter(|(_, area)| crosses(area)) {
            let run = area.min.x as usize..area.max.x as usize;
            let h = &mut h[run.clone()];
            let p = &mut p[run.clone()];
            let dampings = &dampings[run];
            let radius2 = stamp.radius * stamp.radius;
            let dy = y as f32 - stamp.center.y;
            let distance2 = |i: usize| ((area.min.x + i as i32) as f32 - stamp.center.x).powi(2) + dy * dy;
            if grid.model == Model::Classic {
                for i in (0..h.len()).filter(|&i| distance2(i) < radius2 && dampings[i] < WALL) {
                    h[i] = stamp.height * (PI * distance2(i).sqrt() / stamp.radius).cos();
                }
                continue;
            }
            for (i, ((h, p), damping)) in h.iter_mut().zip(p).zip(dampings).enumerate() {
                let s = (distance2(i) * (1.0 / radius2)).min(1.0);
                let fall = (1.0 - s) * (1.0 - s);
                let bump = stamp.height * fall * fall * (1.0 - 6.0 * s) * openness(*damping);
                *h += bump;
                *p += bump;
            }
        }
    });
}
