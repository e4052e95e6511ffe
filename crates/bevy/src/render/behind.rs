//! Water hides what is drawn behind it later, so transparent things on its far side are drawn first as well.

use bevy::camera::primitives::Aabb;
use bevy::core_pipeline::core_3d::{Transparent3d, TransparentSortingInfo3d};
use bevy::core_pipeline::oit::OrderIndependentTransparencySettings;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_phase::{TrackedRenderPass, ViewSortedRenderPhases};
use bevy::render::renderer::{RenderContext, ViewQuery};

use super::light::Light;
use super::main_pass::MainPass;
use super::water::Waters;

/// Where the transparent things are now. Their phase items only say where they were when they were queued.
#[derive(Resource, Default)]
pub struct Centers(EntityHashMap<Vec3>);

pub fn extract(
    mut centers: ResMut<Centers>,
    phases: Res<ViewSortedRenderPhases<Transparent3d>>,
    things: Extract<Query<(&GlobalTransform, &Aabb)>>,
) {
    let center = |entity| {
        things.get(entity).ok().map(|(transform, bounds)| (entity, transform.transform_point(bounds.center.into())))
    };
    centers.0 =
        phases.values().flat_map(|phase| phase.items.keys()).filter_map(|(_, main)| center(main.id())).collect();
}

pub fn draw(
    world: &World,
    view: ViewQuery<MainPass, Without<OrderIndependentTransparencySettings>>,
    (waters, light, phases): (Res<Waters>, Res<Light>, Res<ViewSortedRenderPhases<Transparent3d>>),
    centers: Res<Centers>,
    mut context: RenderContext,
) {
    let camera = view.entity();
    let main = view.into_inner();
    let Some(((_, layers), phase)) = light.cameras.get(&camera).zip(phases.get(&main.view.retained_view_entity)) else {
        return;
    };
    let eye = main.view.world_from_view.translation();
    let is_behind = |item: &Transparent3d| {
        let TransparentSortingInfo3d::Sorted { mesh_center: at, .. } = item.sorting_info else { return false };
        waters.hide(layers, eye, centers.0.get(&item.entity.1.id()).copied().unwrap_or(at))
    };
    let mut batches = vec![];
    let mut first = 0;
    while let Some((_, item)) = phase.items.get_index(first) {
        let batch = first..(first + item.batch_range.len().max(1)).min(phase.items.len());
        first = batch.end;
        batches.extend(phase.items[batch.clone()].values().any(is_behind).then_some(batch));
    }
    if !batches.is_empty() {
        let device = context.render_device().clone();
        let mut pass = TrackedRenderPass::new(&device, main.begin(context.command_encoder(), "behind water"));
        if let Err(error) =
            batches.into_iter().try_for_each(|batch| phase.render_range(&mut pass, world, camera, batch))
        {
            error!("cannot draw what is behind the water: {error:?}");
        }
    }
}
