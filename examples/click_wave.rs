//! Click, hold or drag on a picture under water.

use minamo::example::{self, Action, Frame};
use minamo_click_wave::{ClickWave, Picture};

fn main() -> std::process::ExitCode {
    example::run_2d(|start| {
        let picture = Picture::new(&start.image(|built_in| built_in.pebbles())?);
        let mut wave = ClickWave::new(start.device, &start.target, &picture)?;

        Ok(move |frame: Frame<'_>| {
            let Frame { queue, encoder, color, aspect, time, pointers, .. } = frame;
            wave.set_picture(picture.clone().cover(aspect))?;
            for pointer in pointers {
                match pointer.action {
                    Action::Press => wave.press(pointer.finger, pointer.at, pointer.time)?,
                    Action::Move => wave.stroke(pointer.finger, pointer.at, pointer.time)?,
                    Action::Lift => wave.lift(pointer.finger, pointer.time)?,
                    _ => {}
                }
            }
            wave.prepare(queue, encoder, time)?;

            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: color,
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations {
                        load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
                        store: wgpu::StoreOp::Store,
                    },
                })],
                ..Default::default()
            });
            wave.draw(&mut pass);
            Ok(())
        })
    })
}
