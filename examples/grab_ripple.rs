//! One triangle bends a moving, foggy scene. Drag to walk round it, and click for a burst.

use std::time::Duration;

use glam::Vec3;
use minamo_grab_ripple::{GrabRipple, Result, Ripple, Target};
use minamo_stage::{Action, Canvas, Defaults, Frame, Inputs, Pane, Place, Scenery};

struct Example {
    scenery: Scenery,
    ripples: GrabRipple,
}

fn create(inputs: &Inputs, defaults: &Defaults) -> Result<Example> {
    let (device, target) = (&defaults.device, Canvas::scene_target(&defaults.device));
    let sky = inputs.sky.clone().map_or_else(|| defaults.sky(), Ok)?;
    let mut scenery = Scenery::new(device, &target, Place::Plaza, &sky, &defaults.pebbles()?)?;

    let mut ripples = GrabRipple::new(device, &target)?;
    ripples.ripples.push(Ripple::in_world([0.0, 1.7, 0.0], Vec3::Z, 1.9));
    (ripples.params.fog, scenery.extra_fog) = (0.02, 0.02);
    Ok(Example { scenery, ripples })
}

impl Pane for Example {
    fn target(&self) -> Target {
        self.scenery.target()
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        frame.pointers.iter().for_each(|pointer| self.scenery.orbit.follow(pointer));
        self.ripples.camera = self.scenery.orbit.camera(frame.canvas.aspect());
        for press in frame.pointers.iter().filter(|pointer| pointer.action == Action::Press) {
            let ray = self.ripples.camera.ray(press.at);
            let burst =
                Ripple::facing(ray.origin + ray.direction * 4.0, 1.5).burst(press.time, Duration::from_millis(1500));
            self.ripples.ripples.push(burst);
        }

        // The scene, then the grab, then the ripples in a second pass.
        self.scenery.draw(frame, None)?;
        self.ripples.prepare(frame.queue, frame.encoder, frame.time, frame.canvas.backdrop())?;
        self.ripples.draw(&mut frame.canvas.resume(frame.encoder));
        Ok(())
    }

    fn is_hdr(&self) -> bool {
        true
    }
}

fn main() -> std::process::ExitCode {
    minamo::run_example(create)
}
