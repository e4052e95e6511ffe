//! flow's scheme in three plain passes: as loops on the CPU, and as `plain_flow.wesl`.

use anyhow::Result;
use minamo_flow::FlowState;
use wgpu::BufferUsages;

use super::Bench;
use super::baseline::{self, Shaders};

/// Square land of 1 m cells within walls, at Manning's 0.03 and 60 steps a second.
const RATIO: f32 = 1.0 / 60.0;
const DRAG: f32 = 9.81 * RATIO * 0.03 * 0.03;

const RIM: usize = 2;

pub struct PlainFlow {
    side: usize,
    ground: Vec<f32>,
    depth: Vec<f32>,
    speeds: Vec<[f32; 2]>,
    next_speeds: Vec<[f32; 2]>,
    discharges: Vec<[f32; 2]>,
}

fn cells(side: usize) -> impl Iterator<Item = usize> {
    (RIM..side + RIM).flat_map(move |y| (RIM..side + RIM).map(move |x| y * (side + 2 * RIM) + x))
}

fn half_slope(a: f32, b: f32) -> f32 {
    0.5 * a.min(b).max(a.max(b).min(0.0))
}

impl PlainFlow {
    /// From still water.
    pub fn new(start: &FlowState) -> Self {
        let side = start.land().cells().x as usize;
        let count = (side + 2 * RIM).pow(2);
        let [ground, depth] = [(start.land().heights(), 1e6), (&start.depths(), 0.0)].map(|(values, rim)| {
            let mut padded = vec![rim; count];
            cells(side).zip(values).for_each(|(index, value)| padded[index] = *value);
            padded
        });
        let pairs = vec![[0.0; 2]; count];
        Self { side, ground, depth, speeds: pairs.clone(), next_speeds: pairs.clone(), discharges: pairs }
    }

    pub fn depths(&self) -> Vec<f32> {
        cells(self.side).map(|index| self.depth[index]).collect()
    }

    pub fn step(&mut self) {
        let stride = self.side + 2 * RIM;
        cells(self.side).for_each(|i| self.discharges[i] = [self.discharge(i, 1, 0), self.discharge(i, stride, 1)]);
        let q = &self.discharges;
        cells(self.side).for_each(|i| self.depth[i] -= RATIO * (q[i + 1][0] - q[i][0] + q[i + stride][1] - q[i][1]));
        cells(self.side)
            .for_each(|i| self.next_speeds[i] = [self.accelerate(i, 1, stride, 0), self.accelerate(i, stride, 1, 1)]);
        std::mem::swap(&mut self.speeds, &mut self.next_speeds);
    }

    #[inline(always)]
    fn discharge(&self, i: usize, on: usize, axis: usize) -> f32 {
        let (z, h, speed) = (&self.ground, &self.depth, self.speeds[i][axis]);
        let (climb, rise) = (z[i] - z[i - on], h[i] - h[i - on]);
        let sill = climb - half_slope(z[i - on] - z[i - 2 * on], climb) - half_slope(climb, z[i + on] - z[i]);
        let upwind = match speed > 0.0 {
            true => h[i - on] + half_slope(h[i - on] - h[i - 2 * on], rise) - sill.max(0.0),
            false => h[i] - half_slope(rise, h[i + on] - h[i]) + sill.min(0.0),
        };
        speed * upwind.max(0.0)
    }

    #[inline(always)]
    fn accelerate(&self, i: usize, on: usize, aside: usize, axis: usize) -> f32 {
        let (h, u, q, other) = (&self.depth, &self.speeds, &self.discharges, 1 - axis);
        let [behind, own, ahead] = [u[i - on][axis], u[i][axis], u[i + on][axis]];
        let per_depths = 1.0 / (h[i - on] + h[i]).max(2e-4);
        let from_behind = match own > behind && behind >= 0.0 {
            true => 0.5 * (own + behind),
            false => (q[i - on][axis] + q[i][axis]).max(0.0) * per_depths,
        };
        let from_ahead = match own < ahead && ahead <= 0.0 {
            true => 0.5 * (own + ahead),
            false => (q[i][axis] + q[i + on][axis]).min(0.0) * per_depths,
        };
        let sideways = (q[i - on][other] + q[i][other]).max(0.0) * (u[i - aside][axis] - own)
            - (q[i - on + aside][other] + q[i + aside][other]).min(0.0) * (u[i + aside][axis] - own);
        let climb = self.ground[i] - self.ground[i - on];
        let carried = from_behind * (behind - own) - from_ahead * (ahead - own) + sideways * per_depths;
        let free = own + RATIO * (carried - 9.81 * (h[i] - h[i - on] + climb));
        let upwind = if free > 0.0 { h[i - on] - climb.max(0.0) } else { h[i] + climb.min(0.0) };
        if upwind <= 1e-4 {
            return 0.0;
        }
        let crossing = 0.25 * (u[i - on][other] + u[i][other] + u[i - on + aside][other] + u[i + aside][other]);
        let drag = DRAG * (free * free + crossing * crossing).sqrt() * upwind.powf(-4.0 / 3.0);
        (free / (1.0 + drag)).clamp(-0.24 / RATIO, 0.24 / RATIO)
    }

    /// Of a run of this many steps, which is even.
    pub fn time_on_gpu(&mut self, bench: &mut Bench, steps: u32) -> Result<f64> {
        let gpu = bench.gpu.clone();
        let shaders = Shaders::of(&gpu, minamo_shaders::PLAIN_FLOW);
        let numbers = baseline::buffer(&gpu, &[self.side as f32, RATIO, DRAG, 0.0], BufferUsages::UNIFORM);
        let [ground, depth] =
            [&self.ground, &self.depth].map(|plane| baseline::buffer(&gpu, plane, BufferUsages::STORAGE));
        let [even, odd, discharges] = [(); 3].map(|()| baseline::buffer(&gpu, &self.speeds, BufferUsages::STORAGE));
        let passes = [
            ("plain_discharge", &[0, 1, 2, 3, 5][..]),
            ("plain_mass", &[0, 2, 5]),
            ("plain_speed", &[0, 1, 2, 3, 4, 5]),
        ];
        let passes = passes.map(|(entry, used)| {
            let pipeline = shaders.compute(entry);
            let groups = [[&even, &odd], [&odd, &even]].map(|[speeds, next]| {
                let buffers = [&numbers, &ground, &depth, speeds, next, &discharges];
                let resources: Vec<_> =
                    used.iter().map(|binding| (*binding, buffers[*binding as usize].as_entire_binding())).collect();
                shaders.bind(&pipeline.get_bind_group_layout(0), &resources)
            });
            (pipeline, groups)
        });
        let time = bench.time(|encoder, _| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for (step, (pipeline, groups)) in
                (0..steps as usize).flat_map(|step| passes.iter().map(move |pass| (step, pass)))
            {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &groups[step % 2], &[]);
                pass.dispatch_workgroups(self.side as u32 / 32, self.side as u32 / 8, 1);
            }
            Ok(())
        })?;
        self.depth = baseline::read(&gpu, &depth)?;
        Ok(time)
    }
}
