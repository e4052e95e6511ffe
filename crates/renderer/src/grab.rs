use minamo_core::{Error, Result, Target, Viewport};
use wgpu::BindingResource::TextureView as View;
use wgpu::{CommandEncoder, TextureFormat, TextureUsages, TextureView};

use crate::gpu::{self, Bindings, Layout, Recipe, slot};
use crate::{Backdrop, Picture};

/// A copy of the frame so far, which an effect can read while it draws into the frame.
///
/// It resolves, copies or blits, as the source allows, and creates nothing while the source keeps its size.
pub struct Grab {
    device: wgpu::Device,
    target: Target,
    color: Grabbed,
    depth: Grabbed,
    no_depth: TextureView,
    /// A view of the last depth that had a stencil, without it.
    depth_only: Option<TextureView>,
    is_gl: bool,
}

/// One grabbed texture, and the pipeline that fills it where a plain copy cannot.
#[derive(Default)]
struct Grabbed {
    view: Option<TextureView>,
    blit: Option<Blit>,
}

#[derive(Clone, Copy, PartialEq)]
enum BlitKind {
    Color(TextureFormat),
    Depth { multisampled: bool, reversed_z: bool },
}

struct Blit {
    kind: BlitKind,
    layout: Layout,
    pipeline: wgpu::RenderPipeline,
    /// Only depth with one sample is read through a sampler.
    sampler: Option<wgpu::Sampler>,
    /// A swap chain has a few sources that take turns.
    sources: Bindings<4>,
}

impl Grab {
    /// A grab of frames like `target`.
    pub fn new(device: &wgpu::Device, target: &Target) -> Self {
        let no_depth = gpu::placeholder(device, TextureFormat::R32Uint);
        Self {
            device: device.clone(),
            target: *target,
            color: Grabbed::default(),
            depth: Grabbed::default(),
            no_depth,
            depth_only: None,
            is_gl: device.adapter_info().backend == wgpu::Backend::Gl,
        }
    }

    /// From now on, grabs frames like `target`.
    pub fn set_target(&mut self, target: &Target) {
        self.target = *target;
    }

    /// Records a copy of the backdrop's colour, and returns it as a picture of the viewport.
    ///
    /// Call it between passes, after the scene is drawn. The picture is an input for any effect.
    pub fn capture<'a>(&mut self, encoder: &mut CommandEncoder, backdrop: impl Into<Backdrop<'a>>) -> Result<Picture> {
        let backdrop = backdrop.into();
        self.capture_part(encoder, &backdrop, backdrop.viewport)
    }

    /// As [`capture`](Self::capture), but only `part` of the texture need be current.
    pub fn capture_part(
        &mut self,
        encoder: &mut CommandEncoder,
        backdrop: &Backdrop<'_>,
        part: Viewport,
    ) -> Result<Picture> {
        let source = backdrop.color.texture();
        backdrop.validate()?;
        part.check_inside(source)?;
        // A host may draw through an sRGB view of a plain texture, or the other way round.
        let is_target = source.format().remove_srgb_suffix() == self.target.format.remove_srgb_suffix();
        let format = if is_target { self.target.format } else { source.format() };
        Target::new(format).validate()?;
        let copy = self.color.fit(&self.device, source, format)?;

        if source.sample_count() > 1 {
            let color = gpu::attachment(backdrop.color, None);
            gpu::pass(encoder, wgpu::RenderPassColorAttachment { resolve_target: Some(&copy), ..color });
        } else if source.usage().contains(TextureUsages::COPY_SRC) {
            let origin = wgpu::Origin3d { x: part.x, y: part.y, z: 0 };
            encoder.copy_texture_to_texture(
                wgpu::TexelCopyTextureInfo { origin, ..source.as_image_copy() },
                wgpu::TexelCopyTextureInfo { origin, ..copy.texture().as_image_copy() },
                wgpu::Extent3d { width: part.width, height: part.height, depth_or_array_layers: 1 },
            );
        } else if source.usage().contains(TextureUsages::TEXTURE_BINDING) {
            self.color.blit(&self.device, BlitKind::Color(format))?.record(encoder, backdrop.color, &copy, part)?;
        } else {
            return Err(Error::Texture(
                "the frame cannot be grabbed; add TextureUsages::COPY_SRC or TEXTURE_BINDING to it, or draw the scene \
                 into a texture of your own"
                    .into(),
            ));
        }
        Ok(Picture::new(&copy).rect(backdrop.viewport).premultiplied())
    }

    /// Records a copy of `part` of the backdrop's depth, as the bits of each f32 in an `R32Uint` texture.
    /// With no depth it returns a placeholder.
    pub fn capture_depth(
        &mut self,
        encoder: &mut CommandEncoder,
        backdrop: &Backdrop<'_>,
        part: Viewport,
        reversed_z: bool,
    ) -> Result<TextureView> {
        let Some(view) = backdrop.depth else { return Ok(self.no_depth.clone()) };
        let source = view.texture();
        let multisampled = source.sample_count() > 1;
        let problem = if !source.format().has_depth_aspect() {
            Some("is no depth texture; pass the pass's depth attachment")
        } else if !source.usage().contains(TextureUsages::TEXTURE_BINDING) {
            Some("lacks a usage; add TextureUsages::TEXTURE_BINDING")
        } else if multisampled && self.is_gl {
            Some("is multisampled, which OpenGL cannot read; use one sample there")
        } else if source.size() != backdrop.color.texture().size() {
            Some("differs in size from its colour; resize them together")
        } else {
            None
        };
        if let Some(problem) = problem {
            return Err(Error::Texture(format!("the backdrop's depth {problem}")));
        }
        part.check_inside(source)?;
        let view = if source.format().has_stencil_aspect() {
            let aspect = wgpu::TextureAspect::DepthOnly;
            self.depth_only.take_if(|view| view.texture() != source);
            &*self.depth_only.get_or_insert_with(|| {
                source.create_view(&wgpu::TextureViewDescriptor { aspect, ..Default::default() })
            })
        } else {
            view
        };
        let copy = self.depth.fit(&self.device, source, TextureFormat::R32Uint)?;
        self.depth
            .blit(&self.device, BlitKind::Depth { multisampled, reversed_z })?
            .record(encoder, view, &copy, part)?;
        Ok(copy)
    }
}

impl Grabbed {
    fn fit(&mut self, device: &wgpu::Device, source: &wgpu::Texture, format: TextureFormat) -> Result<TextureView> {
        let size = [source.width(), source.height()];
        let fits = |copy: &wgpu::Texture| [copy.width(), copy.height()] == size && copy.format() == format;
        if let Some(view) = self.view.as_ref().filter(|view| fits(view.texture())) {
            return Ok(view.clone());
        }
        if let Some(blit) = &mut self.blit {
            blit.sources = Bindings::default();
        }
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_DST;
        Ok(self.view.insert(gpu::texture(device, &gpu::describe("the grab", size, format, usage))?).clone())
    }

    fn blit(&mut self, device: &wgpu::Device, kind: BlitKind) -> Result<&mut Blit> {
        let blit = match self.blit.take() {
            Some(blit) if blit.kind == kind => blit,
            _ => Blit::new(device, kind)?,
        };
        Ok(self.blit.insert(blit))
    }
}

impl Blit {
    fn new(device: &wgpu::Device, kind: BlitKind) -> Result<Self> {
        let recipe = Recipe::covering();
        let (layout, pipeline);
        match kind {
            BlitKind::Color(format) => {
                layout = Layout::new(device, &[slot::FLOATS]);
                pipeline = layout.render(minamo_shaders::GRAB_COLOR, &Target::new(format), &recipe)?;
            }
            BlitKind::Depth { multisampled, reversed_z } => {
                // Bound as plain floats, because GLSL cannot load from a depth texture.
                let sample_type = wgpu::TextureSampleType::Float { filterable: false };
                let view_dimension = wgpu::TextureViewDimension::D2;
                let source = wgpu::BindingType::Texture { sample_type, view_dimension, multisampled };
                let (first, slots) = match multisampled {
                    true => (2, &[source][..]),
                    false => (0, &[wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering), source][..]),
                };
                layout = Layout::with(device, wgpu::ShaderStages::FRAGMENT, first, slots);
                let fragment = Some(if multisampled { "from_multisampled" } else { "from_single" });
                let recipe = Recipe { fragment, switches: &[("REVERSED_Z", reversed_z)], ..recipe };
                pipeline = layout.render(minamo_shaders::GRAB_DEPTH, &Target::new(TextureFormat::R32Uint), &recipe)?;
            }
        }
        let is_sampled = matches!(kind, BlitKind::Depth { multisampled: false, .. });
        let sampler = is_sampled.then(|| device.create_sampler(&Default::default()));
        Ok(Self { kind, layout, pipeline, sampler, sources: Bindings::default() })
    }

    fn record(
        &mut self,
        encoder: &mut CommandEncoder,
        from: &TextureView,
        to: &TextureView,
        part: Viewport,
    ) -> Result<()> {
        let group = match &self.sampler {
            Some(sampler) => self.sources.get(&self.layout, &[wgpu::BindingResource::Sampler(sampler), View(from)])?,
            None => self.sources.get(&self.layout, &[View(from)])?,
        };
        let mut pass = gpu::pass(encoder, gpu::attachment(to, None));
        pass.set_scissor_rect(part.x, part.y, part.width, part.height);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }
}
