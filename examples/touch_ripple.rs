//! Touch or click two sprites that are moved, rotated, scaled and anchored off-centre. One is grey, tinted and cut out.

use glam::{Vec2, Vec3};
use minamo_stage::{Action, Canvas, Defaults, Frame, Inputs, Pane};
use minamo_touch_ripple::{Camera, Color, Result, Sprite, Target, TouchRipple, TouchRippleParams};

struct Example([TouchRipple; 2]);

fn create(inputs: &Inputs, defaults: &Defaults) -> Result<Example> {
    let picture = inputs.image.clone().map_or_else(|| defaults.sprite(), Ok)?;
    let mut large = TouchRipple::new(&defaults.device, &Canvas::flat_target(), &picture)?;
    large.sprite = Some(Sprite {
        position: Vec3::new(-0.55, 0.2, 0.0),
        rotation: 0.1,
        scale: Vec2::splat(0.75),
        anchor: Vec2::splat(0.2),
    });

    let mut small = TouchRipple::new(&defaults.device, &Canvas::flat_target(), &picture)?;
    small.sprite = Some(Sprite {
        position: Vec3::new(0.75, -0.45, 0.0),
        rotation: -0.2,
        scale: Vec2::new(0.42, 0.5),
        anchor: Vec2::ONE,
    });
    small.params =
        TouchRippleParams { grey: true, tint: Color::hex(0x9fd8ff), cutoff: 0.5, ..TouchRippleParams::JELLY };
    Ok(Example([large, small]))
}

impl Pane for Example {
    fn target(&self) -> Target {
        Canvas::flat_target()
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        for ripple in &mut self.0 {
            ripple.camera = Camera::flat(1.05, frame.canvas.aspect());
            for press in frame.pointers.iter().filter(|pointer| pointer.action == Action::Press) {
                if let Some(uv) = ripple.pick(press.at) {
                    ripple.touch(uv, press.time)?;
                }
            }
            ripple.prepare(frame.queue, frame.encoder, frame.time)?;
        }
        let mut pass = frame.canvas.clear(frame.encoder, wgpu::Color { r: 0.007, g: 0.02, b: 0.045, a: 1.0 });
        self.0.iter().for_each(|ripple| ripple.draw(&mut pass));
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    minamo::run_example(create)
}
