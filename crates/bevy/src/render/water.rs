//! Water, with its ripples, between the opaque and the transparent pass.

use std::sync::atomic::Ordering::Relaxed;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::{PendingCommandBuffers, RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::texture::GpuImage;
use bevy::render::{Extract, MainWorld};
use minamo_click_wave::{Body, Simulation};
use minamo_core::Target;
use minamo_water::{Green, Hull, Patch, WaterView};

use super::light::{Light, Shadows};
use super::{MainPass, Now, feed};
use crate::effects::Checked;
use crate::surface::{Surface, is_within};
use crate::wake::Wading;
use crate::*;

#[derive(Resource, Default)]
pub struct Waters {
    /// By their entities in the main world.
    all: EntityHashMap<Instance>,
    hulls: Vec<Hull>,
    /// Never drawn. They keep the compiled shaders that all instances share.
    prototypes: Option<(minamo_water::Water, Simulation, wgpu::TextureView)>,
}

/// What the components say in this frame.
struct Wanted {
    params: WaterParams,
    transform: Mat4,
    bounds: Option<Mat4>,
    /// None of them while it is hidden.
    layers: RenderLayers,
    ripples: Option<ClickWaveParams>,
    splashes: Vec<Splash>,
    bodies: Vec<(Entity, Body)>,
    followed: Option<Vec2>,
}

struct Instance {
    wanted: Wanted,
    live: Option<Live>,
    failing: Failing,
}

struct Live {
    water: minamo_water::Water,
    sky: wgpu::TextureView,
    ripples: Option<Simulation>,
    bodies: EntityHashSet,
    views: EntityHashMap<(Option<WaterView>, Failing)>,
}

impl Waters {
    /// Whether water that these layers see lies between `eye` and `at`.
    pub fn hide(&self, layers: &RenderLayers, eye: Vec3, at: Vec3) -> bool {
        self.all.values().any(|Instance { wanted, .. }| {
            let share = (wanted.transform.w_axis.y - eye.y) / (at.y - eye.y);
            wanted.layers.intersects(layers)
                && (0.0..1.0).contains(&share)
                && is_within(wanted.bounds, eye.lerp(at, share))
        })
    }
}

type Shown<'a> = (&'a GlobalTransform, &'a InheritedVisibility, Option<&'a RenderLayers>);
type Parts<'a> = (Entity, &'a Checked<Water>, Shown<'a>, &'a Surface, Option<(&'a ClickWave, &'a Checked<ClickWave>)>);

pub fn extract(
    mut waters: ResMut<Waters>,
    found: Extract<Query<Parts, With<Water>>>,
    wakes: Extract<Query<(Entity, &Wake, &Wading)>>,
    hulls: Extract<Query<(&DryHull, &GlobalTransform)>>,
    mut splashes: Extract<MessageReader<Splash>>,
) {
    let (splashes, mut before) = (splashes.read().copied().collect::<Vec<_>>(), std::mem::take(&mut waters.all));
    // A hull that is scaled to nothing holds no water back.
    let hulls = hulls.iter().map(|(hull, transform)| hull.0.at(transform.to_matrix()));
    waters.hulls = hulls.filter(|hull| minamo_core::check_transform("", &hull.transform).is_ok()).collect();
    for (entity, water, (transform, shows, layers), surface, ripples) in &found {
        let wading = wakes.iter().filter_map(|(id, wake, wading)| {
            wading.0.filter(|(water, _)| *water == entity).map(|(_, body)| (id, body, wake.is_followed))
        });
        let wading: Vec<_> = wading.collect();
        let followed = wading
            .iter()
            .filter(|(.., is_followed)| *is_followed && surface.bounds.is_none())
            .min_by_key(|(id, ..)| *id);
        let wanted = Wanted {
            params: *water.good,
            transform: transform.to_matrix(),
            bounds: surface.bounds,
            layers: if shows.get() { layers.cloned().unwrap_or_default() } else { RenderLayers::none() },
            ripples: ripples.map(|(_, ripples)| *ripples.good),
            splashes: splashes.iter().filter(|splash| splash.entity == entity).copied().collect(),
            // Its wake is behind it.
            followed: followed
                .zip(ripples)
                .map(|((_, body, _), (_, ripples))| body.position - body.heading * 0.25 * ripples.good.size),
            bodies: wading.iter().map(|(id, body, _)| (*id, *body)).collect(),
        };
        let (live, failing) = before.remove(&entity).map(|old| (old.live, old.failing)).unwrap_or_default();
        waters.all.insert(entity, Instance { wanted, live, failing });
    }
}

/// Hands game code the ripples that have been read back.
pub fn return_ripples(waters: Res<Waters>, mut main: ResMut<MainWorld>) {
    for (entity, live) in waters.all.iter().filter_map(|(entity, instance)| Some((*entity, instance.live.as_ref()?))) {
        if let Some(mut surface) =
            main.get_mut::<Surface>(entity).filter(|surface| surface.wants_ripples.swap(false, Relaxed))
        {
            surface.ripples = live.water.ripples().clone();
        }
    }
}

pub fn update(
    mut waters: ResMut<Waters>,
    (light, now, images): (Res<Light>, Res<Now>, Res<RenderAssets<GpuImage>>),
    (device, queue, mut pending): (Res<RenderDevice>, Res<RenderQueue>, ResMut<PendingCommandBuffers>),
) -> Result {
    let Waters { all, hulls, prototypes } = &mut *waters;
    let Some(sky) = images.get(light.sky).filter(|_| !all.is_empty()).map(|sky| &*sky.texture_view) else {
        return Ok(());
    };
    let (water, ripples, normal_map) = match prototypes {
        Some(prototypes) => prototypes,
        None => {
            let (device, target) = (device.wgpu_device(), Target::new(wgpu::TextureFormat::Rgba16Float));
            let normal_map =
                minamo_water::Image::decode(minamo_assets::NORMAL_MAP)?.upload_normal_map(device, &queue, Green::Up)?;
            let built_in = images.get(crate::sky::SKY.id()).map_or(sky, |sky| &sky.texture_view);
            let water = minamo_water::Water::new(device, &target, built_in, &normal_map)?;
            prototypes.insert((
                water,
                Simulation::new(device, 1.0, ClickWaveParams { resolution: 16, ..default() })?,
                normal_map,
            ))
        }
    };
    let mut encoder = device.create_command_encoder(&default());
    for (entity, Instance { wanted, live, failing }) in
        all.iter_mut().filter(|(_, it)| it.wanted.layers != RenderLayers::none())
    {
        let mut update = || {
            let live = match live {
                Some(live) => live,
                None => live.insert(Live {
                    water: water.new_sibling()?,
                    sky: normal_map.clone(),
                    ripples: None,
                    bodies: default(),
                    views: default(),
                }),
            };
            live.views.retain(|camera, _| light.cameras.contains_key(camera));
            if std::mem::replace(&mut live.sky, sky.clone()) != *sky {
                live.water.set_textures(sky, normal_map)?;
            }
            let stirred = live.stir(wanted, ripples, &queue, &mut encoder, &now);
            let water = &mut live.water;
            (water.params, water.transform, water.sun) =
                (wanted.params, wanted.transform, light.sun.map(|(_, sun)| sun).unwrap_or_default());
            water.hulls.clone_from(hulls);
            water.update(&queue, &mut encoder, **now).and(stirred)
        };
        failing.report(*entity, update());
    }
    pending.push_encoder(encoder, "water");
    Ok(())
}

impl Live {
    fn stir(
        &mut self,
        wanted: &Wanted,
        prototype: &Simulation,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        now: &Now,
    ) -> minamo_core::Result<()> {
        let Some(params) = wanted.ripples else {
            (self.ripples, self.water.disturbance) = (None, None);
            return Ok(());
        };
        let ripples = match &mut self.ripples {
            Some(ripples) => ripples,
            None => self.ripples.insert(prototype.new_sibling(1.0, params)?),
        };
        ripples.params = params;
        // One wrong input must not stop the rest.
        let mut outcome = ripples.set_center(wanted.followed.unwrap_or(wanted.transform.w_axis.xz()), **now);
        let before = std::mem::replace(&mut self.bodies, wanted.bodies.iter().map(|(id, _)| *id).collect());
        for gone in before.difference(&self.bodies) {
            outcome = outcome.and(ripples.remove_body(gone.to_bits(), **now));
        }
        for (id, body) in &wanted.bodies {
            outcome = outcome.and(ripples.move_body(id.to_bits(), *body, **now));
        }
        for splash in &wanted.splashes {
            outcome = outcome.and(feed(ripples, ripples.uv_at(splash.at), splash.gesture, **now));
        }
        ripples.prepare(queue, encoder, **now)?;
        self.water.disturbance =
            Some(Patch::new(ripples.field(), ripples.center(), ripples.extent()).foam(ripples.foam()));
        outcome
    }
}

pub fn draw(
    view: ViewQuery<MainPass>,
    mut waters: ResMut<Waters>,
    (light, shadows, queue): (Res<Light>, Shadows, Res<RenderQueue>),
    mut context: RenderContext,
) {
    let (camera, main) = (view.entity(), view.into_inner());
    let Some((lighting, layers)) = light.cameras.get(&camera) else { return };
    let mut seen: Vec<_> =
        waters.all.iter_mut().filter(|(_, instance)| instance.wanted.layers.intersects(layers)).collect();
    // The nearer one shows the farther through it.
    let gap =
        |instance: &Instance| (instance.wanted.transform.w_axis.y - main.view.world_from_view.translation().y).abs();
    seen.sort_by(|a, b| gap(b.1).total_cmp(&gap(a.1)));
    for (entity, Live { water, views, .. }) in
        seen.into_iter().filter_map(|(entity, it)| Some((*entity, it.live.as_mut()?)))
    {
        let ((view, failing), encoder) = (views.entry(camera).or_default(), context.command_encoder());
        let mut draw = || {
            let view = match view {
                Some(view) => view,
                None => view.insert(water.new_view(&main.target())?),
            };
            view.set_target(&main.target())?;
            view.camera = main.lens();
            view.lighting.clone_from(lighting);
            view.lighting.shadow = light.sun.and_then(|(sun, _)| shadows.of(camera, sun));
            water.prepare_view(view, &queue, encoder, Some(main.backdrop()))?;
            let mut pass = main.begin(encoder, "water");
            view.draw_underwater(&mut pass);
            view.draw(&mut pass);
            Ok(())
        };
        failing.report(entity, draw());
    }
}
