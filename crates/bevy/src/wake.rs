//! Entities that push the water as they move.

use bevy::prelude::*;
use minamo_click_wave::Body;

use crate::effects::{Checked, Checking};
use crate::{ClickWave, ClickWaveParams, Water, WaterSurface};

/// Leaves a wake and foam, however the entity is moved. Water with no [`ClickWave`] gets one for it.
#[derive(Component, Reflect, Debug, Clone)]
#[reflect(Component)]
#[require(Transform, Wading)]
pub struct Wake {
    /// The hull's beam, height and length, about the entity's origin. Its bow points forwards.
    pub size: Vec3,
    /// Whether endless water's ripples follow it. Of several, they follow one.
    pub is_followed: bool,
}

impl Wake {
    /// A hull of this size that the ripples follow.
    pub fn new(size: Vec3) -> Self {
        Self { size, is_followed: true }
    }
}

/// The water that a [`Wake`] is over, and how it lies in it.
#[derive(Component, Default)]
pub struct Wading(pub Option<(Entity, Body)>);

pub fn plugin(app: &mut App) {
    app.register_type::<Wake>();
    app.add_systems(PostUpdate, (add_ripples.before(Checking), measure.after(TransformSystems::Propagate)));
}

fn measure(time: Res<Time>, surface: WaterSurface, mut wakes: Query<(&Wake, &GlobalTransform, &mut Wading)>) {
    for (Wake { size, .. }, transform, mut wading) in wakes.iter_mut().filter(|_| time.delta_secs() > 0.0) {
        let at = transform.translation();
        wading.0 = surface.water_at(at).zip(surface.waves_at(at)).map(|(water, point)| {
            let mut body = Body {
                heading: transform.forward().xz().normalize_or(Vec2::X),
                length: size.z,
                ..Body::round(at.xz(), size.x, (point.height - at.y + size.y / 2.0).min(size.y))
            };
            if let Some((_, before)) = wading.0 {
                let moved = body.position - before.position;
                body.velocity = vec3(moved.x, before.draught - body.draught, moved.y) / time.delta_secs();
            }
            (water, body)
        });
    }
}

fn add_ripples(
    mut commands: Commands,
    wakes: Query<&Wading, With<Wake>>,
    waters: Query<&Checked<Water>, Without<ClickWave>>,
) {
    for (entity, _) in wakes.iter().filter_map(|wading| wading.0) {
        if let Ok(Checked { good: water, .. }) = waters.get(entity) {
            let size = ClickWaveParams::WAKE.size.min(if water.endless { f32::MAX } else { water.size });
            let ripples = ClickWave(ClickWaveParams { size, ..ClickWaveParams::WAKE });
            commands.entity(entity).try_insert_if_new((ripples, Pickable::IGNORE));
        }
    }
}
