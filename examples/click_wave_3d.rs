//! Click or hold on a quad and on a turning cube. The drop lands under the pointer, at the mesh's own UV.

use glam::{Mat4, Vec3};
use minamo::example::{self, Action, Frame};
use minamo_click_wave::{Camera, ClickWave, Geometry, Picture};

const NAVY: wgpu::Color = wgpu::Color { r: 0.007, g: 0.02, b: 0.045, a: 1.0 };

fn main() -> std::process::ExitCode {
    example::run_3d(|start| {
        let picture = Picture::new(&start.image(|built_in| built_in.sprite())?).cover(1.0);
        let mut quad = ClickWave::new(start.device, &start.target, picture)?;
        let mut cube = quad.new_sibling()?;
        quad.set_mesh(Some(&Geometry::quad()))?;
        cube.set_mesh(Some(&Geometry::cube()))?;
        (quad.params.drop_size, cube.params.drop_size) = (0.05, 0.05);
        quad.transform =
            Mat4::from_translation(Vec3::X * -0.75) * Mat4::from_rotation_y(0.6) * Mat4::from_scale(Vec3::splat(1.3));

        Ok(move |frame: Frame<'_>| {
            let Frame { queue, encoder, color, resolve_target, depth, aspect, time, pointers, .. } = frame;
            cube.transform = Mat4::from_translation(Vec3::X * 0.75)
                * Mat4::from_rotation_x(0.45)
                * Mat4::from_rotation_y(time.as_secs_f32() * 0.4);
            for wave in [&mut quad, &mut cube] {
                wave.camera = Camera::perspective([0.0, 0.0, 3.2], Vec3::ZERO, 36.0, aspect).reverse_z();
                for pointer in pointers {
                    match (pointer.action, wave.pick(pointer.at)) {
                        (Action::Press, Some(uv)) => wave.press(pointer.finger, uv, pointer.time)?,
                        (Action::Lift, _) => wave.lift(pointer.finger, pointer.time)?,
                        _ => {}
                    }
                }
                wave.prepare(queue, encoder, time)?;
            }

            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: color,
                    depth_slice: None,
                    resolve_target,
                    ops: wgpu::Operations { load: wgpu::LoadOp::Clear(NAVY), store: wgpu::StoreOp::Store },
                })],
                depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            quad.draw(&mut pass);
            cube.draw(&mut pass);
            Ok(())
        })
    })
}
