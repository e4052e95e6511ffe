//! What a sea of one height and direction finds along all of a coast: depths, shelter, and where surf begins.

use glam::{IVec2, UVec2, Vec2, Vec3Swizzles};
use half::f16;
use minamo_core::Result;
use minamo_renderer::{SeaState, Texels, gpu, parallel};
use minamo_shaders::water::waves::shore::BREAKING_DEPTH;
use wgpu::{Device, Queue, TextureView};

use crate::Land;

/// The most texels along a side.
const SIDE: u32 = 1024;

/// The solver has no dispersion, and would steepen waves too soon in deep water. So it feels no bed below this many
/// wave heights or else metres, and the sea is fed in beyond this share of that depth.
const DEEPEST: [f32; 2] = [3.0, 2.0];
const FREE_SHARE: f32 = 0.75;

/// In wave heights, within these metres: the width of the band over which the sea is fed in.
const BAND: [f32; 3] = [24.0, 14.0, 70.0];

/// Off a cliff, the band begins this share of its width from the land.
const OFF_THE_LAND: f32 = 0.6;

/// Water with less than this share of the waves is left to the solver, which bends them round what shelters it.
const SHELTERED: f32 = 0.7;

/// In radians: waves come from this far to either side of their main direction.
const SPREAD: f32 = 0.3;

/// In metres. Over this distance, waves come back into a lee.
const RECOVERY: f32 = 900.0;

/// A sea's numbers, rounded, so that one that changes slowly needs a new chart only now and then.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weather {
    pub level: f32,
    pub height: f32,
    angle: f32,
}

impl Weather {
    pub fn of(sea: &SeaState) -> Self {
        let round = |value: f32, step: f32| (value / step).round() * step;
        let height = round(sea.height.max(0.1).log2(), 1.0 / 3.0).exp2();
        Self { level: round(sea.level, 0.25 * height.max(0.5)), height, angle: round(sea.direction.to_angle(), 0.15) }
    }

    /// The depth below which the solver feels no bed.
    pub fn deepest(&self) -> f32 {
        (DEEPEST[0] * self.height).max(DEEPEST[1])
    }

    /// The share of the waves that water of this depth can carry.
    pub fn carried(&self, depth: f32) -> f32 {
        (depth / (BREAKING_DEPTH * self.height)).clamp(0.0, 1.0)
    }
}

pub struct Chart {
    pub weather: Weather,
    /// As a `Shore` has them.
    pub bed: Texels,
    pub offing: Texels,
}

impl Chart {
    pub fn new(land: &Land, weather: Weather) -> Self {
        let texel = land.cell.max(land.size().max_element() / SIDE as f32);
        let size = (land.size() / texel).round().as_uvec2().max(UVec2::ONE);
        let mut depths = vec![0.0; size.element_product() as usize];
        parallel::for_each_chunk(&mut depths, size.x as usize, |y, row| {
            for (x, depth) in row.iter_mut().enumerate() {
                let uv = (Vec2::new(x as f32, y as f32) + 0.5) / size.as_vec2();
                *depth = (weather.level - land.height_at(land.place_of(uv))).clamp(-1e3, 1e3);
            }
        });
        let carried: Vec<f32> = depths.iter().map(|depth| weather.carried(*depth)).collect();
        let mut sweeps = [-SPREAD, 0.0, SPREAD].map(|turn| (Vec2::from_angle(weather.angle + turn), vec![]));
        parallel::for_each(&mut sweeps, depths.len(), |(way, shares)| *shares = exposure(&carried, size, *way, texel));
        let exposed = |index: usize| sweeps.iter().map(|(_, shares)| shares[index]).sum::<f32>() / 3.0;

        let band = (BAND[0] * weather.height).clamp(BAND[1], BAND[2]).max(3.0 * texel);
        let seed = |index: usize| match depths[index] {
            ..=0.0 => -OFF_THE_LAND,
            depth if depth < FREE_SHARE * weather.deepest() || exposed(index) < SHELTERED => 0.0,
            _ => 2.0,
        };
        let offing = spread((0..depths.len()).map(seed).collect(), size, texel / band);
        let texels = |pair: &dyn Fn(usize) -> [f32; 2]| Texels {
            center: land.center.xz(),
            extent: land.size(),
            size,
            values: (0..depths.len()).map(|index| pair(index).map(f16::from_f32)).collect(),
        };
        let bed = texels(&|index| [depths[index], exposed(index)]);
        Self { weather, bed, offing: texels(&|index| [offing[index].max(0.0), 0.0]) }
    }

    /// The chart does not keep it, as in a browser a texture cannot be shared with the threads that read the chart.
    pub fn upload(&self, device: &Device, queue: &Queue) -> Result<TextureView> {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let size = self.bed.size;
        let view =
            gpu::texture(device, &gpu::describe("the coast", size.into(), wgpu::TextureFormat::Rgba16Float, usage))?;
        let values: Vec<_> = self.bed.values.iter().zip(self.offing.values.iter()).map(|(a, b)| [*a, *b]).collect();
        gpu::write_rows(queue, view.texture().as_image_copy(), size.x, &values);
        Ok(view)
    }
}

/// Of the waves that each texel could carry, the share that reaches it along `way`.
fn exposure(carried: &[f32], size: UVec2, way: Vec2, texel: f32) -> Vec<f32> {
    let onward = usize::from(way.y.abs() > way.x.abs());
    let [lines, length] = [size[onward], size[1 - onward]].map(|side| side as usize);
    let strides = [1, size.x as usize];
    let drift = way[1 - onward] / way[onward].abs();
    let mut shares = vec![1.0; carried.len()];
    let mut arriving = vec![1.0_f32; length];
    let mut leaving = arriving.clone();
    for line in (0..lines).map(|line| if way[onward] > 0.0 { line } else { lines - 1 - line }) {
        for (place, leaving) in leaving.iter_mut().enumerate() {
            let source = (place as f32 - drift).clamp(0.0, (length - 1) as f32);
            let [first, next] = [source as usize, (source as usize + 1).min(length - 1)].map(|place| arriving[place]);
            let came = first + (next - first) * source.fract();
            let index = line * strides[onward] + place * strides[1 - onward];
            *leaving = (came + (1.0 - came) * texel / RECOVERY).min(carried[index]);
            // Land takes that of the water before it, so that it casts no lee on its own beach.
            shares[index] = ((came + 0.02) / (carried[index] + 0.02)).min(1.0);
        }
        std::mem::swap(&mut arriving, &mut leaving);
    }
    shares
}

/// Lowers each value to the least of any other plus its distance, at `step` a texel.
fn spread(mut values: Vec<f32>, size: UVec2, step: f32) -> Vec<f32> {
    const BEHIND: [IVec2; 4] = [IVec2::new(-1, 0), IVec2::new(-1, -1), IVec2::new(0, -1), IVec2::new(1, -1)];
    let count = values.len();
    for _ in 0..2 {
        for index in 0..count {
            let cell = UVec2::new(index as u32 % size.x, index as u32 / size.x);
            for way in BEHIND {
                let near = cell.wrapping_add_signed(way);
                if near.cmplt(size).all() {
                    let further = values[(near.y * size.x + near.x) as usize] + way.as_vec2().length() * step;
                    values[index] = values[index].min(further);
                }
            }
        }
        // The second round goes the other way.
        values.reverse();
    }
    values
}
