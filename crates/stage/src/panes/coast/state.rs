//! The water of a coast on all of its land, cell for cell.

use glam::{Vec2, Vec3, Vec3Swizzles};
use minamo_core::Result;
use minamo_flow::{Field, FlowState, Land};
use minamo_renderer::parallel;
use minamo_water::Waves;

/// The solver's own `surf` where it has any, and elsewhere the open sea of `waves`, which know of `field`.
pub fn whole(land: &Land, surf: &FlowState, field: &Field<()>, waves: &Waves) -> Result<FlowState> {
    let (own, depths, velocities) = (surf.land(), surf.depths(), surf.velocities());
    let water_at = |ground: Vec3| {
        let at = ground.xz();
        let cell = ((at - own.place_of(Vec2::ZERO)) / own.cell_size()).floor().as_ivec2().as_uvec2();
        let is_offshore = field.shore.iter().any(|shore| shore.offing.at(at).x >= 1.0);
        let (level, velocity) = if cell.cmplt(own.cells()).all() && !is_offshore {
            let index = (cell.y * own.cells().x + cell.x) as usize;
            (Some(depths[index] + own.heights()[index]).filter(|_| depths[index] > 0.0), velocities[index])
        } else {
            waves.water_at(ground).map_or((None, Vec2::ZERO), |water| (Some(water.height), water.velocity.xz()))
        };
        level.filter(|level| *level > ground.y).map_or(Vec3::ZERO, |level| velocity.extend(level - ground.y))
    };
    let mut water: Vec<Vec3> = land.points().collect();
    parallel::for_each_chunk(&mut water, 4096, |_, points| {
        points.iter_mut().for_each(|point| *point = water_at(*point))
    });
    let (depths, velocities): (Vec<_>, Vec<_>) = water.iter().map(|water| (water.z, water.xy())).unzip();
    FlowState::from_water(land.clone(), &depths, &velocities)
}
