//! The user's program that `scripts/check-packages` builds. It fails unless a drop changes the picture.

use std::time::Duration;

use minamo_click_wave::{ClickWave, Image, Target};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let (format, size) =
        (wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::Extent3d { width: 256, height: 256, depth_or_array_layers: 1 });
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let dimension = wgpu::TextureDimension::D2;
    let frame = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    });
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let pixels = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 256 * 1024,
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());

    let picture = Image::from_fn(256, 256, |_, _| [128, 128, 128, 255])?.upload(&device, &queue)?;
    let mut wave = ClickWave::new(&device, &Target::new(format), &picture)?;
    wave.drop([0.5, 0.5], Duration::ZERO)?;
    wave.prepare(&queue, &mut encoder, Duration::from_secs(1))?;
    let view = &frame.create_view(&Default::default());
    let color =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
    wave.draw(
        &mut encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() }),
    );

    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(1024), ..Default::default() };
    encoder.copy_texture_to_buffer(frame.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer: &pixels, layout }, size);
    encoder.map_buffer_on_submit(&pixels, wgpu::MapMode::Read, .., |_| {});
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let pixels = pixels.get_mapped_range(..)?;
    let rippled = pixels.chunks(4).filter(|pixel| pixel[0].abs_diff(128) > 5).count();
    assert!(pixels[0].abs_diff(128) <= 1 && rippled > 1000, "no ripple was drawn");
    println!("A ripple was drawn, over {rippled} pixels.");
    Ok(())
}
