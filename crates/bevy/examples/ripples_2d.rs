//! Click and drag on the water, tap the picture beside it, and right-click for a shock wave.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_minamo::*;

fn main() {
    App::new().add_plugins((DefaultPlugins, MinamoPlugin)).add_systems(Startup, setup).add_observer(burst).run();
}

fn setup(mut commands: Commands, mut images: ResMut<Assets<Image>>) -> Result {
    // In a game, `assets.load("pebbles.jpg")`.
    let pebbles = water::Image::decode(minamo_assets::PEBBLES)?;
    let ([width, height], bytes) = (pebbles.size(), pebbles.to_srgb().as_flattened().to_vec());
    let size = Extent3d { width, height, ..default() };
    let image = images.add(Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba8UnormSrgb, default()));
    let sprite = |x: f32| {
        (
            Sprite { image: image.clone(), custom_size: Some(Vec2::splat(600.0)), ..default() },
            Transform::from_xyz(x, 0.0, 0.0),
        )
    };
    commands.spawn(Camera2d);
    commands.spawn((sprite(-310.0), ClickWave(ClickWaveParams::STONE)));
    commands.spawn((sprite(310.0), TouchRipple::default()));
    Ok(())
}

fn burst(press: On<PointerPress>, mut commands: Commands) {
    if let (PointerButton::Secondary, Some(at)) = (press.button, press.hit.position) {
        let disc = RippleDisc::burst(400.0, Duration::from_secs(2));
        commands.spawn((GrabRipple(GrabRippleParams::SHOCKWAVE), disc, Transform::from_translation(at)));
    }
}
