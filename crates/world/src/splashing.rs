//! The water that bodies throw up, as they land and as they plough on.

use std::collections::BTreeMap;
use std::f32::consts::PI;
use std::time::Duration;

use glam::Vec3;
use minamo_core::StepClock;
use minamo_water::{Burst, Waves};

use crate::Body;
use crate::bodies::FASTEST;

/// A body splashes if it meets the water at the first number of m/s, and the second times the root of its radius more.
const SPLASHING: [f32; 2] = [0.5, 1.5];

/// A bow throws spray on the steps of this clock, and at most this many after a stall.
const PLOUGHING: StepClock = StepClock { rate: 20.0 };
const MOST_STEPS: u64 = 8;

/// It does so from this many m/s through the water.
const SPRAYING: f32 = 2.5;

/// That spray takes these shares of the bow's speed: onwards, outwards and upwards.
const BOW_SPRAY: Vec3 = Vec3::new(0.65, 0.3, 0.24);

/// Something that has landed on the water, for its sound.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Splash {
    /// The number of the body, unless it came from [`WaterWorld::splash`](crate::WaterWorld::splash).
    pub body: Option<u64>,
    /// Where, when, how large and how fast.
    pub burst: Burst,
}

struct Sighting {
    time: Duration,
    position: Vec3,
    /// How far its underside is below the surface.
    keel: f32,
}

#[derive(Default)]
pub struct Splashing {
    bodies: BTreeMap<u64, Sighting>,
}

impl Splashing {
    pub fn shift_origin(&mut self, by: Vec3) {
        self.bodies.values_mut().for_each(|sighting| sighting.position -= by);
    }

    /// What a body has thrown up since it was last seen.
    pub fn follow(&mut self, id: u64, body: Option<Body>, time: Duration, waves: &Waves) -> Vec<Burst> {
        let before = self.bodies.remove(&id);
        // Asked again at the surface, as a fast stone may be through a pool's floor by now.
        let water_over = |body: Body| {
            let calm = body.position.with_y(body.position.y.max(waves.calm_height_at(body.position)));
            waves.water_at(body.position).or_else(|| before.as_ref().and_then(|_| waves.water_at(calm)))
        };
        let Some((body, water)) = body.and_then(|body| Some((body, water_over(body)?))) else { return vec![] };
        let half_height = (body.rotation.inverse() * Vec3::Y).abs().dot(body.size) / 2.0;
        let keel = water.height - body.position.y + half_height;
        self.bodies.insert(id, Sighting { time, position: body.position, keel });
        let Some(before) = before.filter(|before| before.time < time) else { return vec![] };

        let seconds = (time - before.time).as_secs_f32();
        let velocity = (body.position - before.position) / seconds;
        let sinking = (keel - before.keel) / seconds;
        if velocity.length() > FASTEST {
            return vec![];
        }
        let then = |share: f32| {
            let at = before.position.lerp(body.position, share).with_y(water.height);
            (at, before.time + (time - before.time).mul_f32(share.clamp(0.0, 1.0)))
        };
        let radius = (body.size.x * body.size.z / PI).sqrt().clamp(1e-3, 100.0);
        if before.keel <= 0.0 && keel > 0.0 && sinking > SPLASHING[0] + SPLASHING[1] * radius.sqrt() {
            let (at, time) = then(before.keel / (before.keel - keel));
            return vec![Burst::splash(at, velocity.with_y(-sinking), radius, time)];
        }

        let passing = (velocity - water.velocity).with_y(0.0);
        let speed = passing.length();
        if speed < SPRAYING || !(0.0..2.0 * half_height).contains(&keel) {
            return vec![];
        }
        let onward = passing / speed;
        let aside = Vec3::Y.cross(onward);
        let [bow, beam] = [onward, aside].map(|way| (body.rotation.inverse() * way).abs().dot(body.size) / 2.0);
        let last = PLOUGHING.steps_by(time);
        let steps = (PLOUGHING.steps_by(before.time) + 1).max(last.saturating_sub(MOST_STEPS))..=last;
        let throw = |(step, side): (u64, f32)| {
            let (at, time) = then((PLOUGHING.seconds_at(step) - before.time.as_secs_f64()) as f32 / seconds);
            // A bow that digs into a wave throws more.
            let lift = BOW_SPRAY.z * (speed - 0.5 * SPRAYING) + 1.5 * sinking.clamp(0.0, 0.5 * speed);
            let thrown = velocity.with_y(0.0) * BOW_SPRAY.x + aside * (side * BOW_SPRAY.y * speed) + Vec3::Y * lift;
            Burst::spray(
                at + onward * (0.85 * bow) + aside * (side * beam),
                thrown,
                (0.3 * beam).clamp(1e-3, 100.0),
                time,
            )
        };
        steps.flat_map(|step| [(step, -1.0), (step, 1.0)]).map(throw).collect()
    }
}
