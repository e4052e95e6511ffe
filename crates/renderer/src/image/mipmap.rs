//! Scaling and mipmapping. It runs on the CPU, so it needs no encoder and no float render target.

use std::borrow::Cow;
use std::sync::LazyLock;

use glam::{Vec4, Vec4Swizzles};
use minamo_core::{Error, Result, linear_to_srgb, srgb_to_linear};
use wgpu::{TextureFormat, TextureUsages};

use crate::{gpu, parallel};

static DECODE: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|i| srgb_to_linear(i as f32 / 255.0)));

/// Fine enough that every byte survives decoding and encoding.
const ENCODE_STEPS: usize = 8191;
static ENCODE: LazyLock<[u8; ENCODE_STEPS + 1]> =
    LazyLock::new(|| std::array::from_fn(|i| (linear_to_srgb(i as f32 / ENCODE_STEPS as f32) * 255.0).round() as u8));

/// A stored pixel, and the form in which it can be averaged.
pub trait Texel: bytemuck::Pod + Send + Sync {
    const FORMAT: TextureFormat;
    fn load(&self) -> Vec4;
    fn store(value: Vec4) -> Self;
    fn bytes(texels: &[Self]) -> Cow<'_, [u8]> {
        bytemuck::cast_slice(texels).into()
    }
}

fn unpremultiply(value: Vec4) -> Vec4 {
    (value.xyz() / value.w.max(1e-9)).extend(value.w)
}

impl Texel for [u8; 4] {
    const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

    #[inline]
    fn load(&self) -> Vec4 {
        let (table, [r, g, b, a]) = (&*DECODE, self.map(usize::from));
        Vec4::new(table[r], table[g], table[b], 1.0) * (a as f32 * (1.0 / 255.0))
    }

    #[inline]
    fn store(value: Vec4) -> Self {
        let (table, value) = (&*ENCODE, unpremultiply(value));
        let encode = |linear: f32| table[((linear * ENCODE_STEPS as f32 + 0.5) as u32 as usize).min(ENCODE_STEPS)];
        [encode(value.x), encode(value.y), encode(value.z), (value.w * 255.0 + 0.5) as u8]
    }
}

impl Texel for [f32; 4] {
    const FORMAT: TextureFormat = TextureFormat::Rgba16Float;

    #[inline]
    fn load(&self) -> Vec4 {
        let value = fit_half(self);
        value.with_w(1.0) * value.w
    }

    #[inline]
    fn store(value: Vec4) -> Self {
        unpremultiply(value).into()
    }

    fn bytes(texels: &[Self]) -> Cow<'_, [u8]> {
        use half::slice::HalfFloatSliceExt;
        const RUN: usize = 256;
        let mut bytes = vec![0; texels.len() * 8];
        parallel::for_each_chunk(&mut bytes, RUN * 8, |index, bytes| {
            let (mut floats, mut halves) = ([Vec4::ZERO; RUN], [half::f16::ZERO; RUN * 4]);
            floats.iter_mut().zip(&texels[index * RUN..]).for_each(|(float, texel)| *float = fit_half(texel));
            halves.convert_from_f32_slice(bytemuck::cast_slice(&floats));
            bytes.copy_from_slice(&bytemuck::cast_slice(&halves)[..bytes.len()]);
        });
        bytes.into()
    }
}

/// A real sun is brighter than f16 can hold, and one infinite or NaN texel would spread through every mip level.
#[inline]
fn fit_half(texel: &[f32; 4]) -> Vec4 {
    let value = Vec4::from_array(*texel);
    Vec4::select(value.cmpgt(Vec4::ZERO), value.min(Vec4::new(65000.0, 65000.0, 65000.0, 1.0)), Vec4::ZERO)
}

/// One layer of one mip level.
pub struct Plane<'a, T: Texel> {
    pub size: [u32; 2],
    pub texels: Cow<'a, [T]>,
}

impl<'a, T: Texel> Plane<'a, T> {
    pub fn new(size: [u32; 2], texels: impl Into<Cow<'a, [T]>>) -> Self {
        Self { size, texels: texels.into() }
    }

    pub fn from_fn(size: [u32; 2], value: impl Fn(u32, u32) -> Vec4 + Sync) -> Self {
        let mut texels = vec![T::zeroed(); size[0] as usize * size[1] as usize];
        parallel::for_each_chunk(&mut texels, size[0] as usize, |y, row| {
            (0..).zip(row).for_each(|(x, texel)| *texel = T::store(value(x, y as u32)));
        });
        Self::new(size, texels)
    }

    /// Each new texel is the mean of the area that it covers, so odd sizes do not shift the picture.
    pub fn scaled(&self, size: [u32; 2]) -> Plane<'static, T> {
        let width = self.size[0] as usize;
        // Most of a mipmap's work is exact halving, which needs no weights.
        if size.map(|side| side * 2) == self.size {
            return Plane::from_fn(size, |x, y| {
                let square = &self.texels[2 * (y as usize * width + x as usize)..][..width + 2];
                (square[0].load() + square[1].load() + (square[width].load() + square[width + 1].load())) * 0.25
            });
        }
        let [columns, rows] = [0, 1].map(|axis| coverage(self.size[axis], size[axis]));
        Plane::from_fn(size, |x, y| {
            let ((left, across), (top, down)) = (&columns[x as usize], &rows[y as usize]);
            let mut sum = Vec4::ZERO;
            for (y, share) in (*top..).zip(down) {
                for (texel, weight) in self.texels[y * width + left..].iter().zip(across) {
                    sum += texel.load() * (share * weight);
                }
            }
            sum
        })
    }
}

/// For each of `to` texels, the first of the `from` that it covers, and their weights.
fn coverage(from: u32, to: u32) -> Vec<(usize, Vec<f32>)> {
    let (from, to) = (u64::from(from), u64::from(to));
    let cover = |index: u64| {
        let (start, end) = (index * from, (index + 1) * from);
        let share = |source: u64| (end.min((source + 1) * to) - start.max(source * to)) as f32 / from as f32;
        ((start / to) as usize, (start / to..end.div_ceil(to)).map(share).collect())
    };
    (0..to).map(cover).collect()
}

/// A mipmapped texture of one layer, or a cubemap of six.
pub fn upload<T: Texel>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    layers: &[Plane<'_, T>],
) -> Result<wgpu::TextureView> {
    let longer = layers[0].size[0].max(layers[0].size[1]);
    let fitted = longer.min(device.limits().max_texture_dimension_2d);
    let size =
        layers[0].size.map(|side| (f64::from(side) * f64::from(fitted) / f64::from(longer)).round().max(1.0) as u32);
    let mut descriptor =
        gpu::describe("an image", size, T::FORMAT, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST);
    descriptor.size.depth_or_array_layers = layers.len() as u32;
    descriptor.mip_level_count = fitted.ilog2() + 1;
    let dimension = (layers.len() == 6).then_some(wgpu::TextureViewDimension::Cube);
    let view = gpu::checked(device, "the image cannot be uploaded", || {
        device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
    })?;
    fill(queue, view.texture(), layers)?;
    Ok(view)
}

pub fn fill<T: Texel>(queue: &wgpu::Queue, texture: &wgpu::Texture, layers: &[Plane<'_, T>]) -> Result<()> {
    if texture.format() != T::FORMAT || !texture.usage().contains(TextureUsages::COPY_DST) {
        return Err(Error::Texture(format!("this image needs a {:?} texture with COPY_DST", T::FORMAT)));
    }
    for (z, layer) in (0..).zip(layers) {
        let mut plane = Plane::new(layer.size, &*layer.texels);
        for mip_level in 0..texture.mip_level_count() {
            let size = [texture.width(), texture.height()].map(|side| (side >> mip_level).max(1));
            if plane.size != size {
                plane = plane.scaled(size);
            }
            let to = wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d { x: 0, y: 0, z },
                ..texture.as_image_copy()
            };
            gpu::write_rows(queue, to, size[0], &T::bytes(&plane.texels));
        }
    }
    Ok(())
}
