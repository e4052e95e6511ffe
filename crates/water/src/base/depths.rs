use glam::{UVec2, Vec2};
use half::f16;
use minamo_core::{Error, Result, check_finite};
use minamo_renderer::Texels;

/// Texels along a side.
const SIDE: u32 = 512;

/// In metres either way. Half floats are coarse beyond it, and no wave feels a deeper bed.
const DEEPEST: f32 = 1e3;

/// How deep the water is over an area, in 512 x 512 texels. It needs no device. Beyond its edges, it goes on as it is there.
#[derive(Debug, Clone, PartialEq)]
pub struct Depths(pub(crate) Texels);

impl Depths {
    /// `depth` gives the metres of water over a world x and z, and less than 0 on land.
    pub fn from_fn(center: impl Into<Vec2>, size: impl Into<Vec2>, depth: impl Fn(Vec2) -> f32) -> Result<Self> {
        let center = center.into();
        let extent = size.into();
        check_area("the bed", center, extent)?;
        let place = |index: u32| {
            center + ((glam::uvec2(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32 - 0.5) * extent
        };
        let depths: Vec<f32> = (0..SIDE * SIDE).map(|index| depth(place(index))).collect();
        check_finite("the bed's depths", &depths)?;
        let values = depths.iter().map(|depth| [f16::from_f32(depth.clamp(-DEEPEST, DEEPEST)), f16::ZERO]).collect();
        Ok(Self(Texels { center, extent, size: UVec2::splat(SIDE), values }))
    }
}

pub fn check_area(what: &str, center: Vec2, size: Vec2) -> Result<()> {
    if center.is_finite() && size.is_finite() && size.min_element() > 1e-6 {
        return Ok(());
    }
    Err(Error::Value(format!("{what} needs a finite centre and a size above 0")))
}
