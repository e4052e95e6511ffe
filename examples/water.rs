//! Water over a sandy bed, under a sky. Drag to orbit and scroll to zoom; it can be seen from below too.

use minamo::example::{self, Frame, Steering};
use minamo_scenery::{Place, Scenery};
use minamo_water::{Backdrop, Water};

fn main() -> std::process::ExitCode {
    example::run_3d(|start| {
        // The scenery stands for your own renderer.
        let sky = start.sky()?;
        let mut scenery = Scenery::new(start.device, &start.target, Place::Lagoon, &sky, &start.built_in.pebbles()?)?;
        let mut steering = Steering::default();

        let mut water = Water::new(start.device, &start.target, &sky.view, &start.normal_map()?)?;

        Ok(move |mut frame: Frame<'_>| {
            let Frame { queue, color, depth, size, time, loop_period, pointers, .. } = frame;
            pointers.iter().for_each(|pointer| steering.follow(&mut scenery.orbit, pointer));
            water.loop_period = loop_period;

            // The scenery sets the water's `camera`, `sun` and `lighting`, as `embed` does in the open.
            // The sky and the bed, then the grab, then the water in a second pass.
            scenery.prepare(queue, frame.encoder, time, size, Some(&mut water))?;
            scenery.draw(&mut begin(&mut frame, true));
            water.prepare_over(queue, frame.encoder, time, Backdrop::new(color).depth(depth.expect("3D has depth")))?;
            let mut pass = begin(&mut frame, false);
            water.draw(&mut pass);
            water.draw_underwater(&mut pass);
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
