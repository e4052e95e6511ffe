//! One effect on one canvas.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use minamo_click_wave::Stencil;
use minamo_core::{Encoding, Field, Target, Value};
use minamo_renderer::gpu::{Canvas, Finish, Present};
use minamo_renderer::{Picture, gpu};
use minamo_stage::{Action, Frame, Pane, Pointer};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::{Gpu, Screen};
use crate::tuning::Tuning;

/// One effect on one canvas.
#[wasm_bindgen]
pub struct Session {
    device: wgpu::Device,
    queue: wgpu::Queue,
    screen: Rc<RefCell<Screen>>,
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
fn flat_pane(device: &wgpu::Device, effect: &str, screen: &Target, picture: Picture) -> Result<Box<dyn Pane>, JsError> {
    use minamo_stage::panes::{BendPane, TouchPane, WavePane};
    Ok(match effect {
        "touch-ripple" => Box::new(TouchPane::flat(device, screen, picture)?),
        "grab-ripple" => {
            Box::new(BendPane::new(device, &Target::new(TextureFormat::Rgba8UnormSrgb), picture)?.on_page())
        }
        _ => Box::new(WavePane::new(device, screen, picture, &Default::default())?),
    })
}

#[wasm_bindgen]
impl Session {
    /// Only water uses `sky`, a panorama, and `normals`, a square normal map. Both are RGBA bytes. It is a sea in 3D if
    /// `is_sea`, and otherwise lies over the picture.
    #[wasm_bindgen(constructor)]
    #[allow(unused_variables)]
    pub fn new(
        gpu: &Gpu,
        canvas: HtmlCanvasElement,
        tuning: &Tuning,
        is_sea: bool,
        sky: &[u8],
        normals: &[u8],
    ) -> Result<Session, JsError> {
        let (device, queue, screen) = (gpu.device.clone(), gpu.queue.clone(), gpu.screen(canvas)?);
        let picture = blank_picture(&device, [1, 1])?;
        #[cfg(feature = "water")]
        let pane = crate::picture_water::pane(&device, &queue, (!is_sea).then(|| picture.clone()), sky, normals)?;
        #[cfg(not(feature = "water"))]
        let pane =
            flat_pane(&device, tuning.0.schema().effect, &Target::new(screen.borrow().config.format), picture.clone())?;
        Ok(Self { device, queue, screen, picture, pane, offscreen: None, pointers: vec![] })
    }

    /// Moves a sea's camera.
    #[cfg_attr(not(feature = "water"), allow(unused_variables))]
    pub fn look(&mut self, yaw: f32, pitch: f32, distance: f32) {
        #[cfg(feature = "water")]
        self.pane
            .scenery()
            .into_iter()
            .for_each(|scenery| scenery.start_from(minamo_scenery::Orbit::new(yaw, pitch, distance)));
    }

    /// Each is RGBA bytes in rows of `width` pixels that cover the frame, or empty for none.
    pub fn set_stencils(&mut self, width: u32, obstacles: &[u8], mask: &[u8]) -> Result<(), JsError> {
        let read = |bytes: &[u8]| {
            let image = || minamo_renderer::Image::from_rgba8(width, bytes.len() as u32 / 4 / width, bytes);
            (!bytes.is_empty()).then(|| image().map(|image| Stencil::from(&image))).transpose()
        };
        self.pane.set_stencils(read(obstacles)?, read(mask)?);
        Ok(())
    }

    /// Copies the picture from a 2D canvas. The output takes its size.
    pub fn show(&mut self, source: HtmlCanvasElement) -> Result<(), JsError> {
        let size = [source.width(), source.height()];
        if size != self.picture.size() {
            self.picture = blank_picture(&self.device, size)?;
            self.pane.set_picture(self.picture.clone());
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
    pub fn frame(&mut self, tuning: &Tuning, seconds: f64) -> Result<bool, JsError> {
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let Screen { surface, config } = &mut *self.screen.borrow_mut();
        if [config.width, config.height] != self.picture.size() {
            [config.width, config.height] = self.picture.size();
            surface.configure(&self.device, config);
        }
        let (Success(texture) | Suboptimal(texture)) = surface.get_current_texture() else { return Ok(false) };
        let screen = Canvas::around(texture.texture.create_view(&Default::default()), &Target::new(config.format));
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
        self.pane.set_params(&tuning.0)?;
        let drawn = self.pane.draw(&mut Frame {
            steers_until: Duration::MAX,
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
                Finish { tone_map: self.pane.is_hdr(), ..Default::default() },
            )?;
        }
        self.queue.submit([encoder.finish()]);
        self.queue.present(texture);
        drawn?;
        Ok(self.pane.is_calm())
    }
}
