use wgpu::{CompareFunction, TextureFormat, TextureSampleType};

use crate::{Camera, Error, Result};

/// What the numbers mean that a shader reads from a texture or writes to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// Linear light. That includes `…Srgb` formats, which the GPU converts.
    Linear,
    /// sRGB-encoded colour, as a canvas or an egui frame holds in a plain `Unorm` format.
    Srgb,
}

impl Encoding {
    /// The usual meaning of `format`: float, integer and `…Srgb` formats are linear, and the rest are encoded.
    pub fn of(format: TextureFormat) -> Self {
        use TextureFormat::*;
        let float = matches!(
            format,
            R16Float | Rg16Float | Rgba16Float | R32Float | Rg32Float | Rgba32Float | Rg11b10Ufloat | Rgb9e5Ufloat
        ) || matches!(format, Bc6hRgbUfloat | Bc6hRgbFloat);
        if float || format.is_srgb() || format.sample_type(None, None) == Some(TextureSampleType::Uint) {
            Self::Linear
        } else {
            Self::Srgb
        }
    }
}

/// The depth attachment of a [`Target`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Depth {
    /// The attachment's format.
    pub format: TextureFormat,
    /// The comparison that a nearer fragment passes.
    pub compare: CompareFunction,
}

/// Describes the render pass that an effect draws in.
///
/// ```
/// # use minamo_core::Target;
/// # use wgpu::TextureFormat::*;
/// let plain = Target::new(Bgra8UnormSrgb);
/// let game = Target::new(Rgba16Float).samples(4).reversed_depth(Depth32Float);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Target {
    /// The format of the colour attachment's view.
    pub format: TextureFormat,
    /// Samples a pixel: 1, or 4 for MSAA.
    pub samples: u32,
    /// The depth attachment, if the pass has one.
    pub depth: Option<Depth>,
    /// Whether the attachment holds linear or encoded colour.
    pub encoding: Encoding,
}

impl Target {
    /// One sample, no depth, and the format's [usual encoding](Encoding::of).
    pub fn new(format: TextureFormat) -> Self {
        Self { format, samples: 1, depth: None, encoding: Encoding::of(format) }
    }

    /// Sets the sample count.
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Adds a depth attachment in which nearer is less.
    pub fn depth(self, format: TextureFormat) -> Self {
        Self { depth: Some(Depth { format, compare: CompareFunction::LessEqual }), ..self }
    }

    /// Adds a depth attachment in which nearer is greater.
    pub fn reversed_depth(self, format: TextureFormat) -> Self {
        Self { depth: Some(Depth { format, compare: CompareFunction::GreaterEqual }), ..self }
    }

    /// Overrides the encoding, say for linear light in `Rgb10a2Unorm`.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// Whether nearer is greater: as the depth comparison says, or with no depth, as `camera` does.
    pub fn is_reversed_z(&self, camera: &Camera) -> bool {
        match self.depth.map(|depth| depth.compare) {
            Some(CompareFunction::Greater | CompareFunction::GreaterEqual) => true,
            Some(CompareFunction::Less | CompareFunction::LessEqual) => false,
            _ => camera.is_reversed_z(),
        }
    }

    /// `camera`, with its depth running the way that this target's does.
    pub fn orient(&self, camera: Camera) -> Camera {
        if self.is_reversed_z(&camera) == camera.is_reversed_z() { camera } else { camera.reverse_z() }
    }

    /// Refuses a camera that is singular, or whose depth runs against the target's.
    pub fn check_camera(&self, camera: &Camera) -> Result<()> {
        camera.validate()?;
        if camera.is_orthographic() || self.is_reversed_z(camera) == camera.is_reversed_z() {
            return Ok(());
        }
        Err(Error::Value(
            "the camera's depth runs against the target's; use `Camera::reverse_z` and `Target::reversed_depth` together \
             or not at all"
                .into(),
        ))
    }

    /// Refuses a target that no effect can draw into.
    pub fn validate(&self) -> Result<()> {
        let fail = |message: String| Err(Error::Texture(message));
        let is_colour = matches!(self.format.sample_type(None, None), Some(TextureSampleType::Float { .. }));
        if !is_colour || self.format.target_pixel_byte_cost().is_none() {
            return fail(format!("{:?} is no colour target; use a format such as Rgba8UnormSrgb", self.format));
        }
        if !matches!(self.samples, 1 | 2 | 4 | 8 | 16) {
            return fail(format!("a target cannot have {} samples; use 1 or 4", self.samples));
        }
        match self.depth {
            Some(Depth { format, .. }) if !format.has_depth_aspect() => {
                fail(format!("{format:?} is no depth format; use one such as Depth32Float"))
            }
            _ => Ok(()),
        }
    }
}

/// A rectangle of a texture, in pixels from its top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Viewport {
    /// Left edge.
    pub x: u32,
    /// Top edge.
    pub y: u32,
    /// Width.
    pub width: u32,
    /// Height.
    pub height: u32,
}

impl Viewport {
    /// The rectangle with this corner and size.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// All of `texture`.
    pub fn of(texture: &wgpu::Texture) -> Self {
        Self::new(0, 0, texture.width(), texture.height())
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.width as f32 / self.height as f32
    }

    /// The largest rectangle about the middle of this one with this width over height.
    pub fn cover(&self, aspect: f32) -> Self {
        let width = ((self.height as f32 * aspect).round() as u32).max(1).min(self.width);
        let height = ((self.width as f32 / aspect).round() as u32).max(1).min(self.height);
        let (x, y) =
            (self.x.saturating_add((self.width - width) / 2), self.y.saturating_add((self.height - height) / 2));
        Self { x, y, width, height }
    }

    /// Refuses a rectangle that is empty or reaches out of `texture`.
    pub fn check_inside(&self, texture: &wgpu::Texture) -> Result<()> {
        let Self { x, y, width, height } = *self;
        let fits = |start: u32, length: u32, room: u32| length > 0 && start.saturating_add(length) <= room;
        if fits(x, width, texture.width()) && fits(y, height, texture.height()) {
            return Ok(());
        }
        Err(Error::Texture(format!(
            "the {width} x {height} rectangle at ({x}, {y}) must have an area and lie inside its {} x {} texture",
            texture.width(),
            texture.height()
        )))
    }
}
