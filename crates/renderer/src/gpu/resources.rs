use bytemuck::Pod;
use minamo_core::{Error, Result};
use wgpu::{BufferUsages, Device, Queue, TextureFormat, TextureUsages, TextureView};

/// Runs `create`, and returns what wgpu's validation says of it as an error that starts with `advice`.
///
/// A browser validates later and elsewhere, so there the complaint goes to the console.
pub fn checked<T>(device: &Device, advice: &str, create: impl FnOnce() -> T) -> Result<T> {
    use std::task::{Context, Poll, Waker};
    if cfg!(target_family = "wasm") {
        return Ok(create());
    }
    let memory = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let validation = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let made = create();
    let [invalid, exhausted] =
        [validation, memory].map(|scope| std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())));
    match (invalid, exhausted) {
        (_, Poll::Ready(Some(_))) => Err(Error::Limit("the GPU is out of memory; use a smaller size".into())),
        (Poll::Ready(Some(error)), _) => {
            let text = error.to_string();
            Err(Error::Texture(format!("{advice} (wgpu: {})", text.trim().lines().last().unwrap_or_default().trim())))
        }
        _ => Ok(made),
    }
}

/// Refuses a size, of something the message calls `what`, that is empty or past the device's texture limit.
pub fn check_size(device: &Device, what: &str, [width, height]: [u32; 2]) -> Result<()> {
    let limit = device.limits().max_texture_dimension_2d;
    if (1..=limit).contains(&width) && (1..=limit).contains(&height) {
        return Ok(());
    }
    Err(Error::Limit(format!("{what} is {width} x {height}; on this device each side must be from 1 to {limit}")))
}

/// Describes a plain 2D texture.
pub fn describe(
    label: &str,
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// Creates a texture and returns its default view.
pub fn texture(device: &Device, descriptor: &wgpu::TextureDescriptor<'_>) -> Result<TextureView> {
    let label = descriptor.label.unwrap_or("a texture");
    check_size(device, label, [descriptor.size.width, descriptor.size.height])?;
    checked(device, &format!("this device cannot make {label}"), || {
        device.create_texture(descriptor).create_view(&Default::default())
    })
}

/// Whether a texture may change in any frame, so that what is made from it cannot be kept.
pub fn may_be_drawn_to(view: &TextureView) -> bool {
    view.texture().usage().intersects(TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING)
}

/// One zero texel, to bind where an optional input is absent.
pub fn placeholder(device: &Device, format: TextureFormat) -> TextureView {
    placeholder_layers(device, format, 1)
}

/// As [`placeholder`]. With more than one layer, it is an array.
pub fn placeholder_layers(device: &Device, format: TextureFormat, layers: u32) -> TextureView {
    let mut descriptor =
        describe("a placeholder", [1, 1], format, TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT);
    descriptor.size.depth_or_array_layers = layers;
    // wgpu zeroes depth by drawing to it.
    descriptor.usage.set(TextureUsages::RENDER_ATTACHMENT, format.has_depth_aspect());
    device.create_texture(&descriptor).create_view(&Default::default())
}

/// A black cubemap, to bind where an optional sky is absent.
pub fn placeholder_cube(device: &Device) -> TextureView {
    let mut descriptor = describe("a placeholder", [1, 1], TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING);
    descriptor.size.depth_or_array_layers = 6;
    let dimension = Some(wgpu::TextureViewDimension::Cube);
    device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

/// Writes whole rows of `width` texels to a texture.
pub fn write_rows<T: Pod>(queue: &Queue, to: wgpu::TexelCopyTextureInfo<'_>, width: u32, data: &[T]) {
    let bytes: &[u8] = bytemuck::cast_slice(data);
    let row = width * to.texture.format().block_copy_size(None).unwrap_or(4);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
    let size = wgpu::Extent3d { width, height: (bytes.len() / row as usize) as u32, depth_or_array_layers: 1 };
    queue.write_texture(to, bytes, layout, size);
}

/// Creates a zeroed buffer that the queue can write.
pub fn buffer(device: &Device, label: &str, size: usize, usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size: size as u64,
        usage,
        mapped_at_creation: false,
    })
}

fn bilinear(address: wgpu::AddressMode) -> wgpu::SamplerDescriptor<'static> {
    wgpu::SamplerDescriptor {
        address_mode_u: address,
        address_mode_v: address,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    }
}

/// A sampler for a texture with no mip levels. A software adapter would read its one level twice with [`sampler`].
pub fn flat_sampler(device: &Device, address: wgpu::AddressMode) -> wgpu::Sampler {
    device.create_sampler(&bilinear(address))
}

/// A trilinear sampler.
pub fn sampler(device: &Device, address: wgpu::AddressMode, anisotropy: u16) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        // Mesa's software filter visits every texel under the pixel, which near a horizon takes minutes.
        anisotropy_clamp: if device.adapter_info().device_type == wgpu::DeviceType::Cpu { 1 } else { anisotropy },
        ..bilinear(address)
    })
}

/// The samplers that the effects choose from.
#[derive(Clone)]
pub struct Samplers {
    /// Bilinear, and clamped.
    pub flat: wgpu::Sampler,
    /// Bilinear, and repeating.
    pub flat_repeated: wgpu::Sampler,
    /// Trilinear, and clamped.
    pub mipmapped: wgpu::Sampler,
}

impl Samplers {
    /// Creates them.
    pub fn new(device: &Device) -> Self {
        use wgpu::AddressMode::{ClampToEdge, Repeat};
        let [flat, flat_repeated] = [ClampToEdge, Repeat].map(|address| flat_sampler(device, address));
        Self { flat, flat_repeated, mipmapped: sampler(device, ClampToEdge, 1) }
    }
}

/// Compiles WGSL.
pub fn shader(device: &Device, label: &str, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}
