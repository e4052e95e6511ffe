//! The render world. Each module owns its effect's instances: `extract` copies the components into them, `update`
//! brings them to the frame's time, and a pass draws a view of them for each camera.

mod behind;
mod grab;
mod light;
mod main_pass;
mod now;
mod pictures;
mod water;

use bevy::core_pipeline::core_2d::main_transparent_pass_2d;
use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::renderer::{RenderGraph, RenderGraphSystems};
use bevy::render::{RenderApp, RenderStartup};

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, let_depth_be_read);
    let app = app.sub_app_mut(RenderApp);
    // This also runs after a lost device has been replaced.
    app.add_systems(RenderStartup, |mut commands: Commands| {
        commands.insert_resource(now::Now::default());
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
    app.add_systems(ExtractSchedule, (now::extract, effects).chain());
    app.add_systems(RenderGraph, (pictures::update, water::update, grab::update).in_set(RenderGraphSystems::Begin));
    let water = (behind::draw, water::draw).chain().after(main_opaque_pass_3d).before(main_transparent_pass_3d);
    app.add_systems(Core3d, (water, grab::draw.after(main_transparent_pass_3d)).in_set(Core3dSystems::MainPass));
    app.add_systems(Core2d, grab::draw.after(main_transparent_pass_2d).in_set(Core2dSystems::MainPass));
}

fn let_depth_be_read(mut cameras: Query<&mut Camera3d, Changed<Camera3d>>) {
    for mut camera in &mut cameras {
        camera.depth_texture_usages.0 |= wgpu::TextureUsages::TEXTURE_BINDING.bits();
    }
}
