use minamo_click_wave::Stencil;
use minamo_core::Result;
use minamo_flow::HeightMap;
use minamo_renderer::Sky;
use wgpu::TextureView;

/// The user's own inputs. Each pane takes those that it has a use for.
#[derive(Clone, Default)]
pub struct Inputs {
    /// The picture.
    pub image: Option<TextureView>,
    /// The sky.
    pub sky: Option<Sky>,
    /// Water's normal map.
    pub normal_map: Option<TextureView>,
    /// click-wave's obstacles.
    pub obstacles: Option<Stencil>,
    /// click-wave's wet mask.
    pub mask: Option<Stencil>,
    /// flow's land.
    pub terrain: Option<HeightMap>,
    /// The water that flow starts from.
    pub state: Option<HeightMap>,
}

/// The textures that stand in where the user has none. A pane asks only for those that it needs.
pub trait BuiltIn {
    /// A bed of pebbles, which tiles.
    fn pebbles(&self) -> Result<TextureView>;
    /// A picture with alpha, an up and a left.
    fn sprite(&self) -> Result<TextureView>;
    /// Ripples, as a normal map.
    fn normal_map(&self) -> Result<TextureView>;
    /// A summer sky.
    fn sky(&self) -> Result<Sky>;
}
