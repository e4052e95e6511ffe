//! The water as game code sees it, with no device.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::time::TimeSystems;
use minamo_water::{Ripples, Waves};

use crate::effects::{Checked, check};
use crate::{SurfacePoint, Water};

/// Write it in the frame in which you move your world's origin, so that what was at `p` is now at `p - by`. Waves and
/// wakes then stay where they are. Move the water's own `Transform` as you do all the others.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
pub struct ShiftOrigin {
    /// In metres.
    pub by: Vec3,
}

impl ShiftOrigin {
    /// The sum of those that are unread. The main world and the renderer must agree on it.
    pub(crate) fn total(shifts: &mut MessageReader<Self>) -> Vec3 {
        shifts.read().map(|shift| shift.by).filter(|by| by.is_finite()).sum()
    }
}

/// What the main world knows of one water.
#[derive(Component, Default)]
pub struct Calculated {
    pub waves: Option<Waves>,
    /// From the renderer, while they are wanted.
    pub ripples: Ripples,
    pub wants_ripples: AtomicBool,
}

/// Answers for the water at this frame's time. Of several waters over a point, the one nearest to its height answers.
/// There is none beside bounded water, or below its floor, which is `depth` down.
#[derive(SystemParam)]
pub struct WaterSurface<'w, 's> {
    waters: Query<'w, 's, (Entity, &'static Calculated), With<Water>>,
}

impl WaterSurface<'_, '_> {
    /// The surface over or under `point`, with its ripples and wakes. Those come from the GPU, a few frames late.
    pub fn at(&self, point: Vec3) -> Option<SurfacePoint> {
        let (_, water, surface) = self.find(point)?;
        water.wants_ripples.store(true, Relaxed);
        Some(water.ripples.add_to(surface, point.xz()))
    }

    /// The waves alone, which are the same on every machine.
    pub fn waves_at(&self, point: Vec3) -> Option<SurfacePoint> {
        self.find(point).map(|(.., surface)| surface)
    }

    /// The entity of the water there.
    pub fn water_at(&self, point: Vec3) -> Option<Entity> {
        self.find(point).map(|(entity, ..)| entity)
    }

    /// What the water does to a body, for a physics engine to apply.
    pub fn push(&self, hull: &crate::Buoyancy, motion: &crate::Motion, feels_wakes: bool) -> crate::Push {
        hull.push_in(motion, |point| self.felt_at(point, feels_wakes))
    }

    pub(crate) fn felt_at(&self, point: Vec3, feels_wakes: bool) -> Option<SurfacePoint> {
        if feels_wakes { self.at(point) } else { self.waves_at(point) }
    }

    fn find(&self, point: Vec3) -> Option<(Entity, &Calculated, SurfacePoint)> {
        let found = self
            .waters
            .iter()
            .filter_map(|(entity, water)| Some((entity, water, water.waves.as_ref()?.water_at(point)?)));
        found.min_by(|a, b| (a.2.height - point.y).abs().total_cmp(&(b.2.height - point.y).abs()))
    }
}

pub fn plugin(app: &mut App) {
    app.register_required_components::<Water, Calculated>();
    // New water has not been checked yet.
    app.add_systems(First, (check::<Water>, update).chain().after(TimeSystems));
}

fn update(
    time: Res<Time<Virtual>>,
    mut shifts: MessageReader<ShiftOrigin>,
    mut waters: Query<(&Checked<Water>, &GlobalTransform, &mut Calculated), With<Water>>,
) {
    let shift = ShiftOrigin::total(&mut shifts);
    for (water, transform, mut calculated) in &mut waters {
        let transform = transform.to_matrix();
        if minamo_core::check_transform("", &transform).is_ok() {
            let waves =
                calculated.waves.get_or_insert_with(|| Waves::new(&water.good, transform, time.elapsed(), None));
            waves.shift_origin(shift);
            waves.update(&water.good, transform, time.elapsed(), None);
        }
    }
}
