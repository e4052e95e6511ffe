use glam::{Mat4, Vec3, Vec4};
use minamo_testkit::{Canvas, Host, Rig, Shot, Solid, secs};
use minamo_water::{Camera, Geometry, Water, WaterParams};

pub const STILL: WaterParams =
    WaterParams { wave_height: 0.0, normal_strength: 0.0, foam: 0.0, glitter: 0.0, ..WaterParams::DEFAULT };

/// Water over a grey bed that slopes out of it at x = 2, with a red board standing in it.
pub struct Pool {
    pub rig: Rig,
    pub canvas: Canvas,
    pub water: Water,
    pub host: Host,
}

impl Pool {
    pub fn new(params: WaterParams, eye: [f32; 3]) -> Self {
        let rig = Rig::new();
        let canvas = rig.depth_canvas([160, 120]);
        let mut water =
            Water::new(&rig.device, &canvas.target, &rig.direction_sky().view, &rig.bumpy_normals()).unwrap();
        (water.params, water.camera) = (params, Camera::perspective(eye, Vec3::ZERO, 50.0, canvas.aspect()));
        let bed =
            Mat4::from_translation(Vec3::X * 2.0) * Mat4::from_rotation_z(0.4) * Mat4::from_scale(Vec3::splat(40.0));
        let board = Mat4::from_translation(Vec3::new(-1.0, 0.52, 0.0));
        let solids = vec![Solid(Geometry::grid(1), bed, [0.5; 3]), Solid(Geometry::quad(), board, [8.0, 0.0, 0.0])];
        Self { host: Host::new(&rig, &canvas.target, solids), rig, canvas, water }
    }

    pub fn over_scene(&mut self) -> Shot {
        let Self { rig, canvas, water, host } = self;
        rig.frame(canvas, |encoder| {
            host.draw(rig, &mut canvas.clear(encoder, wgpu::Color::BLACK), &water.camera)?;
            water
                .prepare_over(&rig.queue, encoder, secs(1.0), canvas.backdrop())
                .map(|()| water.draw(&mut canvas.resume(encoder)))
        })
    }

    pub fn alone(&mut self, seconds: f64) -> Shot {
        let Self { rig, canvas, water, .. } = self;
        rig.frame(canvas, |encoder| {
            water
                .prepare(&rig.queue, encoder, secs(seconds))
                .map(|()| water.draw(&mut canvas.clear(encoder, wgpu::Color::TRANSPARENT)))
        })
    }

    pub fn seen(&self, shot: &Shot, point: [f32; 3]) -> Vec4 {
        shot.at(self.water.camera.project(point).unwrap())
    }

    /// Looks straight down on `side` metres.
    pub fn look_down(&mut self, side: f32) {
        self.water.camera = Camera::orthographic([0.0, 50.0, 0.01], Vec3::ZERO, side, 4.0 / 3.0);
    }
}
