use glam::{Vec2, Vec4};
use minamo_core::Result;

use super::mipmap::{self, Plane, Texel};
use super::{Image, Pixels};

/// Which way a normal map's green channel points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Green {
    /// Works it out from the map: only one reading is the slope of a surface. Where both are, it is `Up`.
    #[default]
    Detect,
    /// Up the picture, as in OpenGL, Blender and Unity.
    Up,
    /// Down the picture, as in DirectX and Unreal.
    Down,
}

/// Four bytes that are numbers, not colour.
#[repr(transparent)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Data([u8; 4]);

impl Texel for Data {
    const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    fn load(&self) -> Vec4 {
        Vec4::from_array(self.0.map(f32::from)) / 255.0
    }

    fn store(value: Vec4) -> Self {
        Self((value * 255.0 + 0.5).to_array().map(|channel| channel as u8))
    }
}

impl Image {
    /// A linear, mipmapped tangent-space normal map with green up.
    ///
    /// Z is rebuilt from red and green, so maps whose blue is empty or holds something else work too.
    pub fn upload_normal_map(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        green: Green,
    ) -> Result<wgpu::TextureView> {
        let down = green == Green::Down || (green == Green::Detect && self.green_points_down());
        let flip = Vec2::new(1.0, if down { -1.0 } else { 1.0 });
        let normals = Plane::<Data>::from_fn(self.size, |x, y| {
            let tilt = (self.red_green(x, y) * 2.0 - 1.0).clamp_length_max(1.0) * flip;
            (tilt.extend((1.0 - tilt.length_squared()).max(0.0).sqrt()) * 0.5 + 0.5).extend(1.0)
        });
        mipmap::upload(device, queue, &[normals])
    }

    /// A linear, mipmapped texture of the numbers as they are, such as a flow map.
    pub fn upload_data(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<wgpu::TextureView> {
        mipmap::upload(device, queue, &[Plane::<Data>::from_fn(self.size, |x, y| self.numbers(x, y))])
    }

    fn numbers(&self, x: u32, y: u32) -> Vec4 {
        let index = y as usize * self.size[0] as usize + x as usize;
        match &self.pixels {
            Pixels::Srgb(pixels) => Data(pixels[index]).load(),
            Pixels::Linear(pixels) => Vec4::from_array(pixels[index]),
        }
    }

    fn red_green(&self, x: u32, y: u32) -> Vec2 {
        self.numbers(x, y).truncate().truncate()
    }

    /// A surface's slopes have no curl, so red's change down the picture equals green's change across it, up to
    /// the sign that we are after.
    fn green_points_down(&self) -> bool {
        let [width, height] = self.size;
        let (mut agreement, mut total) = (0.0, 0.0);
        for y in (1..height - 1).step_by(height.div_ceil(512) as usize) {
            for x in (1..width - 1).step_by(width.div_ceil(512) as usize) {
                let red_down = self.red_green(x, y + 1).x - self.red_green(x, y - 1).x;
                let green_across = self.red_green(x + 1, y).y - self.red_green(x - 1, y).y;
                agreement += red_down * green_across;
                total += (red_down * red_down + green_across * green_across) / 2.0;
            }
        }
        agreement > 0.1 * total
    }
}
