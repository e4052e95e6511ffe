//! Click, hold or drag on a picture under water.

use minamo_click_wave::{ClickWave, Picture, Result, Target};
use minamo_stage::{Action, Canvas, Defaults, Frame, Inputs, Pane};

struct Example {
    wave: ClickWave,
    picture: Picture,
}

fn create(inputs: &Inputs, defaults: &Defaults) -> Result<Example> {
    let picture = Picture::new(&inputs.image.clone().map_or_else(|| defaults.pebbles(), Ok)?);
    Ok(Example { wave: ClickWave::new(&defaults.device, &Canvas::flat_target(), &picture)?, picture })
}

impl Pane for Example {
    fn target(&self) -> Target {
        Canvas::flat_target()
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.wave.set_picture(self.picture.clone().cover(frame.canvas.aspect()))?;
        for pointer in frame.pointers {
            match pointer.action {
                Action::Press => self.wave.press(pointer.finger, pointer.at, pointer.time)?,
                Action::Move => self.wave.stroke(pointer.finger, pointer.at, pointer.time)?,
                Action::Lift => self.wave.lift(pointer.finger, pointer.time)?,
                _ => {}
            }
        }
        self.wave.prepare(frame.queue, frame.encoder, frame.time)?;
        self.wave.draw(&mut frame.canvas.clear(frame.encoder, wgpu::Color::TRANSPARENT));
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    minamo::run_example(create)
}
