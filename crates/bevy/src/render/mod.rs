//! The render world. Each module owns its effect's instances: `extract` copies the components into them, `update`
//! brings them to the frame's time, and a pass draws a view of them for each camera.

mod behind;
mod grab;
mod light;
mod pictures;
mod water;

use std::time::Duration;

use bevy::camera::{MainPassResolutionOverride, Viewport};
use bevy::core_pipeline::core_2d::main_transparent_pass_2d;
use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::renderer::{RenderGraph, RenderGraphSystems};
use bevy::render::view::{ExtractedView, ViewDepthStencilTexture, ViewTarget};
use bevy::render::{Extract, RenderApp, RenderStartup};
use minamo_click_wave::Simulation;
use minamo_core::Target;
use minamo_renderer::Backdrop;

use crate::Gesture;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, let_depth_be_read);
    let app = app.sub_app_mut(RenderApp);
    // This also runs after a lost device has been replaced.
    app.add_systems(RenderStartup, |mut commands: Commands| {
        commands.insert_resource(Now::default());
        commands.insert_resource(behind::Centers::default());
        commands.insert_resource(light::Light::default());
        commands.insert_resource(water::Waters::default());
        commands.insert_resource(pictures::Pictures::default());
        commands.insert_resource(grab::Grabs::default());
    });
    let effects = (
        (light::extract, light::return_sky.before(bevy::core_pipeline::skybox::extract_skybox)).chain(),
        water::extract,
        water::return_ripples,
        behind::extract,
        pictures::extract,
        grab::extract,
    );
    app.add_systems(ExtractSchedule, (extract_time, effects).chain());
    app.add_systems(RenderGraph, (pictures::update, water::update, grab::update).in_set(RenderGraphSystems::Begin));
    let water = (behind::draw, water::draw).chain().after(main_opaque_pass_3d).before(main_transparent_pass_3d);
    app.add_systems(Core3d, (water, grab::draw.after(main_transparent_pass_3d)).in_set(Core3dSystems::MainPass));
    app.add_systems(Core2d, grab::draw.after(main_transparent_pass_2d).in_set(Core2dSystems::MainPass));
}

/// Bevy's virtual clock.
#[derive(Resource, Default, Deref)]
struct Now(Duration);

fn extract_time(mut now: ResMut<Now>, time: Extract<Res<Time<Virtual>>>) {
    now.0 = time.elapsed();
}

fn let_depth_be_read(mut cameras: Query<&mut Camera3d, Changed<Camera3d>>) {
    for mut camera in &mut cameras {
        camera.depth_texture_usages.0 |= wgpu::TextureUsages::TEXTURE_BINDING.bits();
    }
}

fn feed(water: &mut Simulation, uv: Vec2, gesture: Gesture, time: Duration) -> minamo_core::Result<()> {
    match gesture {
        Gesture::Drop { size, strength } => water.drop_scaled(uv, time, size, strength),
        Gesture::Press(finger) => water.press(finger, uv, time),
        Gesture::Stroke(finger) => water.stroke(finger, uv, time),
        Gesture::Lift(finger) => water.lift(finger, time),
    }
}

/// A camera's main pass, in Minamo's terms.
#[derive(QueryData)]
struct MainPass {
    camera: &'static ExtractedCamera,
    view: &'static ExtractedView,
    color: &'static ViewTarget,
    depth: Option<&'static ViewDepthStencilTexture>,
    is_3d: Has<Camera3d>,
    msaa: &'static Msaa,
    jitter: Option<&'static TemporalJitter>,
    resolution: Option<&'static MainPassResolutionOverride>,
}

impl MainPassItem<'_, '_> {
    /// In 2D, depth does not say what is in front.
    fn depth(&self) -> Option<&ViewDepthStencilTexture> {
        self.depth.filter(|_| self.is_3d)
    }

    fn target(&self) -> Target {
        let target = Target::new(self.view.target_format).samples(self.msaa.samples());
        self.depth().map_or(target, |depth| target.reversed_depth(depth.texture().format()))
    }

    fn viewport(&self) -> minamo_core::Viewport {
        match Viewport::from_viewport_and_override(self.camera.viewport.as_ref(), self.resolution) {
            Some(Viewport { physical_position: at, physical_size: size, .. }) => {
                minamo_core::Viewport::new(at.x, at.y, size.x, size.y)
            }
            None => minamo_core::Viewport::of(self.color.main_texture()),
        }
    }

    fn lens(&self) -> minamo_core::Camera {
        let (mut projection, viewport) = (self.view.clip_from_view, self.viewport());
        self.jitter.inspect(|jitter| {
            jitter.jitter_projection(&mut projection, uvec2(viewport.width, viewport.height).as_vec2())
        });
        minamo_core::Camera { view: self.view.world_from_view.to_matrix().inverse(), projection }
    }

    fn backdrop(&self) -> Backdrop<'_> {
        let backdrop = Backdrop::new(self.color.main_texture_view()).viewport(self.viewport());
        let depth = self.depth().and_then(|depth| depth.attachment.depth_stencil_views().depth_only_view());
        depth.map_or(backdrop, |depth| backdrop.depth(depth))
    }

    fn begin<'e>(&self, encoder: &'e mut wgpu::CommandEncoder, label: &str) -> wgpu::RenderPass<'e> {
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
