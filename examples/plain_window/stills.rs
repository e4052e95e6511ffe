//! Runs a program with no window.

use std::time::Duration;

use anyhow::Result;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::{Host, Program};

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 960, height: 540, depth_or_array_layers: 1 };

pub fn write<P: Program>() -> Result<()> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let (format, usage) = (TextureFormat::Rgba8Unorm, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
    let screen = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    });
    let pixels = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (SIZE.width * SIZE.height * 4).into(),
        usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let config = wgpu::SurfaceConfiguration {
        usage,
        format,
        width: SIZE.width,
        height: SIZE.height,
        color_space: Default::default(),
        present_mode: Default::default(),
        desired_maximum_frame_latency: 2,
        alpha_mode: Default::default(),
        view_formats: vec![],
    };
    let mut host = Host { window: None, device, queue, config, time: Duration::ZERO, keys: vec![] };
    let mut program = P::new(&host)?;

    for words in std::env::args().collect::<Vec<_>>().windows(3).filter(|words| words[0] == "--out") {
        host.time = Duration::try_from_secs_f64(words[2].parse()?)?;
        let mut encoder = host.device.create_command_encoder(&Default::default());
        program.frame(&host, &mut encoder, &screen.create_view(&Default::default()))?;
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE.width * 4), ..Default::default() };
        encoder.copy_texture_to_buffer(
            screen.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &pixels, layout },
            SIZE,
        );
        encoder.map_buffer_on_submit(&pixels, wgpu::MapMode::Read, .., |_| {});
        host.queue.submit([encoder.finish()]);
        host.device.poll(wgpu::PollType::wait_indefinitely())?;
        let colors: Vec<u8> = pixels.get_mapped_range(..)?.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        pixels.unmap();
        image::save_buffer(&words[1], &colors, SIZE.width, SIZE.height, image::ColorType::Rgb8)?;
    }
    Ok(())
}
