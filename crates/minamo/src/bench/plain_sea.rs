//! The baseline of the sea's transforms. `plain_sea.wesl` has the method.

use std::f32::consts::TAU;

use anyhow::{Result, ensure};
use glam::Vec2;
use minamo_core::Random;
use minamo_renderer::gpu;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::Bench;
use super::baseline::{self, Shaders};

const SIDE: u32 = 256;
const CASCADES: u32 = 4;
const CELLS: usize = (CASCADES * SIDE * SIDE) as usize;

/// The GPU time of a frame.
pub fn time(bench: &mut Bench) -> Result<f64> {
    let (gpu, mut random) = (bench.gpu.clone(), Random::new(2, 0));
    let shaders = Shaders::of(&gpu, minamo_shaders::PLAIN_SEA);
    let [spectrum, butterfly, store] = ["spectrum", "butterfly", "store"].map(|entry| shaders.compute(entry));
    let storage = |floats: &[f32]| baseline::buffer(&gpu, floats, BufferUsages::STORAGE);
    let amplitudes = storage(&(0..4 * CELLS).map(|_| random.range(-1e-3, 1e-3)).collect::<Vec<_>>());
    let [even, odd, foam] = [8 * CELLS, 8 * CELLS, CELLS / 4].map(|count| storage(&vec![0.0; count]));
    let mut descriptor =
        gpu::describe("the plain sea", [SIDE; 2], TextureFormat::Rgba16Float, TextureUsages::STORAGE_BINDING);
    descriptor.size.depth_or_array_layers = 2 * CASCADES;
    let maps = gpu::texture(&gpu.device, &descriptor)?;

    let stage =
        |span: u32, stride: u32| baseline::buffer(&gpu, &[span, stride, 3_f32.to_bits(), 0], BufferUsages::UNIFORM);
    let group = |pipeline: &wgpu::ComputePipeline,
                 buffers: &[(u32, &wgpu::Buffer)],
                 maps: Option<&wgpu::TextureView>| {
        let buffers = buffers.iter().map(|(binding, buffer)| (*binding, buffer.as_entire_binding()));
        let resources: Vec<_> = buffers.chain(maps.map(|maps| (4, wgpu::BindingResource::TextureView(maps)))).collect();
        shaders.bind(&pipeline.get_bind_group_layout(0), &resources)
    };
    let mut passes =
        vec![(&spectrum, group(&spectrum, &[(0, &stage(0, 0)), (2, &even), (3, &amplitudes)], None), [SIDE; 2])];
    for (stride, threads) in [(1, [SIDE / 2, SIDE]), (SIDE, [SIDE, SIDE / 2])] {
        for level in 0..SIDE.ilog2() {
            let (from, to) = if level % 2 == 0 { (&even, &odd) } else { (&odd, &even) };
            passes.push((
                &butterfly,
                group(&butterfly, &[(0, &stage(1 << level, stride)), (1, from), (2, to)], None),
                threads,
            ));
        }
    }
    passes.push((&store, group(&store, &[(1, &even), (5, &foam)], Some(&maps)), [SIDE; 2]));
    let record = |encoder: &mut wgpu::CommandEncoder, count: usize| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (pipeline, group, [across, down]) in &passes[..count] {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(across / 32, down / 8, CASCADES);
        }
        anyhow::Ok(())
    };

    gpu.submit(|encoder| record(encoder, 1))?;
    let terms = baseline::read(&gpu, &even)?;
    let time = bench.time(|encoder, _| record(encoder, passes.len()))?;
    check_one_cell(&terms, &baseline::read(&gpu, &even)?).map(|()| time)
}

/// A cell of the first field must be the plain sum of all its waves.
fn check_one_cell(terms: &[f32], fields: &[f32]) -> Result<()> {
    let (x, z) = (37, 101);
    let complex = |floats: &[f32], index: u32| Vec2::from_slice(&floats[8 * index as usize..]);
    let wave = |index: u32| {
        let turns = (index % SIDE * x + index / SIDE * z) % SIDE;
        Vec2::from_angle(TAU * turns as f32 / SIDE as f32).rotate(complex(terms, index))
    };
    let sum: Vec2 = (0..SIDE * SIDE).map(wave).sum();
    ensure!(sum.distance(complex(fields, z * SIDE + x)) < 0.01 * sum.length(), "the plain transform is wrong");
    Ok(())
}
