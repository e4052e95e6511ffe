//! The one device that a page's effects share.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, OffscreenCanvas};

/// A canvas to draw on.
pub struct Screen {
    pub surface: wgpu::Surface<'static>,
    pub config: wgpu::SurfaceConfiguration,
}

/// The one device that a page's effects share.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Gpu {
    instance: wgpu::Instance,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// A WebGL context has only its own canvas, so every effect draws there and takes its frame away.
    own: Rc<RefCell<Screen>>,
}

#[wasm_bindgen]
impl Gpu {
    /// On WebGL2, each frame is left on `canvas`.
    pub async fn open(canvas: OffscreenCanvas) -> Result<Gpu, JsError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface = instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas))?;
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
        Ok(Self { instance, device, queue, own: Rc::new(RefCell::new(Screen { surface, config })) })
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

    pub(crate) fn screen(&self, canvas: HtmlCanvasElement) -> Result<Rc<RefCell<Screen>>, JsError> {
        if cfg!(feature = "webgl") {
            return Ok(self.own.clone());
        }
        let surface = self.instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        Ok(Rc::new(RefCell::new(Screen { surface, config: self.own.borrow().config.clone() })))
    }
}
