//! Click or hold on a quad and on a turning cube. The drop lands under the pointer, at the mesh's own UV.

use glam::{Mat4, Vec3};
use minamo_click_wave::{Camera, ClickWave, Geometry, Result, Target};
use minamo_stage::{Action, Canvas, Defaults, Frame, Inputs, Pane};

struct Example {
    target: Target,
    waves: [ClickWave; 2],
}

fn create(inputs: &Inputs, defaults: &Defaults) -> Result<Example> {
    let target = Canvas::scene_target(&defaults.device);
    let picture = inputs.image.clone().map_or_else(|| defaults.sprite(), Ok)?;
    let on = |geometry: Geometry| {
        let mut wave = ClickWave::new(&defaults.device, &target, minamo_click_wave::Picture::new(&picture).cover(1.0))?;
        wave.params.drop_size = 0.05;
        wave.set_mesh(Some(&geometry)).map(|()| wave)
    };
    Ok(Example { target, waves: [on(Geometry::quad())?, on(Geometry::cube())?] })
}

impl Pane for Example {
    fn target(&self) -> Target {
        self.target
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let [quad, cube] = &mut self.waves;
        quad.transform =
            Mat4::from_translation(Vec3::X * -0.75) * Mat4::from_rotation_y(0.6) * Mat4::from_scale(Vec3::splat(1.3));
        cube.transform = Mat4::from_translation(Vec3::X * 0.75)
            * Mat4::from_rotation_x(0.45)
            * Mat4::from_rotation_y(frame.time.as_secs_f32() * 0.4);

        for wave in &mut self.waves {
            wave.camera = Camera::perspective([0.0, 0.0, 3.2], Vec3::ZERO, 36.0, frame.canvas.aspect()).reverse_z();
            for pointer in frame.pointers {
                match (pointer.action, wave.pick(pointer.at)) {
                    (Action::Press, Some(uv)) => wave.press(pointer.finger, uv, pointer.time)?,
                    (Action::Lift, _) => wave.lift(pointer.finger, pointer.time)?,
                    _ => {}
                }
            }
            wave.prepare(frame.queue, frame.encoder, frame.time)?;
        }
        let mut pass = frame.canvas.clear(frame.encoder, wgpu::Color { r: 0.007, g: 0.02, b: 0.045, a: 1.0 });
        self.waves.iter().for_each(|wave| wave.draw(&mut pass));
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    minamo::run_example(create)
}
