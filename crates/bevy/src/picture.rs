//! Ripples on a picture. They are drawn into a second image, which takes the first one's place in a sprite or a
//! material, so Bevy sorts, lights and picks it as before.

use bevy::asset::AssetEventSystems;
use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use wgpu::TextureFormat;

use crate::effects::Rippling;
use crate::{ClickWave, TouchRipple, Water};

pub const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// Draws `source`, through this entity's [`ClickWave`] or [`TouchRipple`], into `output`.
/// Sprites and meshes get one by themselves.
#[derive(Component, Debug, Clone)]
pub struct RippledImage {
    /// It is left as it is.
    pub source: Handle<Image>,
    /// Show this anywhere. It takes the size and the sampler of `source`.
    pub output: Handle<Image>,
    /// The part that ripples, in pixels. `None` is all of it.
    pub rect: Option<URect>,
}

impl RippledImage {
    /// With a new image as its `output`.
    pub fn new(source: Handle<Image>, images: &mut Assets<Image>) -> Self {
        Self { source, output: images.add(Image::transparent()), rect: None }
    }
}

/// A component that shows an image, by itself or through a material.
trait Shows: Component<Mutability = Mutable> {
    type Store: Asset;

    fn image(&self, store: &Assets<Self::Store>) -> Option<Handle<Image>>;
    fn show(&mut self, store: &mut Assets<Self::Store>, image: Handle<Image>);
}

impl Shows for Sprite {
    type Store = TextureAtlasLayout;

    fn image(&self, _: &Assets<Self::Store>) -> Option<Handle<Image>> {
        Some(self.image.clone())
    }

    fn show(&mut self, _: &mut Assets<Self::Store>, image: Handle<Image>) {
        self.image = image;
    }
}

// Other entities may share a material, so each of these makes its own.
macro_rules! shows_material {
    ($component:ident, $material:ident, $texture:ident) => {
        impl Shows for $component<$material> {
            type Store = $material;

            fn image(&self, store: &Assets<$material>) -> Option<Handle<Image>> {
                store.get(&self.0)?.$texture.clone()
            }

            fn show(&mut self, store: &mut Assets<$material>, image: Handle<Image>) {
                if let Some(material) = store.get(&self.0).cloned() {
                    self.0 = store.add($material { $texture: Some(image), ..material });
                }
            }
        }
    };
}
shows_material!(MeshMaterial3d, StandardMaterial, base_color_texture);
shows_material!(MeshMaterial2d, ColorMaterial, texture);

pub fn plugin(app: &mut App) {
    fn swapping<S: Shows>() -> impl IntoScheduleConfigs<bevy::ecs::system::ScheduleSystem, ()> {
        (swap_in::<S>, swap_out::<S>).run_if(resource_exists::<Assets<S::Store>>)
    }
    let swaps = (
        swapping::<Sprite>(),
        swapping::<MeshMaterial3d<StandardMaterial>>(),
        swapping::<MeshMaterial2d<ColorMaterial>>(),
    );
    let rects = follow_rects.run_if(resource_exists::<Assets<TextureAtlasLayout>>);
    // Before Bevy looks for changed assets, or the picture would be missing for a frame.
    app.add_systems(PostUpdate, (swaps, (fit_outputs, rects)).chain().before(AssetEventSystems));
}

type RipplingPicture = (Rippling, Without<Water>);

fn swap_in<S: Shows>(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    mut store: ResMut<Assets<S::Store>>,
    mut shown: Query<(Entity, &mut S, Option<&RippledImage>), RipplingPicture>,
) {
    for (entity, mut shows, rippled) in &mut shown {
        let is_new = |image: &Handle<Image>| rippled.is_none_or(|rippled| rippled.output != *image);
        if let Some(source) = shows.image(&store).filter(is_new) {
            let rippled = match rippled {
                Some(rippled) => RippledImage { source, ..rippled.clone() },
                None => RippledImage::new(source, &mut images),
            };
            shows.show(&mut store, rippled.output.clone());
            commands.entity(entity).try_insert(rippled);
        }
    }
}

type Still = (Without<ClickWave>, Without<TouchRipple>);

fn swap_out<S: Shows>(
    mut commands: Commands,
    mut store: ResMut<Assets<S::Store>>,
    mut shown: Query<(Entity, &mut S, &RippledImage), Still>,
) {
    for (entity, mut shows, rippled) in &mut shown {
        if shows.image(&store).as_ref() == Some(&rippled.output) {
            shows.show(&mut store, rippled.source.clone());
        }
        commands.entity(entity).try_remove::<RippledImage>();
    }
}

fn fit_outputs(mut images: ResMut<Assets<Image>>, pictures: Query<&RippledImage>) {
    for picture in &pictures {
        let (Some(source), Some(output)) = (images.get(&picture.source), images.get(&picture.output)) else { continue };
        let is_target = output.texture_descriptor.usage.contains(wgpu::TextureUsages::RENDER_ATTACHMENT);
        if is_target && source.size() == output.size() && source.sampler == output.sampler {
            continue;
        }
        let mut output = Image::new_target_texture(source.width(), source.height(), FORMAT, None);
        output.sampler = source.sampler.clone();
        // Sprite picking reads alpha from these bytes.
        let pixels = output.data.get_or_insert_default();
        match source
            .data
            .as_ref()
            .filter(|data| source.texture_descriptor.format == FORMAT && data.len() >= pixels.len())
        {
            Some(data) => *pixels = data[..pixels.len()].to_vec(),
            None => pixels.fill(255),
        }
        images.insert(&picture.output, output).ok();
    }
}

/// Only the frame of an atlas that shows ripples.
fn follow_rects(
    images: Res<Assets<Image>>,
    atlases: Res<Assets<TextureAtlasLayout>>,
    mut sprites: Query<(&Sprite, &mut RippledImage)>,
) {
    for (sprite, mut picture) in &mut sprites {
        let whole = images.get(&picture.source).map(|image| URect::from_corners(UVec2::ZERO, image.size()));
        let frame = sprite.texture_atlas.as_ref().and_then(|atlas| atlas.texture_rect(&atlases)).or(whole);
        picture.rect = frame.map(|frame| match sprite.rect.map(|rect| rect.as_urect()) {
            Some(rect) => URect::from_corners(frame.min + rect.min, frame.min + rect.max),
            None => frame,
        });
    }
}
