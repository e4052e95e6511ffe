use glam::{Mat4, Vec3, Vec4};
use minamo_testkit::{Canvas, Host, Rig, Shot, Solid, secs};
use minamo_water::{Camera, Geometry, Sun, Water, WaterParams};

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
        Self::sized(params, eye, [160, 120])
    }

    pub fn sized(params: WaterParams, eye: [f32; 3], size: [u32; 2]) -> Self {
        let rig = Rig::new();
        let canvas = rig.depth_canvas(size);
        let mut water =
            Water::new(&rig.device, &canvas.target, &rig.direction_sky().view, &rig.bumpy_normals()).unwrap();
        (water.params, water.camera) = (params, Camera::perspective(eye, Vec3::ZERO, 50.0, canvas.aspect()));
        water.sun = Sun { direction: Sun::default().direction, color: Vec3::splat(0.99) };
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
            water.prepare_over(&rig.queue, encoder, secs(1.0), canvas.backdrop())?;
            let mut pass = canvas.resume(encoder);
            water.draw(&mut pass);
            water.draw_underwater(&mut pass);
            Ok(())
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

    pub fn look(&mut self, eye: [f32; 3], at: [f32; 3], fov: f32) {
        self.water.camera = Camera::perspective(eye, at, fov, self.canvas.aspect());
    }

    pub fn set_sky(&mut self, color: impl Fn(Vec3) -> Vec3) -> Sun {
        let sky = self.rig.sky(color);
        self.water.set_textures(&sky.view, &self.rig.bumpy_normals()).unwrap();
        sky.sun
    }

    /// In place of the slope and the board.
    pub fn lay_bed(&mut self, depth: f32, color: [f32; 3]) {
        self.host.solids = vec![block([0.0, -depth - 0.5, 0.0], [300.0, 1.0, 300.0], color)];
    }

    pub fn seen(&self, shot: &Shot, point: [f32; 3]) -> Vec4 {
        shot.at(self.water.camera.project(point).unwrap())
    }

    /// Looks straight down on `side` metres.
    pub fn look_down(&mut self, side: f32) {
        self.water.camera = Camera::orthographic([0.0, 50.0, 0.01], Vec3::ZERO, side, 4.0 / 3.0);
    }
}

pub fn block(center: [f32; 3], size: [f32; 3], color: [f32; 3]) -> Solid {
    Solid(Geometry::cube(), Mat4::from_translation(center.into()) * Mat4::from_scale(size.into()), color)
}

pub fn brightest(shot: &Shot) -> f32 {
    shot.pixels.iter().map(|pixel| pixel.truncate().max_element()).fold(0.0, f32::max)
}

pub fn snapshot(name: &str) -> String {
    format!("{}/tests/snapshots/{name}.png", env!("CARGO_MANIFEST_DIR"))
}
