//! Water that lies over land: what a simulation hands to whatever draws it.

use std::sync::Arc;
use std::time::Duration;

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use half::f16;
use half::slice::HalfFloatSliceExt;
use minamo_core::Result;
use wgpu::{Device, TextureFormat, TextureUsages, TextureView};

use crate::{Shore, ShoreTextures, gpu};

/// Water over land at one moment, as `minamo-flow` makes it and `minamo-water` draws it.
///
/// Its queries need no device. Clones are cheap, and keep answering for their own moment.
#[derive(Debug, Clone)]
pub struct Field<Textures = Option<FieldTextures>> {
    /// For shaders. A flow with no device has none.
    pub textures: Textures,
    /// How far the queries are behind the textures: not at all on the CPU solver, and a frame or two on the GPU's.
    pub lateness: Duration,
    /// Multiplies the speed at which ripples and foam are drawn to ride the flow. It starts at 1.
    pub pace: f32,
    #[doc(hidden)]
    pub place: FieldPlace,
    /// In rows. Those with no water and no wet ground are `None`.
    #[doc(hidden)]
    pub tiles: Arc<[Option<FieldTile>]>,
    #[doc(hidden)]
    pub lips: Arc<[Lip]>,
    /// Of a coast.
    #[doc(hidden)]
    pub shore: Option<Shore>,
}

/// The side of a cell, over which water would fall free.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lip {
    pub texel: UVec2,
    /// One step along x or z, towards the drop.
    pub way: IVec2,
    /// In metres: its ground, without the y of the land's middle, and how far that drops.
    pub height: f32,
    pub drop: f32,
}

/// A texel to a cell, with a margin round the land. [`Field::uv_from_world`] says where they lie.
#[derive(Debug, Clone, PartialEq)]
pub struct FieldTextures {
    /// `R32Uint`: the bits of the surface's height as an f32.
    pub levels: TextureView,
    /// `Rgba16Float`: the speed along x and z, the foam, and the depth, which is below 0 in a bank.
    pub motion: TextureView,
    /// `Rgba16Float`: the surface's slope along x and z, the share of the cells round about that hold water, and in alpha how wet the ground is.
    pub shape: TextureView,
    #[doc(hidden)]
    pub shore: Option<ShoreTextures>,
}

/// The water over one point of a [`Field`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct FieldPoint {
    /// The world's y of the surface.
    pub height: f32,
    /// How fast that rises along x and z.
    pub slope: Vec2,
    /// In metres.
    pub depth: f32,
    /// Along x and z, in metres a second.
    pub velocity: Vec2,
    /// From 0 to 1.
    pub foam: f32,
}

/// Where a field's texels lie. The land's first cell is texel (1, 1).
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FieldPlace {
    /// The middle of the land. Its y is added to every height.
    pub center: Vec3,
    pub cell: f32,
    pub cells: UVec2,
    /// Texels along the side of a tile.
    pub tile: u32,
    /// No water is much lower or higher.
    pub heights: [f32; 2],
}

/// One texel of each texture.
#[doc(hidden)]
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct FieldTexel {
    pub level: f32,
    pub motion: [f16; 4],
    pub shape: [f16; 4],
}

/// The texels of a tile, in rows.
pub type FieldTile = Arc<[FieldTexel]>;

#[doc(hidden)]
impl FieldPlace {
    pub fn tiles(&self) -> UVec2 {
        (self.cells + 2).map(|side| side.div_ceil(self.tile))
    }

    pub fn texels(&self) -> UVec2 {
        self.tiles() * self.tile
    }

    /// The world's x and z of the middle of the first texel.
    pub fn first(&self) -> Vec2 {
        self.center.xz() - (self.cells.as_vec2() + 1.0) / 2.0 * self.cell
    }
}

impl FieldTextures {
    #[doc(hidden)]
    pub const FORMATS: [TextureFormat; 3] =
        [TextureFormat::R32Uint, TextureFormat::Rgba16Float, TextureFormat::Rgba16Float];

    #[doc(hidden)]
    pub fn new(device: &Device, size: UVec2, written_by: TextureUsages) -> Result<Self> {
        let usage = written_by | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        let [levels, motion, shape] =
            Self::FORMATS.map(|format| gpu::texture(device, &gpu::describe("the field", size.into(), format, usage)));
        Ok(Self { levels: levels?, motion: motion?, shape: shape?, shore: None })
    }
}

impl<Textures> Field<Textures> {
    /// For the queries alone. In a browser, what holds a texture cannot be sent to another thread or shared with one.
    #[doc(hidden)]
    pub fn without_textures(&self) -> Field<()> {
        let Self { lateness, pace, place, ref tiles, ref lips, ref shore, .. } = *self;
        Field { textures: (), lateness, pace, place, tiles: tiles.clone(), lips: lips.clone(), shore: shore.clone() }
    }

    /// The least and the greatest x and z of the land.
    pub fn bounds(&self) -> [Vec2; 2] {
        [-0.5, 0.5].map(|side| self.place.center.xz() + side * self.place.cells.as_vec2() * self.place.cell)
    }

    /// From the world's x and z to the textures' UV: a scale in x and y, and then an offset in z and w.
    pub fn uv_from_world(&self) -> Vec4 {
        let scale = 1.0 / (self.place.texels().as_vec2() * self.place.cell);
        (scale, (self.place.cell / 2.0 - self.place.first()) * scale).into()
    }

    /// The water over a world x and z. It is `None` on dry land, and beside the land.
    pub fn water_at(&self, at: impl Into<Vec2>) -> Option<FieldPoint> {
        self.surface_at(at.into()).filter(|point| point.depth > 0.0)
    }

    /// How wet the ground is there, from 0 to 1. It is 1 under water, and dries in about a minute.
    pub fn wetness_at(&self, at: impl Into<Vec2>) -> f32 {
        self.mixed_at(at.into()).map_or(0.0, |(_, _, shape)| shape.w)
    }

    /// As [`water_at`](Self::water_at), and also where the surface runs on into a bank.
    #[doc(hidden)]
    pub fn surface_at(&self, at: Vec2) -> Option<FieldPoint> {
        self.mixed_at(at).map(|(level, motion, shape)| FieldPoint {
            height: level + self.place.center.y,
            slope: shape.xy(),
            depth: motion.w,
            velocity: motion.xy(),
            foam: motion.z,
        })
    }

    /// What was at `p` is now at `p - by`.
    #[doc(hidden)]
    pub fn shift_origin(&mut self, by: Vec3) {
        self.place.center -= by;
        self.place.heights = self.place.heights.map(|height| height - by.y);
        if let Some(shore) = &mut self.shore {
            shore.bed.center -= by.xz();
            shore.offing.center -= by.xz();
            shore.level -= by.y;
            shore.shown = shore.shown.map(|corner| corner - by.xz());
        }
    }

    /// Whether the tile of this texel held water or wet ground, when it was last heard of.
    #[doc(hidden)]
    pub fn was_wet(&self, texel: UVec2) -> bool {
        self.texel(texel).is_some()
    }

    /// Whether any texel from `least` to `most` may hold water.
    #[doc(hidden)]
    pub fn may_be_wet(&self, least: IVec2, most: IVec2) -> bool {
        let count = self.place.tiles();
        let [first, last] = [least, most].map(|at| (at.max(IVec2::ZERO).as_uvec2() / self.place.tile).min(count - 1));
        let is_wet = |y| (first.x..=last.x).any(|x| self.tiles[(y * count.x + x) as usize].is_some());
        !self.lateness.is_zero() || (first.y..=last.y).any(is_wet)
    }

    fn texel(&self, at: UVec2) -> Option<&FieldTexel> {
        let side = self.place.tile;
        let tile = self.tiles[(at.y / side * self.place.tiles().x + at.x / side) as usize].as_ref()?;
        Some(&tile[(at.y % side * side + at.x % side) as usize])
    }

    /// As a bilinear sampler gives the three textures.
    fn mixed_at(&self, at: Vec2) -> Option<(f32, Vec4, Vec4)> {
        let [least, most] = self.bounds();
        if !(at.cmpge(least).all() && at.cmple(most).all()) {
            return None;
        }
        let place = ((at - self.place.first()) / self.place.cell).clamp(Vec2::ONE, self.place.cells.as_vec2());
        let mut sums = (0.0, Vec4::ZERO, Vec4::ZERO);
        let mut first_level = None;
        for step in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            // Water is always at least a texel from a tile that is left out.
            let Some(texel) = self.texel(place.as_uvec2() + step) else { continue };
            let weight = (1.0 - (place.fract() - step.as_vec2()).abs()).element_product();
            let [mut motion, mut shape] = [[0.0; 4]; 2];
            texel.motion.convert_to_f32_slice(&mut motion);
            texel.shape.convert_to_f32_slice(&mut shape);
            // As differences, so that high ground loses no digits.
            sums.0 += (texel.level - *first_level.get_or_insert(texel.level)) * weight;
            sums.1 += Vec4::from(motion) * weight;
            sums.2 += Vec4::from(shape) * weight;
        }
        first_level.map(|level| (level + sums.0, sums.1, sums.2))
    }
}
