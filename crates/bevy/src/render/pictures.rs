//! Ripples on pictures, drawn into their output images before any camera.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::{RenderContext, RenderQueue};
use bevy::render::texture::GpuImage;
use minamo_core::{Result, Target, Viewport};
use minamo_renderer::{Picture, gpu};
use wgpu::{CommandEncoder, Device, Queue, TextureFormat, TextureUsages, TextureView};

use super::now::Now;
use crate::effects::Checked;
use crate::failing::Failing;
use crate::picture::FORMAT;
use crate::{ClickWave, ClickWaveParams, Gesture, RippledImage, Splash, TouchRipple, TouchRippleParams};

/// Faint edges keep their colour through it.
const DRAWN: TextureFormat = TextureFormat::Rgba16Float;

#[derive(Resource, Default)]
pub struct Pictures {
    wanted: Vec<(Entity, Wanted)>,
    live: EntityHashMap<(Live, Failing)>,
    shared: Option<Shared>,
}

/// Compiled shaders.
struct Shared {
    wave: minamo_click_wave::ClickWave,
    rings: minamo_touch_ripple::TouchRipple,
    straighten: wgpu::RenderPipeline,
}

struct Wanted {
    picture: RippledImage,
    /// With both, the rings bend the water.
    wave: Option<ClickWaveParams>,
    rings: Option<TouchRippleParams>,
    splashes: Vec<Splash>,
    /// Whether new texels were written to either image.
    is_modified: bool,
}

/// All that a calm picture depends on.
type Look = ([TextureView; 2], Viewport, Option<ClickWaveParams>, Option<TouchRippleParams>);

#[derive(Default)]
struct Live {
    wave: Option<minamo_click_wave::ClickWave>,
    rings: Option<minamo_touch_ripple::TouchRipple>,
    /// What each of the two has drawn.
    drawn: [Option<TextureView>; 2],
    /// What the output shows, if that is calm.
    calm: Option<Look>,
}

type Optional<'a, E> = Option<(&'a E, &'a Checked<E>)>;
type Parts<'a> = (Entity, &'a RippledImage, Optional<'a, ClickWave>, Optional<'a, TouchRipple>);

pub fn extract(
    mut pictures: ResMut<Pictures>,
    found: Extract<Query<Parts>>,
    mut splashes: Extract<MessageReader<Splash>>,
    mut changes: Extract<MessageReader<AssetEvent<Image>>>,
) {
    let (splashes, changes): (Vec<_>, Vec<_>) = (splashes.read().copied().collect(), changes.read().collect());
    let want = |(entity, picture, wave, rings): Parts| {
        let wanted = Wanted {
            picture: picture.clone(),
            wave: wave.map(|(_, wave)| *wave.good),
            rings: rings.map(|(_, rings)| *rings.good),
            splashes: splashes.iter().filter(|splash| splash.entity == entity).copied().collect(),
            is_modified: changes
                .iter()
                .any(|change| change.is_modified(&picture.source) || change.is_modified(&picture.output)),
        };
        (entity, wanted)
    };
    pictures.wanted =
        found.iter().map(want).filter(|(_, wanted)| wanted.wave.is_some() || wanted.rings.is_some()).collect();
    pictures.live.retain(|entity, _| found.contains(*entity));
}

pub fn update(
    mut pictures: ResMut<Pictures>,
    (now, images): (Res<Now>, Res<RenderAssets<GpuImage>>),
    queue: Res<RenderQueue>,
    mut context: RenderContext,
) {
    let Pictures { wanted, live, shared } = &mut *pictures;
    let device = context.render_device().wgpu_device().clone();
    for (entity, wanted) in wanted {
        let (Some(source), Some(output)) = (images.get(&wanted.picture.source), images.get(&wanted.picture.output))
        else {
            continue;
        };
        if source.texture.size() != output.texture.size()
            || !output.texture.usage().contains(TextureUsages::RENDER_ATTACHMENT)
        {
            continue;
        }
        let (live, failing) = live.entry(*entity).or_default();
        let mut draw = || {
            let shared = match shared {
                Some(shared) => shared,
                None => shared.insert(Shared::new(&device)?),
            };
            let views = [source, output].map(|image| (*image.texture_view).clone());
            live.draw(shared, wanted, views, (&device, &queue, context.command_encoder()), &now)
        };
        failing.report(*entity, draw());
    }
}

impl Shared {
    fn new(device: &Device) -> Result<Self> {
        let blank = layer(device, [1, 1])?;
        let target = Target::new(DRAWN);
        let module = &device.create_shader_module(wgpu::include_wgsl!("straighten.wgsl"));
        let straighten = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("straight alpha"),
            layout: None,
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: default(), buffers: &[] },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: default(),
                targets: &[Some(FORMAT.into())],
            }),
            primitive: default(),
            depth_stencil: None,
            multisample: default(),
            multiview_mask: None,
            cache: None,
        });
        let wave = minamo_click_wave::ClickWave::new(device, &target, &blank)?;
        Ok(Self { wave, rings: minamo_touch_ripple::TouchRipple::new(device, &target, &blank)?, straighten })
    }
}

fn layer(device: &Device, size: [u32; 2]) -> Result<TextureView> {
    gpu::texture(
        device,
        &gpu::describe(
            "a rippled image",
            size,
            DRAWN,
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        ),
    )
}

/// Makes, keeps or drops an effect, as its component comes and goes.
fn fit<E, P>(effect: &mut Option<E>, params: Option<P>, new: impl Fn() -> Result<E>) -> Result<Option<(&mut E, P)>> {
    *effect = params.as_ref().map(|_| effect.take().map_or_else(new, Ok)).transpose()?;
    Ok(effect.as_mut().zip(params))
}

impl Live {
    fn draw(
        &mut self,
        shared: &Shared,
        wanted: &Wanted,
        views: [TextureView; 2],
        (device, queue, encoder): (&Device, &Queue, &mut CommandEncoder),
        now: &Now,
    ) -> Result<()> {
        let [source, output] = &views;
        let whole = Viewport::of(views[0].texture());
        let rect = wanted
            .picture
            .rect
            .map_or(whole, |rect| Viewport::new(rect.min.x, rect.min.y, rect.width(), rect.height()));
        let look = Some((views.clone(), rect, wanted.wave, wanted.rings));
        // A camera may draw into the source at any time.
        let is_live = wanted.is_modified || source.texture().usage().contains(TextureUsages::RENDER_ATTACHMENT);
        if self.calm.take() == look && wanted.splashes.is_empty() && !is_live {
            self.calm = look;
            return Ok(());
        }

        let mut picture = Picture::new(source).rect(rect).encoding(minamo_core::Encoding::Linear);
        let mut is_calm = true;
        let mut outcome = Ok(());
        let mut pass_on = |index: usize, encoder: &mut CommandEncoder, draw: &dyn Fn(&mut wgpu::RenderPass<'_>)| {
            let kept = self.drawn[index].take().filter(|drawn| Viewport::of(drawn.texture()) == whole);
            let drawn = self.drawn[index].insert(kept.map_or_else(|| layer(device, [whole.width, whole.height]), Ok)?);
            let mut pass = gpu::pass(encoder, gpu::attachment(drawn, Some(wgpu::Color::TRANSPARENT)));
            pass.set_viewport(rect.x as f32, rect.y as f32, rect.width as f32, rect.height as f32, 0.0, 1.0);
            draw(&mut pass);
            Result::Ok(Picture::new(drawn).rect(rect).premultiplied())
        };
        if let Some((wave, params)) = fit(&mut self.wave, wanted.wave, || shared.wave.new_sibling())? {
            wave.params = params;
            wave.set_picture(&picture)?;
            outcome = wanted
                .splashes
                .iter()
                .map(|splash| splash.gesture.apply(wave, splash.at, **now))
                .fold(outcome, Result::and);
            wave.prepare(queue, encoder, **now)?;
            picture = pass_on(0, encoder, &|pass| wave.draw(pass))?;
            is_calm = wave.is_calm();
        }
        if let Some((rings, params)) = fit(&mut self.rings, wanted.rings, || shared.rings.new_sibling())? {
            rings.params = params;
            rings.set_picture(&picture)?;
            for splash in &wanted.splashes {
                outcome = outcome.and(match splash.gesture {
                    Gesture::Drop { strength, .. } => rings.touch_scaled(splash.at, **now, strength),
                    Gesture::Press(_) => rings.touch(splash.at, **now),
                    Gesture::Stroke(_) | Gesture::Lift(_) => Ok(()),
                });
            }
            rings.prepare(queue, encoder, **now)?;
            picture = pass_on(1, encoder, &|pass| rings.draw(pass))?;
            is_calm = is_calm && rings.is_calm();
        }

        let entries =
            &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(picture.view()) }];
        let layout = &shared.straighten.get_bind_group_layout(0);
        let mut pass = gpu::pass(encoder, gpu::attachment(output, None));
        pass.set_scissor_rect(rect.x, rect.y, rect.width, rect.height);
        pass.set_pipeline(&shared.straighten);
        pass.set_bind_group(
            0,
            &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
            &[],
        );
        pass.draw(0..3, 0..1);
        self.calm = look.filter(|_| is_calm && wanted.splashes.is_empty());
        outcome
    }
}
