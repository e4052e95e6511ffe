//! The water as game code sees it, with no device.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::time::TimeSystems;
use minamo_water::{Ripples, Waves};

use crate::effects::{Checked, check};
use crate::{SurfacePoint, Water};

#[derive(Component, Default)]
pub struct Surface {
    waves: Option<Waves>,
    pub level: f32,
    /// From the world to where bounded water reaches from -1 to 1 along x and z.
    pub bounds: Option<Mat4>,
    current: Vec3,
    /// From the renderer, while they are wanted.
    pub ripples: Ripples,
    pub wants_ripples: AtomicBool,
}

/// Whether water with these [`Surface::bounds`] lies over or under `point`.
pub fn is_within(bounds: Option<Mat4>, point: Vec3) -> bool {
    bounds.is_none_or(|bounds| bounds.transform_point3(point).xz().abs().max_element() <= 1.0)
}

impl Surface {
    pub fn covers(&self, point: Vec3) -> bool {
        self.waves.is_some() && is_within(self.bounds, point)
    }

    pub fn waves_at(&self, at: Vec2) -> Option<SurfacePoint> {
        let point = self.waves.as_ref()?.surface_at(at);
        Some(SurfacePoint { velocity: point.velocity + self.current, ..point })
    }

    fn update(&mut self, water: &Water, transform: Mat4, time: Duration) {
        match &mut self.waves {
            Some(waves) => waves.update(water, transform, time, None),
            None => self.waves = Some(Waves::new(water, transform, time, None)),
        }
        self.bounds =
            (!water.is_endless()).then(|| Mat4::from_scale(Vec3::splat(2.0 / water.size)) * transform.inverse());
        let current = Vec2::from_angle(water.wind_angle.to_radians()) * water.flow_speed;
        (self.level, self.current) = (transform.w_axis.y, vec3(current.x, 0.0, current.y));
    }
}

/// Answers for the water at this frame's time. Of several waters over a point, the one nearest to its height answers.
#[derive(SystemParam)]
pub struct WaterSurface<'w, 's> {
    surfaces: Query<'w, 's, (Entity, &'static Surface), With<Water>>,
}

impl WaterSurface<'_, '_> {
    /// The surface over or under `point`, with its ripples and wakes. Those come from the GPU, a few frames late.
    pub fn at(&self, point: Vec3) -> Option<SurfacePoint> {
        let (_, surface) = self.find(point)?;
        surface.wants_ripples.store(true, Relaxed);
        Some(surface.ripples.add_to(surface.waves_at(point.xz())?, point.xz()))
    }

    /// The waves alone, which are the same on every machine.
    pub fn waves_at(&self, point: Vec3) -> Option<SurfacePoint> {
        self.find(point)?.1.waves_at(point.xz())
    }

    /// The entity of the water there.
    pub fn water_at(&self, point: Vec3) -> Option<Entity> {
        self.find(point).map(|(entity, _)| entity)
    }

    /// What the water does to a body, for a physics engine to apply.
    pub fn push(&self, hull: &crate::Buoyancy, motion: &crate::Motion, feels_wakes: bool) -> crate::Push {
        let dry = SurfacePoint { height: f32::MIN, normal: Vec3::Y, velocity: Vec3::ZERO };
        let ask = if feels_wakes { Self::at } else { Self::waves_at };
        hull.push(motion, |at| ask(self, vec3(at.x, motion.position.y, at.y)).unwrap_or(dry))
    }

    fn find(&self, point: Vec3) -> Option<(Entity, &Surface)> {
        let gap = |(_, surface): &(Entity, &Surface)| (surface.level - point.y).abs();
        self.surfaces.iter().filter(|(_, surface)| surface.covers(point)).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }
}

pub fn plugin(app: &mut App) {
    // New water has not been checked yet.
    app.add_systems(First, (check::<Water>, update).chain().after(TimeSystems));
}

fn update(time: Res<Time<Virtual>>, mut waters: Query<(&Checked<Water>, &GlobalTransform, &mut Surface), With<Water>>) {
    for (water, transform, mut surface) in &mut waters {
        if minamo_core::check_transform("", &transform.to_matrix()).is_ok() {
            surface.update(&water.good, transform.to_matrix(), time.elapsed());
        }
    }
}
