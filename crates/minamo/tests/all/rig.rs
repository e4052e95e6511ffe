//! A device, pictures to draw, and frames to look at.

use std::sync::LazyLock;
use std::time::Duration;

use glam::{Vec2, Vec4};
use minamo::gpu::Gpu;
use minamo_click_wave::{ClickWaveParams, Simulation};
use minamo_core::{Encoding, Target, linear_to_srgb, srgb_to_linear};
use minamo_renderer::{Image, Picture, Pixels};
use minamo_stage::{Canvas, Finish, Present};
use wgpu::{CommandEncoder, TextureFormat, TextureView};

pub fn secs(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

/// `UPDATE=1` rewrites snapshots and generated docs instead of checking them.
pub fn updating() -> bool {
    std::env::var_os("UPDATE").is_some()
}

pub fn adapter(backends: wgpu::Backends) -> wgpu::Adapter {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    pollster::block_on(instance.request_adapter(&Default::default())).expect("no adapter; scripts/test installs one")
}

pub struct Rig(pub Gpu);

impl std::ops::Deref for Rig {
    type Target = Gpu;

    fn deref(&self) -> &Gpu {
        &self.0
    }
}

impl Rig {
    /// Default limits, and no optional feature.
    pub fn new() -> Self {
        Self::with_limits(Default::default())
    }

    pub fn with_limits(limits: wgpu::Limits) -> Self {
        static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| adapter(wgpu::Backends::PRIMARY));
        Self(Gpu::with(&ADAPTER, limits, Default::default()).unwrap())
    }

    pub fn canvas(&self, size: [u32; 2]) -> Canvas {
        Canvas::new(&self.device, &Canvas::flat_target(), size).unwrap()
    }

    pub fn depth_canvas(&self, size: [u32; 2]) -> Canvas {
        Canvas::new(&self.device, &Canvas::flat_target().depth(TextureFormat::Depth32Float), size).unwrap()
    }

    pub fn picture(&self, size: [u32; 2], color: impl Fn(Vec2) -> [f32; 4]) -> TextureView {
        linear_image(size, color).upload(&self.device, &self.queue).unwrap()
    }

    /// Its colour is its own UV, so a frame shows where each pixel was looked up.
    pub fn ramp(&self, size: [u32; 2]) -> TextureView {
        self.picture(size, |uv| [uv.x, uv.y, 0.0, 1.0])
    }

    pub fn pattern(&self, [width, height]: [u32; 2]) -> TextureView {
        pattern(width, height).upload(&self.device, &self.queue).unwrap()
    }

    pub fn paint(
        &self,
        encoder: &mut CommandEncoder,
        canvas: &Canvas,
        picture: &TextureView,
    ) -> minamo_core::Result<()> {
        let mut pass = canvas.clear(encoder, wgpu::Color::TRANSPARENT);
        Present::new(&self.device, &canvas.target)?.draw(
            &self.queue,
            &mut pass,
            &Picture::new(picture),
            Finish::default(),
        )
    }

    pub fn frame(&self, canvas: &Canvas, record: impl FnOnce(&mut CommandEncoder) -> minamo_core::Result<()>) -> Shot {
        self.submit(record).unwrap();
        self.shot(&canvas.color, canvas.target.encoding)
    }

    pub fn shot(&self, view: &TextureView, encoding: Encoding) -> Shot {
        let (bytes, format) = (self.read(view.texture()).unwrap(), view.texture().format());
        let decode = |texel: &[u8]| {
            let mut pixel: [f32; 4] = std::array::from_fn(|i| match format {
                TextureFormat::Rgba16Float => half::f16::from_le_bytes([texel[2 * i], texel[2 * i + 1]]).to_f32(),
                TextureFormat::Rgb10a2Unorm => {
                    (u32::from_le_bytes(texel.try_into().unwrap()) >> (10 * i) & 1023) as f32 / [1023.0, 3.0][i / 3]
                }
                TextureFormat::Bgra8UnormSrgb => f32::from(texel[[2, 1, 0, 3][i]]) / 255.0,
                _ => f32::from(texel[i]) / 255.0,
            });
            if format.is_srgb() || encoding == Encoding::Srgb {
                pixel[..3].iter_mut().for_each(|channel| *channel = srgb_to_linear(*channel));
            }
            Vec4::from(pixel)
        };
        let pixels = bytes.chunks(format.block_copy_size(None).unwrap() as usize).map(decode).collect();
        Shot { size: [view.texture().width(), view.texture().height()], pixels }
    }

    pub fn water(&self, aspect: f32, params: ClickWaveParams) -> Simulation {
        Simulation::new(&self.device, aspect, params).unwrap()
    }

    pub fn heights_at(&self, water: &mut Simulation, seconds: f64) -> Field {
        let read = |encoder: &mut CommandEncoder| {
            water.prepare(&self.queue, encoder, secs(seconds)).and_then(|()| water.read_heights(encoder))
        };
        let mut heights = self.submit(read).unwrap();
        self.wait().unwrap();
        Field { width: heights.size()[0] as usize, cells: heights.take().unwrap().unwrap() }
    }
}

pub fn uvs([width, height]: [u32; 2]) -> impl Iterator<Item = Vec2> {
    (0..width * height)
        .map(move |i| (glam::uvec2(i % width, i / width).as_vec2() + 0.5) / glam::uvec2(width, height).as_vec2())
}

pub fn linear_image(size: [u32; 2], color: impl Fn(Vec2) -> [f32; 4]) -> Image {
    Image::new(size[0], size[1], Pixels::Linear(uvs(size).map(color).collect())).unwrap()
}

pub fn pattern(width: u32, height: u32) -> Image {
    let wave = |t: u32| (128.0 + 110.0 * (t as f32 * 0.13).sin()) as u8;
    Image::from_fn(width, height, |x, y| [wave(3 * x + y), wave(3 * y + 9), wave(2 * x + 2 * y), 255]).unwrap()
}

/// A frame, in linear colour.
#[derive(Clone, PartialEq)]
pub struct Shot {
    pub size: [u32; 2],
    pub pixels: Vec<Vec4>,
}

impl Shot {
    pub fn at(&self, uv: impl Into<Vec2>) -> Vec4 {
        let pixel = (uv.into() * glam::UVec2::from(self.size).as_vec2()).as_uvec2();
        self.pixels[(pixel.y * self.size[0] + pixel.x) as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Vec2, Vec4)> {
        uvs(self.size).zip(self.pixels.iter().copied())
    }

    /// Each pixel's UV and offset, in a frame of the ramp.
    pub fn offsets(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.iter().map(|(uv, color)| (uv, Vec2::new(color.x, color.y) - uv))
    }

    pub fn largest_offset(&self, within: impl Fn(Vec2) -> bool) -> f32 {
        self.offsets().filter(|(uv, _)| within(*uv)).map(|(_, offset)| offset.length()).fold(0.0, f32::max)
    }

    /// Each pixel's largest difference from `other`, in 255ths of encoded colour.
    pub fn gaps<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = f32> + 'a {
        assert!(self.size == other.size && self.is_finite() && other.is_finite());
        self.pixels.iter().zip(&other.pixels).map(|(a, b)| {
            (a.min(Vec4::ONE).map(linear_to_srgb) - b.min(Vec4::ONE).map(linear_to_srgb)).abs().max_element() * 255.0
        })
    }

    pub fn largest_gap(&self, other: &Self) -> f32 {
        self.gaps(other).fold(0.0, f32::max)
    }

    pub fn mean_gap(&self, other: &Self) -> f32 {
        self.gaps(other).sum::<f32>() / self.pixels.len() as f32
    }

    pub fn is_finite(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel.is_finite())
    }

    pub fn crop(&self, [left, top]: [u32; 2], size: [u32; 2]) -> Self {
        let pixels = (0..size[0] * size[1])
            .map(|i| self.pixels[((top + i / size[0]) * self.size[0] + left + i % size[0]) as usize]);
        Self { size, pixels: pixels.collect() }
    }
}

/// A solver's heights.
pub struct Field {
    pub width: usize,
    pub cells: Vec<f32>,
}

impl Field {
    pub fn at(&self, x: usize, y: usize) -> f32 {
        self.cells[y * self.width + x]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Vec2, f32)> {
        uvs([self.width as u32, (self.cells.len() / self.width) as u32]).zip(self.cells.iter().copied())
    }

    pub fn energy(&self, within: impl Fn(Vec2) -> bool) -> f32 {
        self.iter().filter(|(uv, _)| within(*uv)).map(|(_, height)| height * height).sum()
    }

    /// The root mean square of the difference, as a share of this field's own.
    pub fn gap(&self, other: &Self) -> f32 {
        assert_eq!(self.cells.len(), other.cells.len());
        (self.cells.iter().zip(&other.cells).map(|(a, b)| (a - b).powi(2)).sum::<f32>() / self.energy(|_| true)).sqrt()
    }
}

pub fn plain_target() -> Target {
    Target::new(TextureFormat::Rgba8UnormSrgb)
}

#[track_caller]
pub fn assert_fails<T, E: std::fmt::Display>(outcome: Result<T, E>, words: &str) {
    let message = format!("{:#}", outcome.err().unwrap_or_else(|| panic!("no error that says `{words}`")));
    assert!(message.contains(words), "`{message}` does not say `{words}`");
}

/// Asserts a comparison of two numbers, and shows them when it fails.
#[macro_export]
macro_rules! check {
    ($left:expr, $operator:tt $right:expr $(, $($context:tt)+)?) => {{
        let (left, right) = ($left, $right);
        assert!(left $operator right, "{} is {left}, not {} {right}. {}", stringify!($left), stringify!($operator), format_args!("{}", String::new() $(+ &format!($($context)+))?));
    }};
}
