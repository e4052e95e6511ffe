//! The device that the command draws with.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail};
use minamo_renderer::gpu::Readback;

const NO_ADAPTER: &str = if cfg!(target_os = "linux") {
    "no graphics adapter was found; install your GPU's Vulkan driver, or for a software one run `sudo apt-get install \
     mesa-vulkan-drivers libvulkan1`"
} else {
    "no graphics adapter was found; install or update your GPU's driver"
};

/// A device, and the first fault that it reported.
#[derive(Clone)]
pub struct Gpu {
    /// The adapter that it is on.
    pub adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// The fastest adapter, with no window. `WGPU_BACKEND` and `WGPU_POWER_PREF` narrow the choice.
    pub fn headless() -> Result<Self> {
        Self::open(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
    }

    /// The fastest adapter that can draw to `surface`.
    pub fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| anyhow!(NO_ADAPTER))?;
        Self::with(
            &adapter,
            adapter.limits(),
            adapter.features() & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::FLOAT32_FILTERABLE),
        )
    }

    /// The bytes that it has allocated, where the backend tells. Uploads hold memory until a submit has carried them.
    pub(crate) fn allocated(&self) -> Result<Option<u64>> {
        self.queue.submit([]);
        self.wait()?;
        Ok(self.device.generate_allocator_report().map(|report| report.total_allocated_bytes))
    }

    /// A device with exactly these limits and features.
    pub fn with(
        adapter: &wgpu::Adapter,
        required_limits: wgpu::Limits,
        required_features: wgpu::Features,
    ) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor { required_limits, required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).context("cannot open the GPU")?;
        let fault: Arc<OnceLock<String>> = Arc::default();
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => "the GPU is out of memory; use a smaller size or resolution".into(),
                error => format!(
                    "the GPU refused a command: {}",
                    error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
                ),
            });
        }));
        device.set_device_lost_callback(move |_, reason| {
            on_loss.get_or_init(|| format!("the GPU was lost {reason}").trim().into());
        });
        Ok(Self { adapter: adapter.clone(), device, queue, fault })
    }

    /// Fails once the device has been lost or has run out of memory.
    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| bail!("{fault}"))
    }

    /// Records with `record` and submits, even if that fails: an effect counts on what it has recorded being run.
    pub fn submit<T, E>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<T, E>) -> Result<T>
    where
        anyhow::Error: From<E>,
    {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let recorded = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.check()?;
        Ok(recorded?)
    }

    /// Blocks until the device has done all that was submitted.
    pub fn wait(&self) -> Result<()> {
        let waited = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        Ok(waited.map(|_| ())?)
    }

    /// Blocks until `readback`, which was asked for `texture`, has arrived, and returns its rows with no padding.
    pub fn collect(&self, readback: &mut Readback, texture: &wgpu::Texture) -> Result<Vec<u8>> {
        let row = (texture.width() * texture.format().block_copy_size(None).unwrap_or(4)) as usize;
        let unpad = |bytes: &[u8]| {
            let mut pixels = Vec::with_capacity(row * texture.height() as usize);
            bytes
                .chunks(Readback::row_pitch(texture, texture.width()))
                .for_each(|padded| pixels.extend_from_slice(&padded[..row]));
            pixels
        };
        // Later frames may be in flight, and are only waited for if this one has not arrived.
        self.device.poll(wgpu::PollType::Poll)?;
        if let Some(pixels) = readback.take(unpad)? {
            return Ok(pixels);
        }
        self.wait()?;
        readback.take(unpad)?.context("the GPU did not return the frame")
    }

    /// A buffer that can hold `texture`.
    pub fn readback_for(&self, texture: &wgpu::Texture) -> Result<Readback> {
        Ok(Readback::new(&self.device, Readback::row_pitch(texture, texture.width()) * texture.height() as usize)?)
    }

    /// Starts to read `texture` into `readback`.
    pub fn request(&self, readback: &mut Readback, texture: &wgpu::Texture) -> Result<()> {
        self.submit(|encoder| {
            readback.request_texture(encoder, texture);
            anyhow::Ok(())
        })
    }

    /// Reads a texture, and blocks until it has arrived.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Vec<u8>> {
        let mut readback = self.readback_for(texture)?;
        self.request(&mut readback, texture)?;
        self.collect(&mut readback, texture)
    }
}
