use glam::{Vec2, Vec4};
use minamo_core::Phases;

use crate::moment::Moment;

/// In seconds. A phase is short where water flows, as a flow map smears the pattern more the longer it runs.
const FLOWING_CYCLE: f64 = 1.6;
const STILL_CYCLE: f64 = 5.0;
const FIELD_CYCLE: f64 = 0.9;
const SURF_CYCLE: f64 = 1.1;

/// How far the normal layers have moved, in each of two phases that take turns.
pub struct Drift {
    pub scroll: [Vec4; 2],
    pub flowed: Vec2,
    pub blend: f32,
}

impl Drift {
    pub fn new(moment: &Moment) -> Self {
        let Moment { ref params, time, loop_period, .. } = *moment;
        let (wanted, flow_speed) = match moment.simulated() {
            Some(field) if field.shore.is_some() => (SURF_CYCLE, field.pace),
            Some(field) => (FIELD_CYCLE, field.pace),
            None => (if params.flow_speed > 0.0 { FLOWING_CYCLE } else { STILL_CYCLE }, params.flow_speed),
        };
        let cycle = loop_period
            .map(|period| period.as_secs_f64())
            .map_or(wanted, |period| period / (period / wanted).round().max(1.0));
        let turn = Phases::new(time, loop_period).turns(1.0 / cycle.max(1e-3));
        let elapsed = (Vec2::new(turn, (turn + 0.5).fract()) - 0.5) * cycle as f32;

        let steady = Phases::new(time, None).turns(params.normal_speed.into());
        let scrolled = if loop_period.is_some() { elapsed * params.normal_speed } else { Vec2::splat(steady) };
        // The first layer runs along u and the second along v. The constants keep all four lookups apart.
        let scroll = [
            Vec4::new(scrolled.x, 0.0, 0.37, scrolled.x + 0.61),
            Vec4::new(scrolled.y + 0.5, 0.29, 0.83, scrolled.y + 0.17),
        ];
        Self { scroll, flowed: elapsed * flow_speed, blend: (2.0 * turn - 1.0).abs() }
    }
}
