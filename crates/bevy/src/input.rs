//! Drops and fingers: from messages, and from Bevy's picking.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::SystemParam;
use bevy::picking::PickingSystems;
use bevy::picking::backend::ray::RayMap;
use bevy::picking::backend::{HitData, PointerHits};
use bevy::picking::pointer::PointerId;
use bevy::prelude::*;
use bevy::sprite::Anchor;

use crate::effects::Rippling;
use crate::surface::Calculated;
use crate::{Gesture, RippledImage, Water};

/// Something that happens to an entity's [`Water`], [`ClickWave`](crate::ClickWave) or [`TouchRipple`](crate::TouchRipple).
#[derive(Message, Debug, Clone, Copy, PartialEq)]
pub struct Splash {
    /// Whose ripples.
    pub entity: Entity,
    /// On water, the world's x and z. On a picture, its UV, from (0, 0) at the top left to (1, 1).
    pub at: Vec2,
    /// What happens there. A `TouchRipple` starts a ring at a drop and at a press.
    pub gesture: Gesture,
}

impl Splash {
    /// A drop of the usual size and strength.
    pub fn drop(entity: Entity, at: Vec2) -> Self {
        Self { entity, at, gesture: Gesture::Drop { size: 1.0, strength: 1.0 } }
    }
}

pub fn plugin(app: &mut App) {
    let picking = resource_exists::<Messages<PointerPress>>;
    let systems = (pick_water.in_set(PickingSystems::Backend), follow_pointers.after(PickingSystems::Hover));
    app.add_systems(PreUpdate, systems.run_if(picking));
}

type PickableWater<'a> = (Entity, &'a Calculated, &'a InheritedVisibility, Option<&'a RenderLayers>);

fn pick_water(
    rays: Res<RayMap>,
    cameras: Query<(&Camera, Option<&RenderLayers>), With<Camera3d>>,
    waters: Query<PickableWater, (With<Water>, With<Pickable>)>,
    mut hits: MessageWriter<PointerHits>,
) {
    for (id, ray) in rays.iter() {
        let Ok((camera, seen)) = cameras.get(id.camera) else { continue };
        let hit = |(entity, surface, shows, layers): PickableWater| {
            let is_seen = shows.get() && seen.unwrap_or_default().intersects(layers.unwrap_or_default());
            let waves = surface.waves.as_ref().filter(|_| is_seen)?;
            let at = waves.hit(&minamo_core::Ray { origin: ray.origin, direction: *ray.direction })?;
            Some((entity, HitData::new(id.camera, at.distance(ray.origin), Some(at), Some(waves.normal_at(at.xz())))))
        };
        let picks: Vec<_> = waters.iter().filter_map(hit).collect();
        if !picks.is_empty() {
            hits.write(PointerHits::new(id.pointer, picks, camera.order as f32));
        }
    }
}

/// Turns picking's hits into the places that a [`Splash`] names.
#[derive(SystemParam)]
struct Places<'w, 's> {
    rippling: Query<'w, 's, Has<Water>, Rippling>,
    sprites: Query<'w, 's, (&'static Sprite, &'static Anchor, &'static GlobalTransform, &'static RippledImage)>,
    images: Res<'w, Assets<Image>>,
    atlases: Option<Res<'w, Assets<TextureAtlasLayout>>>,
    meshes: MeshRayCast<'w, 's>,
}

impl Places<'_, '_> {
    fn of(&mut self, entity: Entity, hit: &HitData) -> Option<Vec2> {
        let position = hit.position?;
        if self.rippling.get(entity).ok()? {
            return Some(position.xz());
        }
        if let Ok((sprite, anchor, transform, rippled)) = self.sprites.get(entity) {
            let own = transform.affine().inverse().transform_point3(position).xy();
            let pixel = sprite.compute_pixel_space_point(own, *anchor, &self.images, self.atlases.as_ref()?).ok()?;
            let rect = rippled.rect?.as_rect();
            return Some((pixel - rect.min) / rect.size());
        }
        // Picking does not pass the UV on.
        let normal = Dir3::new(hit.normal?).ok()?;
        let filter = |other| other == entity;
        let ray = Ray3d::new(position + normal * 1e-3 * hit.depth, -normal);
        self.meshes.cast_ray(ray, &MeshRayCastSettings::default().with_filter(&filter)).first()?.1.uv
    }
}

fn follow_pointers(
    (mut presses, mut moves): (MessageReader<PointerPress>, MessageReader<PointerMove>),
    (mut releases, mut outs): (MessageReader<PointerRelease>, MessageReader<PointerOut>),
    mut places: Places,
    mut held: Local<Vec<(Entity, PointerId)>>,
    mut splashes: MessageWriter<Splash>,
) {
    // From the top down, to leave the small numbers to game code.
    let finger = |pointer: PointerId| u64::MAX - pointer.get_touch_id().map_or(0, |touch| touch.saturating_add(1));
    for PointerPress { entity, pointer, hit, .. } in
        presses.read().filter(|press| press.button == PointerButton::Primary)
    {
        if let Some(at) = places.of(*entity, hit) {
            held.push((*entity, pointer.id));
            splashes.write(Splash { entity: *entity, at, gesture: Gesture::Press(finger(pointer.id)) });
        }
    }
    for PointerMove { entity, pointer, hit, .. } in
        moves.read().filter(|moved| held.contains(&(moved.entity, moved.pointer.id)))
    {
        let gesture = Gesture::Stroke(finger(pointer.id));
        splashes.write_batch(places.of(*entity, hit).map(|at| Splash { entity: *entity, at, gesture }));
    }
    let ends =
        releases.read().map(|up| (up.entity, up.pointer.id)).chain(outs.read().map(|out| (out.entity, out.pointer.id)));
    let ends: Vec<_> = ends.collect();
    for (entity, pointer) in held.extract_if(.., |held| ends.contains(held) || !places.rippling.contains(held.0)) {
        splashes.write(Splash { entity, at: Vec2::ZERO, gesture: Gesture::Lift(finger(pointer)) });
    }
}
