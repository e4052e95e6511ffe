use minamo_core::{Result, Viewport};
use wgpu::TextureView;

/// The host's frame so far, for an effect to grab. A plain `&TextureView` converts into one.
#[derive(Debug, Clone, Copy)]
pub struct Backdrop<'a> {
    pub(crate) color: &'a TextureView,
    pub(crate) depth: Option<&'a TextureView>,
    pub(crate) viewport: Viewport,
}

impl<'a> From<&'a TextureView> for Backdrop<'a> {
    fn from(color: &'a TextureView) -> Self {
        Self::new(color)
    }
}

impl<'a> Backdrop<'a> {
    /// All of a colour attachment. It must be multisampled, or have `COPY_SRC` or `TEXTURE_BINDING`.
    pub fn new(color: &'a TextureView) -> Self {
        Self { color, depth: None, viewport: Viewport::of(color.texture()) }
    }

    /// Adds the depth attachment. It must have the colour's size and `TEXTURE_BINDING`, and may be multisampled.
    pub fn depth(self, depth: &'a TextureView) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Uses only the viewport that the effect draws in.
    pub fn viewport(self, viewport: Viewport) -> Self {
        Self { viewport, ..self }
    }

    /// The rectangle in use.
    pub fn rect(&self) -> Viewport {
        self.viewport
    }

    /// Refuses a viewport that is empty or reaches out of the frame.
    pub fn validate(&self) -> Result<()> {
        self.viewport.check_inside(self.color.texture())
    }

    /// Whether there is depth.
    pub fn has_depth(&self) -> bool {
        self.depth.is_some()
    }
}
