//! One triangle bends a moving, foggy scene. Drag to walk round it, and click for a burst.

use std::time::Duration;

use glam::Vec3;
use minamo::example::{self, Action, Frame, Steering};
use minamo_grab_ripple::{Backdrop, GrabRipple, Ripple};
use minamo_scenery::{Place, Scenery};

fn main() -> std::process::ExitCode {
    example::run_3d(|start| {
        // The scenery stands for your own renderer.
        let mut scenery =
            Scenery::new(start.device, &start.target, Place::Plaza, &start.sky()?, &start.built_in.pebbles()?)?;
        let mut steering = Steering::default();

        let mut ripples = GrabRipple::new(start.device, &start.target)?;
        ripples.ripples.push(Ripple::in_world([0.0, 1.7, 0.0], Vec3::Z, 1.9));
        (ripples.params.fog, scenery.extra_fog) = (0.02, 0.02);

        Ok(move |mut frame: Frame<'_>| {
            let Frame { queue, color, depth, size, aspect, time, loop_period, pointers, .. } = frame;
            pointers.iter().for_each(|pointer| steering.follow(&mut scenery.orbit, pointer));
            (ripples.camera, ripples.loop_period, scenery.loop_period) =
                (scenery.camera(aspect), loop_period, loop_period);
            for press in pointers.iter().filter(|pointer| pointer.action == Action::Press) {
                let ray = ripples.camera.ray(press.at);
                let burst = Ripple::facing(ray.origin + ray.direction * 4.0, 1.5);
                ripples.ripples.push(burst.burst(press.time, Duration::from_millis(1500)));
            }

            // The scene, then the grab, then the ripples in a second pass.
            scenery.prepare(queue, frame.encoder, time, size, None)?;
            scenery.draw(&mut begin(&mut frame, true));
            ripples.prepare(queue, frame.encoder, time, Backdrop::new(color).depth(depth.expect("3D has depth")))?;
            ripples.draw(&mut begin(&mut frame, false));
            Ok(())
        })
    })
}

/// The scene's pass clears the attachments, and the effect's loads them.
fn begin<'a>(frame: &'a mut Frame<'_>, clear: bool) -> wgpu::RenderPass<'a> {
    use wgpu::LoadOp::{Clear, Load};
    let Frame { color, resolve_target, depth, .. } = *frame;
    frame.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target,
            ops: wgpu::Operations {
                load: if clear { Clear(wgpu::Color::BLACK) } else { Load },
                store: wgpu::StoreOp::Store,
            },
        })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations {
                load: if clear { Clear(0.0) } else { Load },
                store: wgpu::StoreOp::Store,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
