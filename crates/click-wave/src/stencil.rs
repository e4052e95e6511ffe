use std::sync::Arc;

use glam::Vec2;
use minamo_core::{Result, Viewport};
use minamo_renderer::Image;

/// A shape laid over the whole picture, as obstacles or as the wet mask. Clones share their pixels.
#[derive(Debug, Clone)]
pub struct Stencil {
    coverage: Arc<[u8]>,
    stride: u32,
    rect: Viewport,
}

impl From<&Image> for Stencil {
    /// White is inside the shape. In an image with transparent parts, whatever is opaque is inside.
    fn from(image: &Image) -> Self {
        let pixels = image.to_srgb();
        let cut_out = pixels.iter().any(|pixel| pixel[3] < 128);
        let grey = |[r, g, b, _]: [u8; 4]| ((54 * u32::from(r) + 183 * u32::from(g) + 19 * u32::from(b)) / 256) as u8;
        let [width, height] = image.size();
        let coverage = pixels.iter().map(|&pixel| if cut_out { pixel[3] } else { grey(pixel) }).collect();
        Self { coverage, stride: width, rect: Viewport::new(0, 0, width, height) }
    }
}

impl Stencil {
    /// The shape in which `inside` holds. It is asked about the UV of each of `width * height` pixels.
    pub fn from_fn(width: u32, height: u32, inside: impl Fn(Vec2) -> bool) -> Result<Self> {
        let uv = |x: u32, y: u32| (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(width as f32, height as f32);
        let image = Image::from_fn(width, height, |x, y| if inside(uv(x, y)) { [255; 4] } else { [0, 0, 0, 255] })?;
        Ok(Self::from(&image))
    }

    /// Crops it as [`Picture::cover`](crate::Picture::cover) crops the picture that it belongs to.
    pub fn cover(self, aspect: f32) -> Self {
        Self { rect: self.rect.cover(aspect), ..self }
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.rect.aspect()
    }

    /// Whether `other` is a clone of this, without comparing pixels.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.coverage, &other.coverage) && self.rect == other.rect
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [self.rect.width, self.rect.height]
    }

    /// The coverage of the nearest pixel, in rows of this size.
    pub(crate) fn sampled(&self, size: [u32; 2]) -> Vec<u8> {
        let Viewport { x, y, width, height } = self.rect;
        let nearest = |start: u32, length: u32, count: u32| {
            (0..u64::from(count))
                .map(move |i| start as usize + ((2 * i + 1) * u64::from(length) / u64::from(2 * count)) as usize)
        };
        let columns: Vec<usize> = nearest(x, width, size[0]).collect();
        let rows = nearest(y, height, size[1]).map(|row| &self.coverage[row * self.stride as usize..]);
        rows.flat_map(|row| columns.iter().map(|column| row[*column])).collect()
    }

    /// The greatest coverage between two UVs, so that a line thinner than a cell is not missed.
    pub(crate) fn most(&self, from: Vec2, to: Vec2) -> u8 {
        let Viewport { x, y, width, height } = self.rect;
        let span = |from: f32, to: f32, start: u32, length: u32| {
            let first = ((from * length as f32 + 0.01) as u32).min(length - 1);
            (start + first) as usize..=(start + ((to * length as f32 - 0.01) as u32).clamp(first, length - 1)) as usize
        };
        let rows = span(from.y, to.y, y, height).map(|row| &self.coverage[row * self.stride as usize..]);
        rows.flat_map(|row| &row[span(from.x, to.x, x, width)]).copied().max().unwrap_or(0)
    }
}
