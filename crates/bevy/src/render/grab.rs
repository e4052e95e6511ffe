//! Grab ripples, after the transparent pass. Those with the same parameters and layers share one grab and one draw.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::sync_world::RenderEntity;
use minamo_core::Target;
use minamo_grab_ripple::{GrabRippleView, Placement, Ripple};

use super::main_pass::MainPass;
use super::now::Now;
use crate::effects::Checked;
use crate::failing::Failing;
use crate::{GrabRipple, RippleDisc};

#[derive(Resource, Default)]
pub struct Grabs {
    /// Groups are reused from frame to frame, and one is kept for its shaders.
    groups: Vec<Group>,
    cameras: EntityHashMap<RenderLayers>,
}

struct Group {
    effect: minamo_grab_ripple::GrabRipple,
    layers: RenderLayers,
    /// One of its ripples, to name in an error.
    entity: Entity,
    views: EntityHashMap<(GrabRippleView, Failing)>,
    failing: Failing,
}

type Parts<'a> = (
    Entity,
    &'a Checked<GrabRipple>,
    &'a RippleDisc,
    &'a GlobalTransform,
    &'a InheritedVisibility,
    Option<&'a RenderLayers>,
);
type Seeing<'a> = (RenderEntity, Option<&'a RenderLayers>);

pub fn extract(
    mut grabs: ResMut<Grabs>,
    (device, now): (Res<RenderDevice>, Res<Now>),
    ripples: Extract<Query<Parts, With<GrabRipple>>>,
    cameras: Extract<Query<Seeing, With<Camera>>>,
) -> Result {
    grabs.cameras = cameras.iter().map(|(camera, layers)| (camera, layers.cloned().unwrap_or_default())).collect();
    let groups = &mut grabs.groups;
    let mut used = 0;
    groups.iter_mut().for_each(|group| group.effect.ripples.clear());
    for (entity, Checked { good: params, .. }, disc, transform, shows, layers) in &ripples {
        let radius = disc.radius * transform.scale().abs().max_element();
        if !shows.get() || radius == 0.0 {
            continue;
        }
        let layers = layers.unwrap_or_default();
        let index = groups[..used]
            .iter()
            .position(|group| group.effect.params == **params && group.layers == *layers)
            .unwrap_or(used);
        if index == groups.len() {
            let new =
                || minamo_grab_ripple::GrabRipple::new(device.wgpu_device(), &Target::new(crate::picture::FORMAT));
            let effect = groups.first().map_or_else(new, |first| first.effect.new_sibling())?;
            groups.push(Group { effect, layers: default(), entity, views: default(), failing: default() });
        }
        let group = &mut groups[index];
        let mut ripple = Ripple::facing(transform.translation(), radius).strength(disc.strength);
        if !disc.faces_camera {
            ripple.placement = Placement::World(transform.to_matrix() * Mat4::from_scale(Vec3::splat(disc.radius)));
        }
        ripple.life = disc.lifetime.map(|lifetime| (now.saturating_sub(disc.age), lifetime));
        group.effect.params = **params;
        group.layers = layers.clone();
        group.entity = entity;
        used = used.max(index + 1);
        group.effect.ripples.push(ripple);
    }
    groups.truncate(used.max(1));
    Ok(())
}

pub fn update(mut grabs: ResMut<Grabs>, now: Res<Now>, queue: Res<RenderQueue>, mut context: RenderContext) {
    let Grabs { groups, cameras } = &mut *grabs;
    for Group { effect, entity, views, failing, .. } in groups {
        views.retain(|camera, _| cameras.contains_key(camera));
        if !effect.ripples.is_empty() {
            failing.report(*entity, effect.update(&queue, context.command_encoder(), **now));
        }
    }
}

pub fn draw(view: ViewQuery<MainPass>, mut grabs: ResMut<Grabs>, queue: Res<RenderQueue>, mut context: RenderContext) {
    let (camera, main) = (view.entity(), view.into_inner());
    let Grabs { groups, cameras } = &mut *grabs;
    let is_seen = |group: &&mut Group| {
        !group.effect.ripples.is_empty()
            && !group.failing.is_failing()
            && cameras.get(&camera).is_some_and(|layers| layers.intersects(&group.layers))
    };
    for Group { effect, entity, views, .. } in groups.iter_mut().filter(is_seen) {
        if !views.contains_key(&camera) {
            views.extend(effect.new_view(&main.target()).map(|view| (camera, (view, default()))));
        }
        let (Some((view, failing)), encoder) = (views.get_mut(&camera), context.command_encoder()) else { continue };
        let prepared = view.set_target(&main.target()).and_then(|()| {
            view.camera = main.lens();
            effect.prepare_view(view, &queue, encoder, main.backdrop())
        });
        if failing.report(*entity, prepared).is_some() {
            view.draw(&mut main.begin(encoder, "grab ripples"));
        }
    }
}
