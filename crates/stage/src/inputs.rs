use minamo_click_wave::Stencil;
use minamo_core::Result;
use minamo_flow::{HeightMap, Land};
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
    /// The land of flow and coast.
    pub terrain: Option<HeightMap>,
    /// The water that flow starts from.
    pub state: Option<HeightMap>,
}

impl Inputs {
    /// The terrain's land, from the parameters `size`, `terrain_height` and `height_scale`.
    pub(crate) fn land(&self, size: f32, white: f32, scale: f32) -> Result<Option<Land>> {
        let land_of = |terrain: &HeightMap| {
            terrain
                .to_land(if size > 0.0 { size } else { terrain.size().max_element() as f32 }, white)?
                .stretched(scale)
        };
        self.terrain.as_ref().map(land_of).transpose()
    }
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
