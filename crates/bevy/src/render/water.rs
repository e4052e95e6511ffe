//! Water, with its ripples, between the opaque and the transparent pass.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::{PendingCommandBuffers, RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::texture::GpuImage;
use bevy::render::{Extract, MainWorld};
use minamo_core::{Ray, Target};
use minamo_water::{Green, Hull, WaterView};
use minamo_world::{Area, Body, WaterWorld};

use super::light::{Light, Shadows};
use super::main_pass::MainPass;
use super::now::Now;
use crate::effects::Checked;
use crate::failing::Failing;
use crate::surface::Calculated;
use crate::{ClickWave, ClickWaveParams, DryHull, ShiftOrigin, Splash, Wake, WarmUp, Water, WaterParams};

#[derive(Resource, Default)]
pub struct Waters {
    /// By their entities in the main world.
    all: EntityHashMap<Instance>,
    hulls: Vec<Hull>,
    bodies: Vec<(Entity, Body)>,
    shift: Vec3,
    /// Never drawn. It keeps the compiled shaders that all instances share, and has their normal map.
    prototype: Option<(WaterWorld, wgpu::TextureView)>,
}

/// What the components say in this frame.
struct Wanted {
    params: WaterParams,
    transform: Mat4,
    /// None of them while it is hidden.
    layers: RenderLayers,
    ripples: Option<ClickWaveParams>,
    splashes: Vec<Splash>,
    warms_up: bool,
}

struct Instance {
    wanted: Wanted,
    live: Option<Live>,
    failing: Failing,
}

struct Live {
    world: WaterWorld,
    sky: Option<wgpu::TextureView>,
    bodies: EntityHashSet,
    views: EntityHashMap<(Option<WaterView>, Failing)>,
}

impl Waters {
    /// Whether water that these layers see lies between `eye` and `at`.
    pub fn hide(&self, layers: &RenderLayers, eye: Vec3, at: Vec3) -> bool {
        let seen = self.all.values().filter(|instance| instance.wanted.layers.intersects(layers));
        let mut hits = seen.filter_map(|instance| {
            instance.live.as_ref()?.world.waves().hit(&Ray { origin: eye, direction: at - eye })
        });
        hits.any(|hit| hit.distance(eye) < at.distance(eye))
    }
}

type Shown<'a> = (&'a GlobalTransform, &'a InheritedVisibility, Option<&'a RenderLayers>);
type Parts<'a> = (Entity, &'a Checked<Water>, Shown<'a>, Option<(&'a ClickWave, &'a Checked<ClickWave>)>, Has<WarmUp>);

pub fn extract(
    mut waters: ResMut<Waters>,
    found: Extract<Query<Parts, With<Water>>>,
    wakes: Extract<Query<(Entity, &Wake, &GlobalTransform)>>,
    hulls: Extract<Query<(&DryHull, &GlobalTransform)>>,
    mut splashes: Extract<MessageReader<Splash>>,
    mut shifts: Extract<MessageReader<ShiftOrigin>>,
) {
    let splashes: Vec<Splash> = splashes.read().copied().collect();
    let mut before = std::mem::take(&mut waters.all);
    // A hull that is scaled to nothing holds no water back.
    let hulls = hulls.iter().map(|(hull, transform)| hull.0.at(transform.to_matrix()));
    waters.hulls = hulls.filter(|hull| minamo_core::check_transform("", &hull.transform).is_ok()).collect();
    waters.bodies = wakes.iter().map(|(entity, wake, transform)| (entity, wake.body(transform))).collect();
    waters.shift = ShiftOrigin::total(&mut shifts);
    for (entity, water, (transform, shows, layers), ripples, warms_up) in &found {
        let wanted = Wanted {
            params: *water.good,
            transform: transform.to_matrix(),
            layers: if shows.get() { layers.cloned().unwrap_or_default() } else { RenderLayers::none() },
            ripples: ripples.map(|(_, ripples)| *ripples.good),
            splashes: splashes.iter().filter(|splash| splash.entity == entity).copied().collect(),
            warms_up,
        };
        let (live, failing) = before.remove(&entity).map(|old| (old.live, old.failing)).unwrap_or_default();
        waters.all.insert(entity, Instance { wanted, live, failing });
    }
}

/// Hands game code the ripples that have been read back.
pub fn return_ripples(waters: Res<Waters>, mut main: ResMut<MainWorld>) {
    for (entity, live) in waters.all.iter().filter_map(|(entity, instance)| Some((*entity, instance.live.as_ref()?))) {
        if let Some(mut surface) =
            main.get_mut::<Calculated>(entity).filter(|surface| surface.wants_ripples.swap(false, Relaxed))
        {
            surface.ripples = live.world.ripples().clone();
        }
    }
}

pub fn update(
    mut waters: ResMut<Waters>,
    cameras: Query<(Entity, MainPass)>,
    (light, now, images): (Res<Light>, Res<Now>, Res<RenderAssets<GpuImage>>),
    (device, queue, mut pending): (Res<RenderDevice>, Res<RenderQueue>, ResMut<PendingCommandBuffers>),
) -> Result {
    let Waters { all, hulls, bodies, shift, prototype } = &mut *waters;
    let Some(sky) = images.get(light.sky).filter(|_| !all.is_empty()).map(|sky| &*sky.texture_view) else {
        return Ok(());
    };
    let (prototype, normal_map) = match prototype {
        Some(prototype) => prototype,
        None => {
            let device = device.wgpu_device();
            let normal_map =
                minamo_water::Image::decode(minamo_assets::NORMAL_MAP)?.upload_normal_map(device, &queue, Green::Up)?;
            let built_in = images.get(crate::sky::SKY.id()).map_or(sky, |sky| &sky.texture_view);
            let water = minamo_water::Water::new(
                device,
                &Target::new(wgpu::TextureFormat::Rgba16Float),
                built_in,
                &normal_map,
            )?;
            prototype.insert((WaterWorld::new(water), normal_map))
        }
    };
    let mut encoder = device.create_command_encoder(&default());
    for (entity, Instance { wanted, live, failing }) in all.iter_mut() {
        let mut update = || {
            let live = match live {
                Some(live) => live,
                None => live.insert(Live {
                    world: prototype.new_sibling()?,
                    sky: None,
                    bodies: default(),
                    views: default(),
                }),
            };
            live.world.shift_origin(*shift)?;
            if wanted.layers == RenderLayers::none() {
                return Ok(());
            }
            live.views.retain(|camera, _| light.cameras.contains_key(camera));
            if live.sky.replace(sky.clone()).as_ref() != Some(sky) {
                live.world.set_textures(sky, normal_map)?;
            }
            live.world.sun = light.sun.map(|(_, sun)| sun).unwrap_or_default();
            live.world.hulls.clone_from(hulls);
            let told = live.tell(wanted, bodies, **now);
            let sees_it =
                |camera: &Entity| light.cameras.get(camera).is_some_and(|(_, layers)| wanted.layers.intersects(layers));
            let lenses: Vec<_> =
                cameras.iter().filter(|(camera, _)| sees_it(camera)).map(|(_, main)| main.lens()).collect();
            live.world.update(&queue, &mut encoder, **now, &lenses).and(told)
        };
        failing.report(*entity, update());
    }
    pending.push_encoder(encoder, "water");
    Ok(())
}

impl Live {
    fn tell(&mut self, wanted: &Wanted, bodies: &[(Entity, Body)], now: Duration) -> minamo_core::Result<()> {
        let world = &mut self.world;
        world.params = wanted.params;
        world.transform = wanted.transform;
        world.ripples = wanted.ripples.unwrap_or(ClickWaveParams::WAKE);
        world.ripple_strength = None;
        // `return_ripples` asks while game code does.
        world.feels_ripples = false;
        let is_over_it = |body: &Body| world.waves().water_at(body.position).is_some();
        let has_wakes = bodies.iter().any(|(_, body)| body.is_followed && is_over_it(body));
        let square =
            |ripples: ClickWaveParams| Area { center: wanted.transform.w_axis.xz(), size: Vec2::splat(ripples.size) };
        world.ripple_area = wanted.ripples.filter(|_| !has_wakes).map(square);

        // One wrong input must not stop the rest.
        let mut outcome = Ok(());
        let before = std::mem::replace(&mut self.bodies, bodies.iter().map(|(id, _)| *id).collect());
        for gone in before.difference(&self.bodies) {
            outcome = outcome.and(world.remove_body(gone.to_bits(), now));
        }
        for (id, body) in bodies {
            outcome = outcome.and(world.move_body(id.to_bits(), *body, now));
        }
        for splash in &wanted.splashes {
            outcome = outcome.and(world.touch(splash.at, splash.gesture, now));
        }
        outcome
    }
}

pub fn draw(
    view: ViewQuery<MainPass>,
    mut waters: ResMut<Waters>,
    (light, shadows, queue): (Res<Light>, Shadows, Res<RenderQueue>),
    mut context: RenderContext,
) {
    let camera = view.entity();
    let main = view.into_inner();
    let Some((lighting, layers)) = light.cameras.get(&camera) else { return };
    let mut seen: Vec<_> =
        waters.all.iter_mut().filter(|(_, instance)| instance.wanted.layers.intersects(layers)).collect();
    // The nearer one shows the farther through it.
    let gap =
        |instance: &Instance| (instance.wanted.transform.w_axis.y - main.view.world_from_view.translation().y).abs();
    seen.sort_by(|a, b| gap(b.1).total_cmp(&gap(a.1)));
    for (&entity, Instance { wanted, live, .. }) in seen {
        let Some(Live { world, views, .. }) = live else { continue };
        let (view, failing) = views.entry(camera).or_default();
        let encoder = context.command_encoder();
        let mut draw = || {
            let prepare =
                if wanted.warms_up && view.is_none() { WaterWorld::warm_up_view } else { WaterWorld::prepare_view };
            let view = match view {
                Some(view) => view,
                None => view.insert(world.new_view(&main.target())?),
            };
            view.set_target(&main.target())?;
            view.camera = main.lens();
            view.lighting.clone_from(lighting);
            view.lighting.shadow = light.sun.and_then(|(sun, _)| shadows.of(camera, sun));
            prepare(world, view, &queue, encoder, Some(main.backdrop()))?;
            let mut pass = main.begin(encoder, "water");
            view.draw_underwater(&mut pass);
            view.draw(&mut pass);
            Ok(())
        };
        failing.report(entity, draw());
    }
}
