//! A small river among boulders, which falls towards +z in steps and pools.

use std::sync::OnceLock;
use std::time::Duration;

use glam::{Mat4, Vec2, Vec3};
use minamo_core::{Random, Result};
use minamo_flow::FlowState;

use super::ground;
use crate::model::Model;
use crate::nature::{self, bumps, ease, lift};
use crate::plan::Plan;
use crate::{Orbit, Valley};

const SIZE: Vec2 = Vec2::new(18.0, 64.0);
const CELL: f32 = 0.125;

/// The z of each ledge, and its share of the highest one's drop.
const LEDGES: [(f32, f32); 6] = [(-21.0, 0.9), (-14.5, 1.0), (-8.0, 0.8), (-2.8, 1.0), (9.0, 0.7), (18.0, 0.8)];

const SPRING: f32 = -28.0;

pub struct Brook {
    /// Of the highest ledge, in metres.
    drop: f32,
    /// Of the reaches between ledges.
    slope: f32,
    /// In m³/s.
    discharge: f32,
    /// Scales the boulders.
    boulders: f32,
    orbit: Orbit,
    settled: OnceLock<Result<FlowState>>,
}

pub static RIVER: Brook = Brook {
    drop: 0.2,
    slope: 0.006,
    discharge: 1.7,
    boulders: 1.0,
    orbit: Orbit::new(8.0, 20.0, 7.5).at_height(0.3),
    settled: OnceLock::new(),
};

pub static STREAM: Brook = Brook {
    drop: 0.65,
    slope: 0.02,
    discharge: 2.2,
    boulders: 1.3,
    orbit: Orbit::new(12.0, 15.0, 7.0).at_height(0.3),
    settled: OnceLock::new(),
};

fn middle(z: f32) -> f32 {
    2.2 * (z * 0.17).sin()
}

/// 0 in midstream and about 1 at the banks. The valley closes behind the spring.
fn outwardness(at: Vec2) -> f32 {
    (at.x - middle(at.y)).abs() / 3.1 + 0.08 * bumps(at * 0.4) + 6.0 * ease(SPRING, SPRING - 12.0, at.y)
}

impl Brook {
    /// About where the water stands. `softness` is the length of a ledge.
    fn level(&self, at: Vec2, softness: f32) -> f32 {
        let along = at.y + 0.7 * bumps(at * 0.35);
        let drop =
            |(z, share): (f32, f32)| self.drop * share * (ease(z + softness, z - softness, along) - f32::from(z > 0.0));
        // It leaves over a brow, which hides where the simulation ends.
        LEDGES.map(drop).iter().sum::<f32>() - self.slope * at.y.clamp(-40.0, 40.0) - 7.0 * ease(26.0, 48.0, at.y)
    }

    fn ground(&self, at: Vec2) -> f32 {
        let out = outwardness(at);
        let below =
            |(z, share): (f32, f32)| share * share * ease(z - 0.5, z + 1.8, at.y) * ease(z + 6.5, z + 3.0, at.y);
        let depth = 0.3 + 0.65 * LEDGES.map(below).iter().sum::<f32>();
        self.level(at, 0.35 + 2.0 * ease(0.9, 2.0, out)) + 0.8 * ease(0.75, 1.9, out)
            - 0.06
            - depth * ease(1.05, 0.2, out)
            + 0.04 * bumps(at)
            + 0.025 * bumps(at * 2.1)
            + 5.0 * ease(2.0, 16.0, out) * (1.0 + 0.5 * bumps(at * 0.05))
    }

    fn rocks(&self) -> Model {
        let mut model = Model::default();
        for index in 0..170 {
            let mut random = Random::new(14, index);
            let (mut z, side) = (random.range(-30.0, 27.0), random.range(-1.0, 1.0));
            let across = if index % 3 == 0 { side * 2.5 } else { side.signum() * random.range(2.6, 3.6) };
            // Boulders gather on the ledges.
            if index % 6 == 0 {
                z = LEDGES[index as usize / 6 % LEDGES.len()].0 + random.range(-0.8, 0.4);
            }
            let at = Vec2::new(middle(z) + across, z);
            let radius = (0.2 + 0.42 * random.unit().powi(2)) * self.boulders;
            nature::rock(
                &mut model,
                lift(at, self.ground(at) + 0.1 * radius),
                Vec3::new(1.1, 1.0, 1.1) * radius,
                index,
            );
        }
        model
    }

    pub fn build(&'static self, model: &mut Model) -> Plan {
        let ground = |at: Vec2| self.ground(at);
        let rocks = self.rocks();
        let land = ground::land(SIZE, CELL, ground, &rocks);
        ground::draw(model, &land, 2, 200.0, ground, |at| {
            Vec3::new(0.0, ease(1.05, 1.35, outwardness(at)), 0.8 * ease(2.5, 6.0, outwardness(at)))
        });
        model.add(&rocks, Mat4::IDENTITY, Vec3::ONE);
        let bank = |at: Vec2| (1.25..2.6).contains(&outwardness(at)).then(|| (ground(at), 0.36));
        nature::plant(model, &nature::tuft(7, 0.06, 0.8), 14_000, 16.0, bank);
        nature::plant(model, &nature::fir(150), 1500, 60.0, |at| {
            (3.0..9.0).contains(&outwardness(at)).then(|| (ground(at), 6.5))
        });
        let valley = Valley {
            land,
            script: vec![],
            springs: vec![(Vec2::new(middle(SPRING), SPRING), self.discharge)],
            level: Box::new(|at| if outwardness(at) < 1.2 { self.level(at, 0.35) } else { f32::NAN }),
            settling: Duration::from_secs(20),
            settled: Some(&self.settled),
        };
        Plan { valley: Some(valley), ..Plan::new(self.orbit, 22.0, 0.002) }
    }
}
