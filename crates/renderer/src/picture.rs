use glam::{UVec2, Vec2, Vec4};
use minamo_core::{Encoding, Error, Result, Target, Viewport};
use wgpu::{TextureSampleType, TextureUsages, TextureView};

use crate::gpu;

/// A texture view and how to read it. A plain `&TextureView` converts into one with the usual meanings.
#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    view: TextureView,
    rect: Viewport,
    max_level: u32,
    encoding: Option<Encoding>,
    premultiplied: bool,
}

crate::gpu_struct! {
    /// A [`Picture`] as shaders see it.
    pub struct PictureUniform as "Picture" {
        rect: Vec4,
        corner: Vec2,
        size: Vec2,
        half_texel: Vec2,
        max_level: f32,
        unused: f32,
    }
}

impl From<&TextureView> for Picture {
    fn from(view: &TextureView) -> Self {
        Self::new(view)
    }
}

impl From<&Picture> for Picture {
    fn from(picture: &Picture) -> Self {
        picture.clone()
    }
}

impl Picture {
    /// All of `view`, with straight alpha, as picture files have it.
    ///
    /// A texture in the target's format has the target's encoding, and any other [the usual one](Encoding::of).
    pub fn new(view: &TextureView) -> Self {
        let (rect, max_level) = (Viewport::of(view.texture()), view.texture().mip_level_count() - 1);
        Self { view: view.clone(), rect, max_level, encoding: None, premultiplied: false }
    }

    /// Uses only this rectangle: a sprite in an atlas, or a viewport of a frame. Nothing outside it is read.
    pub fn rect(self, rect: Viewport) -> Self {
        // A mip level mixes in the neighbours unless its texels line up with the rectangle.
        let aligned = (rect.x | rect.y | rect.width | rect.height).trailing_zeros();
        let max_level = if rect == self.rect { self.max_level } else { self.max_level.min(aligned) };
        Self { rect, max_level, ..self }
    }

    /// Crops the picture about its middle to this width over height, so that it fills such a frame unstretched.
    pub fn cover(self, aspect: f32) -> Self {
        Self { rect: self.rect.cover(aspect), ..self }
    }

    /// Says what the view's numbers mean. An `…Srgb` view of a plain `Unorm` texture needs [`Encoding::Linear`].
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding: Some(encoding), ..self }
    }

    /// Says that colour is already multiplied by alpha, as in a frame that was drawn over transparency.
    pub fn premultiplied(self) -> Self {
        Self { premultiplied: true, ..self }
    }

    /// The view.
    pub fn view(&self) -> &TextureView {
        &self.view
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.rect.width, self.rect.height]
    }

    /// The part of the texture that it is.
    #[doc(hidden)]
    pub fn viewport(&self) -> Viewport {
        self.rect
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.rect.aspect()
    }

    /// Refuses a picture that shaders cannot read.
    pub fn validate(&self, device: &wgpu::Device) -> Result<()> {
        check_sampled(device, "the picture", &self.view)?;
        self.rect.check_inside(self.view.texture())
    }

    /// The description that `look_up` in WGSL takes.
    pub fn uniform(&self) -> PictureUniform {
        let (texture, Viewport { x, y, width, height }) = (self.view.texture(), self.rect);
        let [corner, size, texels] =
            [[x, y], [width, height], [texture.width(), texture.height()]].map(|pair| UVec2::from(pair).as_vec2());
        let (rect, max_level) = ((corner / texels, size / texels).into(), self.max_level as f32);
        PictureUniform { rect, corner, size, half_texel: 0.5 / texels, max_level, unused: 0.0 }
    }

    /// The sampler that `look_up` needs for it.
    #[doc(hidden)]
    pub fn sampler<'a>(&self, samplers: &'a gpu::Samplers) -> &'a wgpu::Sampler {
        if self.view.texture().mip_level_count() == 1 { &samplers.flat } else { &samplers.mipmapped }
    }

    /// What its numbers mean when it is read for `target`.
    #[doc(hidden)]
    pub fn encoding_in(&self, target: &Target) -> Encoding {
        let format = self.view.texture().format();
        self.encoding.unwrap_or(if format == target.format { target.encoding } else { Encoding::of(format) })
    }

    /// Whether it holds encoded colour when it is read for `target`, has straight alpha, and has mip levels to use.
    pub(crate) fn traits(&self, target: &Target) -> [bool; 3] {
        [self.encoding_in(target) == Encoding::Srgb, !self.premultiplied, self.max_level > 0]
    }
}

/// Refuses a view, which the message calls `what`, that a filtering sampler cannot read.
pub fn check_sampled(device: &wgpu::Device, what: &str, view: &TextureView) -> Result<()> {
    let texture = view.texture();
    let format = texture.format();
    let problem = if texture.sample_count() > 1 {
        "is multisampled; pass the texture that it resolves to".into()
    } else if !texture.usage().contains(TextureUsages::TEXTURE_BINDING) {
        "lacks a usage; add TextureUsages::TEXTURE_BINDING".into()
    } else if format.sample_type(None, Some(device.features())) != Some(TextureSampleType::Float { filterable: true }) {
        format!("is {format:?}, which cannot be filtered; use a format such as Rgba8UnormSrgb or Rgba16Float")
    } else {
        return Ok(());
    };
    Err(Error::Texture(format!("{what} {problem}")))
}

/// Refuses a view that is no readable cubemap.
pub fn check_cubemap(device: &wgpu::Device, view: &TextureView) -> Result<()> {
    check_sampled(device, "the sky", view)?;
    if view.texture().depth_or_array_layers() >= 6 {
        return Ok(());
    }
    Err(Error::Texture("the sky is no cubemap; pass a Cube view of six layers, such as `Sky` makes".into()))
}
