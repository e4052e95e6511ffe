//! The four effects as components, and the last good parameters of each.

use std::ops::DerefMut;
use std::time::Duration;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::reflect::GetTypeRegistration;

use crate::failing::Failing;
use crate::{ClickWaveParams, GrabRippleParams, Params, TouchRippleParams, WaterParams};

/// A component that is an effect's parameters.
pub trait Effect:
    Component<Mutability = Mutable> + Default + GetTypeRegistration + DerefMut<Target: Params + Send + Sync>
{
}

/// A 3D surface. Endless water lies level at the y of its translation, and bounded water tilts with its transform.
#[derive(Component, Reflect, Debug, Clone, Default, Deref, DerefMut)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
pub struct Water(pub WaterParams);

/// Simulated ripples on this entity's [`Water`], sprite, material or [`RippledImage`](crate::RippledImage).
#[derive(Component, Reflect, Debug, Clone, Default, Deref, DerefMut)]
#[reflect(Component, Default)]
#[require(Pickable)]
pub struct ClickWave(pub ClickWaveParams);

/// Rings from each touch on this entity's sprite, material or [`RippledImage`](crate::RippledImage).
#[derive(Component, Reflect, Debug, Clone, Default, Deref, DerefMut)]
#[reflect(Component, Default)]
#[require(Pickable)]
pub struct TouchRipple(pub TouchRippleParams);

/// A disc that bends what 2D and 3D cameras see behind it.
#[derive(Component, Reflect, Debug, Clone, Default, Deref, DerefMut)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, RippleDisc)]
pub struct GrabRipple(pub GrabRippleParams);

/// On [`Water`], it compiles in each camera's first frame all that diving, wakes, lamps, hulls and fog may need later.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(Component, Default)]
pub struct WarmUp;

/// Entities that take a [`Splash`](crate::Splash).
pub type Rippling = Or<(With<ClickWave>, With<TouchRipple>, With<Water>)>;

impl Effect for Water {}
impl Effect for ClickWave {}
impl Effect for TouchRipple {}
impl Effect for GrabRipple {}

/// The shape and the life of a [`GrabRipple`].
#[derive(Component, Reflect, Debug, Clone)]
#[reflect(Component, Default)]
pub struct RippleDisc {
    /// Before the transform's scale.
    pub radius: f32,
    /// Multiplies its bend, from -10 to 10.
    pub strength: f32,
    /// Otherwise it lies in the entity's plane of x and y.
    pub faces_camera: bool,
    /// With one, it sends out a single band, and its entity is then despawned.
    pub lifetime: Option<Duration>,
    /// How long it has been there.
    pub age: Duration,
}

impl Default for RippleDisc {
    fn default() -> Self {
        Self { radius: 1.0, strength: 1.0, faces_camera: true, lifetime: None, age: Duration::ZERO }
    }
}

impl RippleDisc {
    /// One band that spreads to `radius` in `lifetime`.
    pub fn burst(radius: f32, lifetime: Duration) -> Self {
        Self { radius, lifetime: Some(lifetime), ..default() }
    }
}

/// What is drawn: the parameters as they were when they were last valid.
#[derive(Component, Default)]
pub struct Checked<E: Effect> {
    pub good: E,
    failing: Failing,
}

/// In `PostUpdate`. Parameters are final after it.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Checking;

pub fn plugin(app: &mut App) {
    fn add<E: Effect>(app: &mut App) {
        app.register_type::<E>().register_required_components::<E, Checked<E>>();
        app.add_systems(PostUpdate, check::<E>.in_set(Checking));
    }
    app.add_plugins((add::<Water>, add::<ClickWave>, add::<TouchRipple>, add::<GrabRipple>));
    app.register_type::<WarmUp>().register_type::<RippleDisc>().add_systems(PreUpdate, age_discs);
}

pub fn check<E: Effect>(mut effects: Query<(Entity, &E, &mut Checked<E>), Changed<E>>) {
    for (entity, effect, mut checked) in &mut effects {
        if checked.failing.report(entity, effect.validate()).is_some() {
            *checked.good = **effect;
        }
    }
}

fn age_discs(mut commands: Commands, time: Res<Time>, mut discs: Query<(Entity, &mut RippleDisc)>) {
    for (entity, mut disc) in &mut discs {
        disc.age += time.delta();
        if disc.lifetime.is_some_and(|lifetime| disc.age >= lifetime) {
            commands.entity(entity).try_despawn();
        }
    }
}
