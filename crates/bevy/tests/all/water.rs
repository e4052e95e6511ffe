//! Water under Bevy's lights and cameras.

use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Exposure, Hdr, Viewport};
use bevy::light::Skybox;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use bevy_minamo::*;

use crate::check;
use crate::game::*;

const EYE: Vec3 = vec3(0.0, 4.0, 7.0);
const CALM: WaterParams =
    WaterParams { wave_height: 0.0, normal_strength: 0.0, caustics: 0.0, foam: 0.0, ..WaterParams::DEFAULT };

fn sun(from: Vec3) -> impl Bundle {
    (
        DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() },
        Transform::from_translation(from).looking_at(Vec3::ZERO, Vec3::Y),
    )
}

#[test]
fn it_shows_with_no_light_moves_pauses_hides_and_goes() {
    let mut game = Game::new();
    let (water, _) = (game.spawn(Water::default()), game.camera(looking(EYE)));
    let first = game.shot();
    assert!(first.mean(WHOLE).z > 50.0 && first.mean(WHOLE).z > first.mean(WHOLE).x, "{}", first.mean(WHOLE));
    check!(first.gap(&game.shot(), WHOLE), == 0.0);
    game.play(5);
    check!(first.gap(&game.shot(), WHOLE), > 0.5);
    game.insert(water, Visibility::Hidden);
    check!(game.shot().mean(WHOLE).length(), == 0.0);
    game.insert(water, (Visibility::Visible, RenderLayers::layer(3)));
    check!(game.shot().mean(WHOLE).length(), == 0.0);
    game.insert(water, RenderLayers::default());
    check!(game.shot().mean(WHOLE).z, > 50.0);
    game.world_mut().despawn(water);
    check!(game.shot().mean(WHOLE).length(), == 0.0);
}

#[test]
fn it_takes_the_scenes_sun_shadows_exposure_fog_and_lamps() {
    let mut game = Game::new();
    game.spawn(Water(WaterParams { mirror_scene: false, ..CALM }));
    let (camera, light) = (game.camera(looking(EYE)), game.spawn(sun(vec3(3.0, 3.0, 0.0))));
    // A second, dimmer sun takes the first layers of the shadow map or the last.
    game.spawn((DirectionalLight { illuminance: 1.0, shadow_maps_enabled: true, ..default() }, Transform::default()));
    let lit = game.shot();
    game.block(vec3(3.0, 0.1, 3.0), vec3(8.0, 8.0, 0.0), Color::WHITE);
    let shaded = game.shot();
    check!(lit.mean(MIDDLE).y - shaded.mean(MIDDLE).y, > 5.0);
    check!(lit.gap(&shaded, [0, 100, 160, 120]), < 0.5);

    game.insert(camera, Exposure { ev100: 12.0 });
    check!(game.shot().mean(WHOLE).y, < 0.6 * shaded.mean(WHOLE).y);
    game.insert(
        camera,
        (
            Exposure::default(),
            DistanceFog {
                color: Color::srgb(1.0, 0.0, 0.0),
                falloff: FogFalloff::Exponential { density: 1.0 },
                ..default()
            },
        ),
    );
    check!(game.shot().mean(MIDDLE).distance(Vec3::X * 255.0), < 5.0);

    game.world_mut().entity_mut(camera).remove::<DistanceFog>();
    game.world_mut().despawn(light);
    let night = game.shot();
    check!(night.mean(WHOLE).length(), < 15.0);
    let mirrored = Transform::from_xyz(0.0, 2.0, -3.5).looking_at(Vec3::ZERO, Vec3::Y);
    let lamp = game.spawn((PointLight { color: Color::srgb(1.0, 0.0, 0.0), ..default() }, mirrored));
    check!(game.shot().mean(MIDDLE).x, > 50.0);
    game.world_mut().despawn(lamp);
    let spot = game.spawn((SpotLight::default(), mirrored));
    check!(game.shot().mean(MIDDLE).y, > 50.0);
    game.insert(spot, mirrored.looking_to(Vec3::Y, Vec3::X));
    check!(game.shot().gap(&night, MIDDLE), < 1.0);
}

#[test]
fn it_mirrors_the_part_of_the_sky_box_that_bevy_shows() {
    let mut game = Game::new();
    game.spawn(Water(WaterParams { reflection: 4.0, mirror_scene: false, ..CALM }));
    let faces =
        [[255, 0, 0, 255], [60; 4], [60; 4], [60; 4], [0, 255, 0, 255], [0, 0, 255, 255]].map(|face| [face; 256]);
    let size = wgpu::Extent3d { width: 16, height: 16, depth_or_array_layers: 6 };
    let (bytes, format) = (faces.as_flattened().as_flattened().to_vec(), wgpu::TextureFormat::Rgba8UnormSrgb);
    let mut cube = Image::new(size, wgpu::TextureDimension::D2, bytes, format, RenderAssetUsages::all());
    cube.texture_view_descriptor =
        Some(wgpu::wgt::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::Cube), ..default() });
    let (image, camera) = (Some(game.add(cube)), game.camera(looking(vec3(0.0, 1.0, 9.0))));
    for (turn, channel) in [(0.0, 1), (90.0_f32, 0)] {
        game.insert(
            camera,
            Skybox { image: image.clone(), brightness: 1000.0, rotation: Quat::from_rotation_y(turn.to_radians()) },
        );
        let shot = game.shot();
        assert_eq!(
            [[70, 0, 90, 10], MIDDLE].map(|rect| shot.mean(rect).max_position()),
            [channel; 2],
            "{}",
            shot.mean(MIDDLE)
        );
    }
}

#[test]
fn it_sorts_with_opaque_and_transparent_things_and_lets_a_camera_dive() {
    let mut game = Game::new();
    let (water, camera) = (game.spawn(Water(CALM)), game.camera(looking(EYE)));
    game.block(vec3(9.0, 0.1, 9.0), Vec3::NEG_Y * 0.6, unlit(Color::BLACK));
    let open = game.shot().mean(MIDDLE);
    for alpha in [1.0, 0.6] {
        let thing = game.block(vec3(3.0, 0.1, 3.0), Vec3::Y * 0.3, unlit(Color::srgba(1.0, 0.0, 0.0, alpha)));
        let above = game.shot().mean(MIDDLE);
        game.insert(thing, Transform::from_xyz(0.0, -0.3, 0.0));
        let below = game.shot().mean(MIDDLE);
        assert!(above.x > below.x + 10.0 && below.x > open.x + 30.0, "{above} {below} {open}");
        game.world_mut().despawn(thing);
    }

    game.block(Vec3::splat(3.0), Vec3::ZERO, unlit(Color::WHITE));
    game.insert(camera, looking(vec3(0.0, 0.1, 4.0)).1);
    game.insert(water, Transform::from_xyz(0.0, 3.0, 0.0));
    let dived = game.shot().mean(MIDDLE);
    check!(dived.y - dived.x, > 30.0);
}

#[test]
fn it_holds_up_under_every_kind_of_camera() {
    let mut game = Game::new();
    game.spawn(sun(vec3(3.0, 3.0, 2.0)));
    game.block(vec3(40.0, 0.1, 40.0), Vec3::NEG_Y, Color::WHITE);
    let camera = game.camera((looking(EYE), bevy::core_pipeline::tonemapping::Tonemapping::None));
    let dry = game.shot();
    game.spawn(Water::default());
    let plain = game.shot();
    check!(plain.gap(&dry, WHOLE), > 60.0);
    game.insert(camera, Msaa::Off);
    check!(game.shot().gap(&plain, WHOLE), < 4.0);
    game.insert(camera, Hdr);
    check!(game.shot().gap(&plain, WHOLE), < 4.0);
    game.insert(camera, (Bloom::NATURAL, TemporalAntiAliasing::default()));
    check!(game.shot().gap(&plain, WHOLE), < 6.0);
    game.world_mut().despawn(camera);

    // Twice as wide, and split in two.
    let screen = game.screen.clone();
    game.world_mut().resource_mut::<Assets<Image>>().get_mut(&screen).unwrap().resize(wgpu::Extent3d {
        width: 320,
        height: 120,
        ..default()
    });
    for order in [0, 1] {
        let viewport =
            Some(Viewport { physical_position: uvec2(160 * order, 0), physical_size: uvec2(160, 120), ..default() });
        game.camera((
            looking(EYE),
            Camera { viewport, order: order as isize, ..default() },
            bevy::core_pipeline::tonemapping::Tonemapping::None,
        ));
    }
    let split = game.shot();
    check!(split.gap(&plain, WHOLE), < 1.0);
    check!(split.mean([160, 0, 320, 120]).distance(plain.mean(WHOLE)), < 1.0);
}

#[test]
fn a_wrong_parameter_logs_once_and_presets_load_and_reload() {
    let mut game = Game::new();
    let (water, _) = (game.spawn(Water(WaterParams::LAKE)), game.camera(looking(EYE)));
    let good = game.shot();
    for clarity in [-1.0, f32::NAN] {
        game.world_mut().get_mut::<Water>(water).unwrap().reflect_path_mut(".0.clarity").unwrap().apply(&clarity);
        check!(game.shot().gap(&good, WHOLE), == 0.0);
    }
    check!(ERRORS.lock().unwrap().iter().filter(|error| error.contains("clarity")).count(), == 1);

    let server = game.world().resource::<AssetServer>().clone();
    for clarity in [3.0, 7.0] {
        std::fs::write(game.assets.path().join("sea.toml"), format!("effect = 'water'\nparams.clarity = {clarity}"))
            .unwrap();
        match game.world().entity(water).contains::<Preset<Water>>() {
            false => game.insert(water, Preset::<Water>::new(server.load("sea.toml"))),
            true => server.reload("sea.toml"),
        }
        assert!((0..500).any(|_| {
            game.play(1);
            game.world().get::<Water>(water).unwrap().clarity == clarity
        }));
    }
}

#[test]
fn nothing_is_left_of_a_thousand_spawns() {
    let mut game = Game::new();
    let (image, _) = (game.add(Image::default()), game.camera(looking(EYE)));
    let churn = |game: &mut Game, rounds| {
        for _ in 0..rounds {
            let ripples = ClickWave(ClickWaveParams { resolution: 16, ..default() });
            let pool = Water(WaterParams { size: 0.1, ..WaterParams::POOL });
            let all: Vec<Entity> = (0..50)
                .map(|i| match i % 3 {
                    0 => game.spawn((pool.clone(), ripples.clone())),
                    1 => game.spawn((Sprite::from_image(image.clone()), ripples.clone(), TouchRipple::default())),
                    _ => game.spawn(GrabRipple::default()),
                })
                .collect();
            game.play(2);
            all.into_iter().for_each(|entity| assert!(game.world_mut().despawn(entity)));
        }
        game.play(6);
        let report = game.world().resource::<RenderDevice>().wgpu_device().generate_allocator_report().unwrap();
        (report.allocations.len(), game.world().resource::<Assets<Image>>().len())
    };
    let (before, after) = (churn(&mut game, 2), churn(&mut game, 20));
    assert!(after.0 <= before.0 + 2 && after.1 == before.1, "{before:?} {after:?}");
}
