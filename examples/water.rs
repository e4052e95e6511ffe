//! Water over a sandy bed, under a sky. Drag to orbit and scroll to zoom; it can be seen from below too.

use minamo_stage::{Canvas, Defaults, Frame, Inputs, Pane, Place, Scenery};
use minamo_water::{Result, Target, Water};

struct Example {
    scenery: Scenery,
    water: Water,
}

fn create(inputs: &Inputs, defaults: &Defaults) -> Result<Example> {
    let (device, target) = (&defaults.device, Canvas::scene_target(&defaults.device));
    let sky = inputs.sky.clone().map_or_else(|| defaults.sky(), Ok)?;
    let normal_map = inputs.normal_map.clone().map_or_else(|| defaults.normal_map(), Ok)?;

    let mut water = Water::new(device, &target, &sky.view, &normal_map)?;
    water.sun = sky.sun;
    Ok(Example { scenery: Scenery::new(device, &target, Place::Lagoon, &sky, &defaults.pebbles()?)?, water })
}

impl Pane for Example {
    fn target(&self) -> Target {
        self.scenery.target()
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        frame.pointers.iter().for_each(|pointer| self.scenery.orbit.follow(pointer));
        self.water.camera = self.scenery.orbit.camera(frame.canvas.aspect());

        // The sky and the bed, then the grab, then the water in a second pass.
        self.scenery.draw(frame, Some(&self.water))?;
        self.water.prepare_over(frame.queue, frame.encoder, frame.time, frame.canvas.backdrop())?;
        self.water.draw(&mut frame.canvas.resume(frame.encoder));
        Ok(())
    }

    fn is_hdr(&self) -> bool {
        true
    }
}

fn main() -> std::process::ExitCode {
    minamo::run_example(create)
}
