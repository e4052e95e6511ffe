//! Preset files as assets.

use std::marker::PhantomData;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AsyncReadExt, LoadContext};
use bevy::prelude::*;
use minamo_core::{Params, Settings};

use crate::effects::{Checking, ClickWave, Effect, GrabRipple, TouchRipple, Water};
use crate::failing::Failing;
use crate::{ClickWaveParams, GrabRippleParams, TouchRippleParams, WaterParams};

/// A preset of any effect, from a TOML file such as the studio saves.
#[derive(Asset, TypePath, Debug)]
pub struct PresetFile(Settings);

/// Sets this entity's effect `E` from a file, once that has loaded and whenever it changes.
#[derive(Component)]
#[require(E)]
pub struct Preset<E: Effect>(pub Handle<PresetFile>, PhantomData<E>);

impl<E: Effect> Preset<E> {
    /// As in `Preset::<Water>::new(assets.load("sea.toml"))`.
    pub fn new(file: Handle<PresetFile>) -> Self {
        Self(file, PhantomData)
    }
}

#[derive(TypePath)]
struct Loader;

impl AssetLoader for Loader {
    type Asset = PresetFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<PresetFile> {
        let mut text = String::new();
        reader.read_to_string(&mut text).await?;
        let schemas =
            [WaterParams::SCHEMA, ClickWaveParams::SCHEMA, TouchRippleParams::SCHEMA, GrabRippleParams::SCHEMA];
        Ok(PresetFile(Settings::from_toml(&text, &schemas)?))
    }

    // A load that names the asset's type takes any extension, so other plugins can keep `toml`.
    fn extensions(&self) -> &[&str] {
        &["minamo.toml"]
    }
}

pub fn plugin(app: &mut App) {
    app.init_asset::<PresetFile>().register_asset_loader(Loader);
    let systems = (apply::<Water>, apply::<ClickWave>, apply::<TouchRipple>, apply::<GrabRipple>);
    app.add_systems(PostUpdate, systems.before(Checking));
}

fn apply<E: Effect>(
    mut events: MessageReader<AssetEvent<PresetFile>>,
    files: Res<Assets<PresetFile>>,
    mut effects: Query<(Entity, Ref<Preset<E>>, &mut E)>,
) {
    let events: Vec<_> = events.read().collect();
    for (entity, preset, mut effect) in &mut effects {
        let is_new =
            preset.is_changed() || events.iter().any(|event| event.is_added(&preset.0) || event.is_modified(&preset.0));
        let file = files.get(&preset.0).filter(|_| is_new);
        if let Some(params) = file.and_then(|file| Failing::default().report(entity, file.0.to_params())) {
            **effect = params;
        }
    }
}
