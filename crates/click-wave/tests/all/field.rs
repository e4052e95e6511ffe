use glam::Vec2;
use minamo_click_wave::{ClickWaveParams, Simulation, Solver};
use minamo_testkit::{Rig, secs, uvs};
use wgpu::CommandEncoder;

pub trait Simulate {
    fn water(&self, aspect: f32, params: ClickWaveParams) -> Simulation;
    fn heights_at(&self, water: &mut Simulation, seconds: f64) -> Field;
}

impl Simulate for Rig {
    fn water(&self, aspect: f32, params: ClickWaveParams) -> Simulation {
        Simulation::new(&self.device, aspect, params).unwrap()
    }

    fn heights_at(&self, water: &mut Simulation, seconds: f64) -> Field {
        let read = |encoder: &mut CommandEncoder| {
            water.prepare(&self.queue, encoder, secs(seconds)).and_then(|()| water.read_heights(encoder))
        };
        let mut heights = self.submit(read).unwrap();
        self.wait();
        Field { width: heights.size()[0] as usize, cells: heights.take().unwrap().unwrap() }
    }
}

pub fn on_both(base: ClickWaveParams, test: impl Fn(&Rig, ClickWaveParams)) {
    let rig = Rig::new();
    for solver in [Solver::Cpu, Solver::Gpu] {
        println!("{solver:?}");
        test(&rig, ClickWaveParams { solver, ..base });
    }
}

pub fn after_drop(rig: &Rig, aspect: f32, params: ClickWaveParams, at: [f32; 2], seconds: f64) -> Field {
    let mut water = rig.water(aspect, params);
    water.drop(at, secs(0.0)).unwrap();
    rig.heights_at(&mut water, seconds)
}

/// A solver's heights.
pub struct Field {
    pub width: usize,
    pub cells: Vec<f32>,
}

impl Field {
    pub fn at(&self, x: usize, y: usize) -> f32 {
        self.cells[y * self.width + x]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Vec2, f32)> {
        uvs([self.width as u32, (self.cells.len() / self.width) as u32]).zip(self.cells.iter().copied())
    }

    pub fn energy(&self, within: impl Fn(Vec2) -> bool) -> f32 {
        self.iter().filter(|(uv, _)| within(*uv)).map(|(_, height)| height * height).sum()
    }

    /// The root mean square of the difference, as a share of this field's own.
    pub fn gap(&self, other: &Self) -> f32 {
        assert_eq!(self.cells.len(), other.cells.len());
        (self.cells.iter().zip(&other.cells).map(|(a, b)| (a - b).powi(2)).sum::<f32>() / self.energy(|_| true)).sqrt()
    }

    pub fn rms(&self) -> f32 {
        (self.energy(|_| true) / self.cells.len() as f32).sqrt()
    }

    pub fn range(&self) -> [f32; 2] {
        [f32::min, f32::max].map(|pick| self.cells.iter().copied().fold(0.0, pick))
    }
}
