//! The user's own land, as a block cut out of the world.

use std::time::Duration;

use glam::{Vec2, Vec3};
use minamo_flow::Land;

use crate::model::{Material, Model, rgb};
use crate::nature::lift;
use crate::plan::Plan;
use crate::{Orbit, Valley};

/// The most cells along a side of the mesh.
const FINEST: u32 = 1024;

pub fn build(land: &Land, model: &mut Model) -> Plan {
    let side = land.size().max_element();
    let inner = (land.cells() - 1).clamp(glam::UVec2::ONE, glam::UVec2::splat(FINEST));
    // A vertex on the middle of each cell, and a row more on each edge.
    let cells = inner + 2;
    let place = |uv: Vec2| {
        let share = ((uv * cells.as_vec2()).round() - 1.0) / inner.as_vec2();
        let between_middles = (land.size() - land.cell_size()).max(Vec2::splat(land.cell_size() / 2.0));
        ((share - 0.5) * between_middles).clamp(-land.size() / 2.0, land.size() / 2.0)
    };
    model.surface(cells.into(), Material::Ground, |uv| {
        (lift(place(uv), land.height_at(place(uv))), Vec3::new(0.0, 1.0, 0.1))
    });

    let [lowest, highest] = [f32::min, f32::max].map(|pick| land.heights().iter().copied().reduce(pick).unwrap_or(0.0));
    for (start, way) in [(Vec2::Y, Vec2::X), (Vec2::ONE, Vec2::NEG_Y), (Vec2::X, Vec2::NEG_X), (Vec2::ZERO, Vec2::Y)] {
        model.surface([cells.as_vec2().dot(way.abs()) as u32, 1], Material::Rock, |uv| {
            let at = place(start + way * uv.x);
            (lift(at, if uv.y == 0.0 { land.height_at(at) } else { lowest - 0.02 * side }), rgb(0x6b5a48))
        });
    }

    let reach = side.max(highest - lowest);
    let valley = Valley {
        land: land.clone(),
        script: vec![],
        springs: vec![],
        level: Box::new(|_| f32::NAN),
        settling: Duration::ZERO,
        settled: None,
    };
    Plan {
        valley: Some(valley),
        ..Plan::new(Orbit::new(8.0, 56.0, (1.27 * reach).max(0.5)), 0.8 * reach, 0.06 / reach)
    }
}
