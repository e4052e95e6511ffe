//! The three effects that bend a picture.

use std::time::Duration;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy_minamo::*;

use crate::check;
use crate::game::*;

const LEFT: [u32; 4] = [20, 40, 60, 80];
const RIGHT: [u32; 4] = [130, 0, 160, 120];

/// Checks as large as the screen, and half transparent at the right.
fn checks(game: &mut Game) -> Handle<Image> {
    let pixel = |i: u32| [(i % 160 / 4 + i / 640) as u8 % 2 * 200, 90, 160, if i % 160 < 130 { 255 } else { 128 }];
    let (size, bytes) =
        (wgpu::Extent3d { width: 160, height: 120, ..default() }, (0..160 * 120).flat_map(pixel).collect());
    game.add(Image::new(
        size,
        wgpu::TextureDimension::D2,
        bytes,
        wgpu::TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    ))
}

/// Calm, it is the plain picture. A click bends it there, and without the effect it is plain again.
fn click_through(game: &mut Game, entity: Entity, effect: impl Bundle) {
    let plain = game.shot();
    check!(plain.mean(LEFT).z, > 100.0);
    game.insert(entity, effect);
    check!(game.shot().gap(&plain, WHOLE), < 1.0);
    game.click(vec2(40.0, 60.0));
    game.play(1);
    let clicked = game.shot();
    check!(clicked.gap(&plain, LEFT), > 2.0);
    check!(clicked.gap(&plain, RIGHT), < 1.0);
    game.world_mut().entity_mut(entity).remove::<(ClickWave, TouchRipple)>();
    check!(game.shot().gap(&plain, WHOLE), == 0.0);
}

#[test]
fn a_sprite_ripples_where_it_is_clicked() {
    let mut game = Game::new();
    let (image, _) = (checks(&mut game), game.camera(Camera2d));
    let sprite = game.spawn(Sprite::from_image(image.clone()));
    click_through(&mut game, sprite, ClickWave::default());
    click_through(&mut game, sprite, TouchRipple::default());
    assert_eq!(game.world().get::<Sprite>(sprite).unwrap().image, image);

    // One frame of an atlas, mirrored.
    let rect = Some(Rect::new(0.0, 30.0, 80.0, 90.0));
    game.insert(sprite, Sprite { image, rect, flip_x: true, custom_size: Some(vec2(160.0, 120.0)), ..default() });
    let plain = game.shot();
    game.insert(sprite, TouchRipple::default());
    game.play(2);
    game.click(vec2(40.0, 60.0));
    game.play(1);
    let clicked = game.shot();
    check!(clicked.gap(&plain, LEFT), > 0.5 + clicked.gap(&plain, RIGHT));
}

#[test]
fn a_mesh_ripples_where_it_is_clicked() {
    let mut game = Game::new();
    let material = StandardMaterial { base_color_texture: Some(checks(&mut game)), ..unlit(Color::WHITE) };
    let look = (Mesh3d(game.add(Rectangle::new(4.0, 3.0))), MeshMaterial3d::<StandardMaterial>(game.add(material)));
    let (wall, _) = (game.spawn(look), game.camera(looking(Vec3::Z * 3.6)));
    click_through(&mut game, wall, ClickWave::default());
}

#[test]
fn a_burst_bends_a_2d_and_a_3d_scene_and_then_goes() {
    for is_3d in [false, true] {
        let mut game = Game::new();
        let image = checks(&mut game);
        let scale = if is_3d {
            let material = StandardMaterial { base_color_texture: Some(image), ..unlit(Color::WHITE) };
            game.block(vec3(4.0, 3.0, 0.1), Vec3::NEG_Z * 0.3, material);
            game.camera(looking(Vec3::Z * 3.6));
            0.025
        } else {
            game.spawn(Sprite::from_image(image));
            game.camera(Camera2d);
            1.0
        };
        let (plain, disc) = (game.shot(), RippleDisc::burst(40.0 * scale, Duration::from_secs(1)));
        let burst =
            game.spawn((GrabRipple(GrabRippleParams::SHOCKWAVE), disc, Transform::from_xyz(-40.0 * scale, 0.0, 0.0)));
        game.play(3);
        let bent = game.shot();
        check!(bent.gap(&plain, LEFT), > 3.0);
        check!(bent.gap(&plain, RIGHT), == 0.0);
        game.play(10);
        assert!(game.world().get_entity(burst).is_err());
        check!(game.shot().gap(&plain, WHOLE), == 0.0);
    }
}
