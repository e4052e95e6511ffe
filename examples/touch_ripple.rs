//! Touch or click two sprites that are moved, rotated, scaled and anchored off-centre. One is grey, tinted and cut out.

use glam::{Vec2, Vec3};
use minamo::example::{self, Action, Frame};
use minamo_touch_ripple::{Camera, Color, Sprite, TouchRipple, TouchRippleParams};

const NAVY: wgpu::Color = wgpu::Color { r: 0.007, g: 0.02, b: 0.045, a: 1.0 };

fn main() -> std::process::ExitCode {
    example::run_2d(|start| {
        let mut large = TouchRipple::new(start.device, &start.target, &start.image(|built_in| built_in.sprite())?)?;
        large.sprite = Some(Sprite {
            position: Vec3::new(-0.55, 0.2, 0.0),
            rotation: 0.1,
            scale: Vec2::splat(0.75),
            anchor: Vec2::splat(0.2),
        });

        let mut small = large.new_sibling()?;
        small.sprite = Some(Sprite {
            position: Vec3::new(0.75, -0.45, 0.0),
            rotation: -0.2,
            scale: Vec2::new(0.42, 0.5),
            anchor: Vec2::ONE,
        });
        small.params =
            TouchRippleParams { grey: true, tint: Color::hex(0x9fd8ff), cutoff: 0.5, ..TouchRippleParams::JELLY };

        Ok(move |frame: Frame<'_>| {
            let Frame { queue, encoder, color, aspect, time, pointers, .. } = frame;
            for ripple in [&mut large, &mut small] {
                ripple.camera = Camera::flat(1.05, aspect);
                for press in pointers.iter().filter(|pointer| pointer.action == Action::Press) {
                    if let Some(uv) = ripple.pick(press.at) {
                        ripple.touch(uv, press.time)?;
                    }
                }
                ripple.prepare(queue, encoder, time)?;
            }

            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: color,
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations { load: wgpu::LoadOp::Clear(NAVY), store: wgpu::StoreOp::Store },
                })],
                ..Default::default()
            });
            large.draw(&mut pass);
            small.draw(&mut pass);
            Ok(())
        })
    })
}
