//! From a camera to the numbers that `camera.wesl` takes.

use bytemuck::Zeroable;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use minamo_core::Viewport;
use minamo_renderer::{Picture, PictureUniform, gpu_struct};

use crate::viewpoint::Viewpoint;

gpu_struct! {
    pub struct CameraUniform as "Camera" {
        unread: Vec4,
        clip_from_world: Mat4,
        world_from_clip: Mat4,
        pixel_from_world: Mat4,
        world_from_pixel: Mat4,
        picture: PictureUniform,
        eye: Vec4,
        grabbed: Vec4,
        origin: Vec2,
        near: f32,
        handedness: f32,
    }
}

impl CameraUniform {
    /// `picture` is the grab.
    pub fn new(viewpoint: &Viewpoint, reversed_z: bool, picture: Option<&Picture>) -> Self {
        let camera = &viewpoint.camera;
        let clip_from_world = camera.view_projection();
        let world_from_clip = camera.view.inverse() * camera.projection.inverse();
        let ahead = camera.ray([0.5, 0.5]).direction;
        let Viewport { x, y, width, height } = picture.map_or(Viewport::new(0, 0, 1, 1), Picture::viewport);
        let corner = UVec2::new(x, y).as_vec2();
        let size = UVec2::new(width, height).as_vec2();
        let pixel_from_clip = Mat4::from_translation((corner + size / 2.0).extend(0.0))
            * Mat4::from_scale(Vec3::new(size.x / 2.0, -size.y / 2.0, 1.0));
        Self {
            unread: Vec4::ZERO,
            clip_from_world,
            world_from_clip,
            pixel_from_world: pixel_from_clip * clip_from_world,
            world_from_pixel: world_from_clip * pixel_from_clip.inverse(),
            picture: picture.map_or_else(Zeroable::zeroed, Picture::uniform),
            eye: if camera.is_orthographic() { (-ahead).extend(0.0) } else { viewpoint.focus.extend(1.0) },
            // Just short of the last pixel's centre, so that the pixel after a lookup's first is still inside.
            grabbed: (corner + 0.5, (corner + size - 0.502).max(corner + 0.5)).into(),
            origin: viewpoint.anchor.as_vec2(),
            near: reversed_z.into(),
            handedness: -clip_from_world.row(0).xyz().cross(clip_from_world.row(1).xyz()).dot(ahead).signum(),
        }
    }
}
