//! Bevy's lights, skies, fog and shadows as water's `Lighting`.

use std::f32::consts::{PI, TAU};

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Exposure, Hdr};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::light::Skybox;
use bevy::pbr::{LightEntity, ViewLightEntities, ViewShadowBindings};
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::sync_world::RenderEntity;
use bevy::render::texture::{DefaultImageSampler, GpuImage};
use bevy::render::view::ExtractedView;
use bevy::render::{Extract, MainWorld};
use minamo_water::{Falloff, Fog, Lamp, Lighting, MAX_CASCADES, Sky, Sun, SunShadow};

use crate::sky::SKY;
use crate::{BuiltInSky, Water};

#[derive(Resource, Default)]
pub struct Light {
    /// The brightest directional light, and its render entity.
    pub sun: Option<(Entity, Sun)>,
    /// By their render entities.
    pub cameras: EntityHashMap<(Lighting, RenderLayers)>,
    /// That of the first camera with one, or else [`SKY`].
    pub sky: AssetId<Image>,
    /// Where the built-in sky has its sun, once it has been uploaded.
    built_in_sun: Option<Sun>,
}

type NeedsLight = Or<(With<Water>, With<BuiltInSky>)>;
type Placed<'a, L> = (&'a L, &'a GlobalTransform, &'a InheritedVisibility);
type Skies<'a> = (Option<&'a Skybox>, Option<&'a EnvironmentMapLight>);
type Seeing<'a> = (
    RenderEntity,
    &'a Camera,
    Option<&'a Exposure>,
    Option<&'a DistanceFog>,
    Option<&'a RenderLayers>,
    Skies<'a>,
    Has<Hdr>,
);

#[derive(SystemParam)]
pub struct Lights<'w, 's> {
    suns: Query<'w, 's, (RenderEntity, Placed<'static, DirectionalLight>)>,
    points: Query<'w, 's, Placed<'static, PointLight>>,
    spots: Query<'w, 's, Placed<'static, SpotLight>>,
    ambient: Option<Res<'w, GlobalAmbientLight>>,
    cameras: Query<'w, 's, Seeing<'static>, With<Camera3d>>,
    users: Query<'w, 's, (), NeedsLight>,
}

fn linear(color: Color) -> Vec3 {
    color.to_linear().to_vec3()
}

impl Lights<'_, '_> {
    fn sun(&self) -> Option<(Entity, Sun)> {
        let shining = self.suns.iter().filter(|(_, (_, _, shows))| shows.get());
        let (entity, (light, transform, _)) = shining.max_by(|a, b| a.1.0.illuminance.total_cmp(&b.1.0.illuminance))?;
        Some((entity, Sun::from_lux(*transform.back(), linear(light.color), light.illuminance)))
    }

    fn lamps(&self) -> Vec<Lamp> {
        // Bevy spreads the lumens of both kinds over the whole sphere.
        let lamp = |at: &GlobalTransform, color, lumens: f32, radius, range| Lamp {
            radius: f32::max(radius, 0.05),
            range,
            ..Lamp::point(at.translation(), linear(color) * lumens.max(0.0) / (2.0 * TAU * PI))
        };
        let points = self.points.iter().filter(|(.., shows)| shows.get());
        let points = points.map(|(light, at, _)| lamp(at, light.color, light.intensity, light.radius, light.range));
        let spots = self.spots.iter().filter(|(.., shows)| shows.get()).map(|(light, at, _)| {
            lamp(at, light.color, light.intensity, light.radius, light.range).spot(
                *at.forward(),
                light.inner_angle,
                light.outer_angle,
            )
        });
        points.chain(spots).collect()
    }
}

fn fog(fog: &DistanceFog) -> Fog {
    let strength = fog.color.alpha().max(1e-6);
    let falloff = match fog.falloff {
        FogFalloff::Linear { start, end } => Falloff::Linear(start, start + (end - start) / strength),
        FogFalloff::Exponential { density } => Falloff::Exponential(density * strength),
        FogFalloff::ExponentialSquared { density } => Falloff::ExponentialSquared(density * strength),
        FogFalloff::Atmospheric { extinction, .. } => Falloff::Exponential(extinction.element_sum() / 3.0 * strength),
    };
    Fog::new(linear(fog.color), falloff)
}

/// What a white surface that faces the sun may show to a camera without `Hdr`.
const BRIGHTEST_SUN: f32 = 1.1;

/// Bevy's cube lookups negate z.
const MIRROR: Vec3 = vec3(1.0, 1.0, -1.0);

impl Light {
    /// The brightness and the rotation at which the built-in sky suits the scene's light.
    fn built_in(&self, exposure: f32, unlit: Option<f32>) -> (f32, Quat) {
        match self.sun.zip(self.built_in_sun) {
            Some(((_, sun), own)) => {
                let turn = sun.direction.xz().to_angle() - (own.direction * MIRROR).xz().to_angle();
                // It fades as the sun sets.
                let day = (sun.direction.y * 4.0 + 0.3).clamp(0.01, 1.0);
                // It is never brighter than suits the camera, or Bevy's default sun would make it white.
                (
                    (sun.color.max_element() / own.color.max_element()).min(1.0 / exposure) * day,
                    Quat::from_rotation_y(-turn),
                )
            }
            None => (unlit.unwrap_or(1.0 / exposure), Quat::IDENTITY),
        }
    }

    fn upload(
        &mut self,
        (device, queue, sampler): &Gpu,
        images: &mut RenderAssets<GpuImage>,
    ) -> minamo_core::Result<()> {
        let sky = Sky::from_image(device.wgpu_device(), queue, &minamo_water::Image::decode(minamo_assets::SKY)?)?;
        let texture = sky.view.texture().clone();
        let mut texture_descriptor = Image::default().texture_descriptor;
        texture_descriptor.size = texture.size();
        texture_descriptor.format = texture.format();
        texture_descriptor.mip_level_count = texture.mip_level_count();
        let cube = wgpu::wgt::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::Cube), ..default() };
        let image = GpuImage {
            texture: texture.into(),
            texture_view: sky.view.into(),
            sampler: (***sampler).clone(),
            texture_descriptor,
            texture_view_descriptor: Some(cube),
            had_data: true,
        };
        images.insert(SKY.id(), image);
        self.built_in_sun = Some(sky.sun);
        Ok(())
    }
}

type Gpu<'w> = (Res<'w, RenderDevice>, Res<'w, RenderQueue>, Res<'w, DefaultImageSampler>);

pub fn extract(
    mut light: ResMut<Light>,
    scene: Extract<Lights>,
    gpu: Gpu,
    mut images: ResMut<RenderAssets<GpuImage>>,
) -> Result {
    light.cameras.clear();
    if scene.users.is_empty() {
        return Ok(());
    }
    let lamps = scene.lamps();
    let mut cameras = scene.cameras.iter().filter(|seeing| seeing.1.is_active).collect::<Vec<_>>();
    cameras.sort_by_key(|seeing| seeing.1.order);
    let sky_of = |(skybox, around): Skies| {
        let skybox = skybox.and_then(|sky| Some((sky.image.as_ref()?.id(), sky.brightness, sky.rotation)));
        let around = around.map(|sky| (sky.specular_map.id(), sky.intensity, sky.rotation));
        let is_cube = |image: &GpuImage| {
            image.texture_view_descriptor.as_ref().and_then(|view| view.dimension)
                == Some(wgpu::TextureViewDimension::Cube)
        };
        skybox.into_iter().chain(around).find(|(id, ..)| *id != SKY.id() && images.get(*id).is_some_and(is_cube))
    };
    let skies: Vec<_> = cameras.iter().map(|seeing| sky_of(seeing.5)).collect();
    let first = skies.iter().flatten().next().copied();
    light.sun = scene.sun();
    light.sky = first.map_or(SKY.id(), |(id, ..)| id);
    if light.built_in_sun.is_none() {
        light.upload(&gpu, &mut images)?;
    }
    // With lamps and no sun it is night, and with no light at all the water brings its own day.
    let unlit = scene.ambient.as_ref().filter(|_| !lamps.is_empty()).map(|ambient| ambient.brightness);
    for ((entity, _, exposure, haze, layers, _, is_hdr), own) in cameras.into_iter().zip(skies) {
        let mut lighting = Lighting::default();
        lighting.exposure = exposure.copied().unwrap_or_default().exposure();
        let sky =
            own.filter(|(id, ..)| *id == light.sky).or(first).map(|(_, brightness, rotation)| (brightness, rotation));
        let (brightness, rotation) = sky.unwrap_or_else(|| light.built_in(lighting.exposure, unlit));
        lighting.sky_brightness = brightness;
        lighting.sky_from_world = Mat3::from_diagonal(MIRROR) * Mat3::from_quat(rotation.inverse());
        lighting.fog = haze.map(fog);
        lighting.lamps = lamps.clone();
        // With no tone mapping to come, a strong sun would make foam a flat white. It alone is dimmed.
        if let Some((_, sun)) = light.sun.filter(|_| !is_hdr) {
            let excess = (sun.color.max_element() * lighting.exposure / BRIGHTEST_SUN).max(1.0);
            (lighting.exposure, lighting.sky_brightness) =
                (lighting.exposure / excess, lighting.sky_brightness * excess);
            lighting.lamps.iter_mut().for_each(|lamp| lamp.color *= excess);
        }
        light.cameras.insert(entity, (lighting, layers.cloned().unwrap_or_default()));
    }
    Ok(())
}

/// Makes each built-in sky box show what the water mirrors.
pub fn return_sky(light: Res<Light>, mut main: ResMut<MainWorld>) {
    let mut skies = main.query_filtered::<(&RenderEntity, &mut Skybox, Option<&Exposure>), With<BuiltInSky>>();
    for (camera, mut skybox, exposure) in skies.iter_mut(&mut main) {
        if let Some((lighting, _)) = light.cameras.get(&camera.id()) {
            skybox.rotation = Quat::from_mat3(&(Mat3::from_diagonal(MIRROR) * lighting.sky_from_world)).inverse();
            skybox.brightness =
                lighting.sky_brightness * lighting.exposure / exposure.copied().unwrap_or_default().exposure();
        }
    }
}

#[derive(SystemParam)]
pub struct Shadows<'w, 's> {
    cameras: Query<'w, 's, (&'static ViewLightEntities, &'static ViewShadowBindings)>,
    cascades: Query<'w, 's, (&'static LightEntity, &'static ExtractedView)>,
}

impl Shadows<'_, '_> {
    /// The cascades of all directional lights share one texture, in the order of the camera's light views.
    pub fn of(&self, camera: Entity, sun: Entity) -> Option<SunShadow> {
        let (views, maps) = self.cameras.get(camera).ok()?;
        let layers = views.lights.iter().filter_map(|view| match self.cascades.get(*view).ok()? {
            (LightEntity::Directional { light_entity, .. }, view) => Some((*light_entity, view.clip_from_world?)),
            _ => None,
        });
        let own = (0..).zip(layers).filter(|(_, (light, _))| *light == sun).map(|(layer, (_, matrix))| (layer, matrix));
        let (layers, cascades): (Vec<u32>, Vec<Mat4>) = own.take(MAX_CASCADES).unzip();
        let depths = (*maps.directional_light_depth_texture_view).clone();
        Some(SunShadow { depths, cascades, first_layer: *layers.first()?, reversed_z: true })
    }
}
