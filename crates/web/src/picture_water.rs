//! water as the open sea, or seen from straight above with the picture as its bed, where touches ripple it.

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Vec2, Vec3};
use minamo_click_wave::{ClickWaveParams, Edges};
use minamo_core::{Camera, Result, Settings, Target};
use minamo_renderer::gpu::{Canvas, Finish, Present};
use minamo_renderer::{Geometry, Green, Image, Picture, Sky};
use minamo_scenery::{Place, Scenery};
use minamo_stage::{Frame, Pane, panes};
use minamo_water::{Water, WaterParams};
use minamo_world::{Area, WaterWorld};

/// The picture's longer side, in wave lengths, so that every preset shows a few waves.
const SPAN: f32 = 2.0;

/// The bed is no deeper than this share of `clarity`, so that the picture shows.
const DEEPEST: f32 = 0.2;

pub struct PictureWater {
    picture: Picture,
    target: Target,
    present: Present,
    water: WaterWorld,
}

/// The sea, if there is no picture. `sky` is a panorama and `normals` a square, both as RGBA bytes.
pub fn pane(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    picture: Option<Picture>,
    sky: &[u8],
    normals: &[u8],
) -> Result<Box<dyn Pane>> {
    let (height, side) = ((sky.len() / 8).isqrt() as u32, (normals.len() / 4).isqrt() as u32);
    let sky = Sky::from_image(device, queue, &Image::from_rgba8(2 * height, height, sky)?)?;
    let normal_map = &Image::from_rgba8(side, side, normals)?.upload_normal_map(device, queue, Green::Up)?;
    if let Some(picture) = picture {
        return Ok(Box::new(PictureWater::new(device, picture, &sky, normal_map)?));
    }
    // The open sea has no bed to show a picture on.
    let mut scenery = Scenery::new(device, &Canvas::scene_target(device), Place::Ocean, &sky, normal_map)?;
    scenery.light.props = false;
    Ok(Box::new(panes::WaterPane::new(device, queue, scenery, normal_map)?))
}

impl PictureWater {
    fn new(device: &wgpu::Device, picture: Picture, sky: &Sky, normal_map: &wgpu::TextureView) -> Result<Self> {
        let target = Target::new(wgpu::TextureFormat::Rgba8UnormSrgb).depth(wgpu::TextureFormat::Depth32Float);
        let mut water = WaterWorld::new(Water::new(device, &target, &sky.view, normal_map)?);
        water.set_mesh(Some(&Geometry::grid(64)))?;
        water.sun.direction = Vec3::new(-0.4, 1.0, -0.55);
        water.ripples = ClickWaveParams { resolution: 384, edges: Edges::Absorb, ..Default::default() };
        water.feels_ripples = false;
        water.ripple_strength = None;
        Ok(Self { picture, target, present: Present::new(device, &target)?, water })
    }
}

impl Pane for PictureWater {
    fn target(&self) -> Target {
        self.target
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        // The far plane is the bed, so the cleared depth is already the scene's.
        let (params, aspect) = (self.water.params, frame.canvas.aspect());
        let size = Vec2::new(aspect, 1.0) / aspect.max(1.0) * SPAN * params.wave_length.max(params.normal_size);
        let (above, bed) =
            (1.0 + 2.0 * params.wave_height, params.depth.min(params.clarity * DEEPEST) + params.wave_height + 0.01);
        let projection =
            directx::orthographic(-size.x / 2.0, size.x / 2.0, -size.y / 2.0, size.y / 2.0, 0.0, above + bed);
        self.water.camera = Camera { view: look_at_mat4(Vec3::Y * above, Vec3::ZERO, Vec3::NEG_Z), projection };
        self.water.transform = Mat4::from_scale(Vec3::new(size.x, 1.0, size.y) * 1.5);
        self.water.ripple_area = Some(Area { center: Vec2::ZERO, size });
        for pointer in frame.pointers {
            pointer
                .gesture(true)
                .map_or(Ok(()), |gesture| self.water.touch((pointer.at - 0.5) * size, gesture, pointer.time))?;
        }

        self.present.draw(
            frame.queue,
            &mut frame.canvas.clear(frame.encoder, wgpu::Color::TRANSPARENT),
            &self.picture,
            Finish::default(),
        )?;
        self.water.prepare_over(frame.queue, frame.encoder, frame.time, frame.canvas.backdrop())?;
        self.water.draw(&mut frame.canvas.resume(frame.encoder));
        Ok(())
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        self.water.params = WaterParams { mirror_scene: false, ..settings.to_params()? };
        Ok(())
    }

    fn set_picture(&mut self, picture: Picture) {
        self.picture = picture;
    }
}
