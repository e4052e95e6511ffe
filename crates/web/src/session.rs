//! One effect on one canvas.

use std::time::Duration;

use minamo_core::{Encoding, Field, Settings, Target, Value};
use minamo_renderer::gpu::{Canvas, Finish, Present};
use minamo_renderer::{Picture, gpu};
use minamo_stage::{Action, Effect, Frame, Pane, Pointer};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use wgpu::{TextureFormat, TextureUsages};

/// One effect on one canvas, with a device of its own.
#[wasm_bindgen]
pub struct Session {
    device: wgpu::Device,
    queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    settings: Settings,
    picture: Picture,
    pane: Box<dyn Pane>,
    /// A pane that grabs its own frame draws here first, since a canvas cannot be read.
    offscreen: Option<(Canvas, Present)>,
    pointers: Vec<Pointer>,
}

fn time(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

fn blank_picture(device: &wgpu::Device, size: [u32; 2]) -> Result<Picture, JsError> {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::RENDER_ATTACHMENT;
    let view = gpu::texture(device, &gpu::describe("the picture", size, TextureFormat::Rgba8Unorm, usage))?;
    Ok(Picture::new(&view).encoding(Encoding::Srgb).premultiplied())
}

#[cfg(not(feature = "water"))]
fn flat_pane(
    device: &wgpu::Device,
    effect: Effect,
    screen: &Target,
    picture: Picture,
) -> Result<Box<dyn Pane>, JsError> {
    use minamo_stage::panes::{BendPane, TouchPane, WavePane};
    Ok(match effect {
        Effect::ClickWave => Box::new(WavePane::new(device, screen, picture, &Default::default())?),
        Effect::TouchRipple => Box::new(TouchPane::flat(device, screen, picture)?),
        Effect::GrabRipple => Box::new(BendPane::new(device, &Target::new(TextureFormat::Rgba8UnormSrgb), picture)?),
        Effect::Water | Effect::Pond => return Err(JsError::new("the pond is only in the minamo command")),
    })
}

#[wasm_bindgen]
impl Session {
    /// Only water uses `sky`, a panorama, and `normals`, a square normal map. Both are RGBA bytes.
    #[cfg_attr(not(feature = "water"), allow(unused_variables))]
    pub async fn open(
        canvas: HtmlCanvasElement,
        effect: String,
        sky: Vec<u8>,
        normals: Vec<u8>,
    ) -> Result<Session, JsError> {
        let effect = Effect::find(&effect)?;
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let adapter = instance
            .request_adapter(&wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() })
            .await?;
        let limits =
            if cfg!(feature = "webgpu") { wgpu::Limits::default() } else { wgpu::Limits::downlevel_webgl2_defaults() };
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: limits.using_resolution(adapter.limits()), ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await?;

        let mut config =
            surface.get_default_config(&adapter, 0, 0).ok_or_else(|| JsError::new("the canvas cannot be drawn to"))?;
        config.format = config.format.remove_srgb_suffix();
        // A WebGL canvas is premultiplied whatever it is told, and wgpu accepts only its default there.
        if cfg!(feature = "webgpu") {
            config.alpha_mode = wgpu::CompositeAlphaMode::PreMultiplied;
        }

        let picture = blank_picture(&device, [1, 1])?;
        #[cfg(feature = "water")]
        let pane = Box::new(crate::picture_water::PictureWater::new(&device, &queue, picture.clone(), &sky, &normals)?);
        #[cfg(not(feature = "water"))]
        let pane = flat_pane(&device, effect, &Target::new(config.format), picture.clone())?;
        let settings = Settings::new(effect.schema());
        Ok(Self { device, queue, surface, config, settings, picture, pane, offscreen: None, pointers: vec![] })
    }

    /// The browser's `GPUDevice`, or `undefined` on WebGL2.
    pub fn device(&self) -> JsValue {
        #[cfg(feature = "webgpu")]
        return self.device.as_webgpu().map_or(JsValue::UNDEFINED, JsValue::from);
        #[cfg(not(feature = "webgpu"))]
        JsValue::UNDEFINED
    }

    /// The longest side that a picture may have.
    pub fn longest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Starts from `preset`, and sets each name to its value. An error changes nothing.
    pub fn configure(&mut self, preset: &str, names: Vec<String>, values: Vec<String>) -> Result<(), JsError> {
        let mut settings = Settings::preset(self.settings.schema(), preset)?;
        names.iter().zip(&values).try_for_each(|(name, value)| settings.set(name, value))?;
        self.settings = settings;
        Ok(())
    }

    /// The value of a parameter, as JSON.
    pub fn get(&self, name: &str) -> Result<String, JsError> {
        let index = self.settings.schema().find(name)?;
        Ok(self.settings.iter().nth(index).map(|(spec, value)| spec.literal(value)).unwrap_or_default())
    }

    /// Copies the picture from a 2D canvas. The output takes its size.
    pub fn show(&mut self, source: HtmlCanvasElement) -> Result<(), JsError> {
        let size = [source.width(), source.height()];
        if size != [self.config.width, self.config.height] {
            self.picture = blank_picture(&self.device, size)?;
            self.pane.set_picture(self.picture.clone());
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.device, &self.config);
        }
        let texture = self.picture.view().texture();
        let source = wgpu::ExternalImageSource::HTMLCanvasElement(source);
        let from = wgpu::CopyExternalImageSourceInfo { source, origin: wgpu::Origin2d::ZERO, flip_y: false };
        let to = texture.as_image_copy().to_tagged(wgpu::PredefinedColorSpace::Srgb, true);
        self.queue.copy_external_image_to_texture(&from, to, texture.size());
        Ok(())
    }

    /// `action` is 0 for a press, 1 for a move and 2 for a lift.
    pub fn pointer(&mut self, action: usize, finger: u32, u: f32, v: f32, seconds: f64) {
        let event = |action| Pointer { time: time(seconds), action, finger: finger.into(), at: glam::vec2(u, v) };
        self.pointers.extend(Action::from_value(Value::Choice(action)).map(event));
    }

    /// Draws a frame, and says whether the next ones would be the same.
    pub fn frame(&mut self, seconds: f64) -> Result<bool, JsError> {
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let (Success(texture) | Suboptimal(texture)) = self.surface.get_current_texture() else { return Ok(false) };
        let screen = Canvas::around(texture.texture.create_view(&Default::default()), &Target::new(self.config.format));
        if self.pane.target() != screen.target
            && self.offscreen.as_ref().is_none_or(|(canvas, _)| canvas.size() != screen.size())
        {
            self.offscreen = Some((
                Canvas::new(&self.device, &self.pane.target(), screen.size())?,
                Present::new(&self.device, &screen.target)?,
            ));
        }

        let (mut encoder, pointers) =
            (self.device.create_command_encoder(&Default::default()), std::mem::take(&mut self.pointers));
        let canvas = self.offscreen.as_ref().map_or(&screen, |(canvas, _)| canvas);
        self.pane.set_params(&self.settings)?;
        let drawn = self.pane.draw(&mut Frame {
            queue: &self.queue,
            encoder: &mut encoder,
            canvas,
            time: time(seconds),
            pointers: &pointers,
            loop_period: None,
            inspect: Default::default(),
        });
        if let Some((canvas, present)) = &mut self.offscreen {
            let picture = Picture::new(&canvas.color).premultiplied();
            present.draw(
                &self.queue,
                &mut screen.clear(&mut encoder, wgpu::Color::TRANSPARENT),
                &picture,
                Finish::default(),
            )?;
        }
        self.queue.submit([encoder.finish()]);
        self.queue.present(texture);
        drawn?;
        Ok(self.pane.is_calm())
    }
}
