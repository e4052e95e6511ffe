use bevy::camera::{MainPassResolutionOverride, Viewport};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::view::{ExtractedView, ViewDepthStencilTexture, ViewTarget};
use minamo_core::Target;
use minamo_renderer::Backdrop;

/// A camera's main pass, in Minamo's terms.
#[derive(QueryData)]
pub struct MainPass {
    pub camera: &'static ExtractedCamera,
    pub view: &'static ExtractedView,
    pub color: &'static ViewTarget,
    pub depth: Option<&'static ViewDepthStencilTexture>,
    pub is_3d: Has<Camera3d>,
    pub msaa: &'static Msaa,
    pub jitter: Option<&'static TemporalJitter>,
    pub resolution: Option<&'static MainPassResolutionOverride>,
}

impl MainPassItem<'_, '_> {
    /// In 2D, depth does not say what is in front.
    pub fn depth(&self) -> Option<&ViewDepthStencilTexture> {
        self.depth.filter(|_| self.is_3d)
    }

    pub fn target(&self) -> Target {
        let target = Target::new(self.view.target_format).samples(self.msaa.samples());
        self.depth().map_or(target, |depth| target.reversed_depth(depth.texture().format()))
    }

    pub fn viewport(&self) -> minamo_core::Viewport {
        match Viewport::from_viewport_and_override(self.camera.viewport.as_ref(), self.resolution) {
            Some(Viewport { physical_position: at, physical_size: size, .. }) => {
                minamo_core::Viewport::new(at.x, at.y, size.x, size.y)
            }
            None => minamo_core::Viewport::of(self.color.main_texture()),
        }
    }

    pub fn lens(&self) -> minamo_core::Camera {
        let mut projection = self.view.clip_from_view;
        let viewport = self.viewport();
        self.jitter.inspect(|jitter| {
            jitter.jitter_projection(&mut projection, uvec2(viewport.width, viewport.height).as_vec2())
        });
        minamo_core::Camera { view: self.view.world_from_view.to_matrix().inverse(), projection }
    }

    pub fn backdrop(&self) -> Backdrop<'_> {
        let backdrop = Backdrop::new(self.color.main_texture_view()).viewport(self.viewport());
        let depth = self.depth().and_then(|depth| depth.attachment.depth_stencil_views().depth_only_view());
        depth.map_or(backdrop, |depth| backdrop.depth(depth))
    }

    pub fn begin<'e>(&self, encoder: &'e mut wgpu::CommandEncoder, label: &str) -> wgpu::RenderPass<'e> {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(self.color.get_color_attachment())],
            depth_stencil_attachment: self.depth().map(|depth| depth.get_attachment(wgpu::StoreOp::Store)),
            ..default()
        });
        let minamo_core::Viewport { x, y, width, height } = self.viewport();
        pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        pass
    }
}
