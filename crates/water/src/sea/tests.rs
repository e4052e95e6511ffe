//! What the public API does not show: the spectrum's slopes, and the cascades' own texels.

use glam::Vec4;
use minamo_core::Encoding;
use minamo_renderer::gpu;
use minamo_testkit::{Rig, check, secs};

use super::*;
use crate::WaterParams;

struct Tank {
    rig: Rig,
    sea: Sea,
    waves: Option<Spectral>,
    params: WaterParams,
    loop_period: Option<Duration>,
}

impl Tank {
    fn new(params: WaterParams, solver: Solver) -> Self {
        let rig = Rig::new();
        Self {
            sea: Sea::fit(None, &rig.device, &Kernels::default(), solver).unwrap(),
            rig,
            waves: None,
            params,
            loop_period: None,
        }
    }

    fn at(&mut self, seconds: f64) -> &mut Self {
        let waves = Spectral::new(
            &self.params,
            &self.params,
            glam::DVec2::ZERO,
            secs(seconds),
            self.loop_period,
            self.waves.as_ref(),
        );
        let mut encoder = self.rig.device.create_command_encoder(&Default::default());
        self.sea.update(&self.rig.queue, &mut encoder, self.waves.insert(waves), secs(seconds), self.loop_period, true);
        self.rig.queue.submit([encoder.finish()]);
        self
    }

    fn layer(&self, layer: usize, mip_level: u32) -> Vec<Vec4> {
        let usage = TextureUsages::COPY_SRC | TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING;
        let copy = texture(
            &self.rig.device,
            &gpu::describe("a layer", [SIDE as u32 >> mip_level; 2], wgpu::TextureFormat::Rgba16Float, usage),
        )
        .unwrap();
        let origin = wgpu::Origin3d { z: layer as u32, ..Default::default() };
        let from = wgpu::TexelCopyTextureInfo { origin, mip_level, ..self.sea.maps.texture().as_image_copy() };
        let mut encoder = self.rig.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(from, copy.texture().as_image_copy(), copy.texture().size());
        self.rig.queue.submit([encoder.finish()]);
        self.rig.shot(&copy, Encoding::Linear).pixels
    }

    fn foam(&self) -> Vec<f32> {
        self.layer(FOAM_CASCADE as usize, 0).iter().map(|texel| texel.w).collect()
    }
}

fn largest_gap(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[test]
fn the_gpus_transform_is_the_cpus() {
    let mut tanks = [Solver::Gpu, Solver::Cpu].map(|solver| Tank::new(WaterParams::STORM, solver));
    tanks.iter_mut().for_each(|tank| _ = tank.at(2.6e6));
    for (layer, level) in (0..8).flat_map(|layer| (0..LEVELS as u32).map(move |level| (layer, level))) {
        let [gpu, cpu] = tanks.each_ref().map(|tank| tank.layer(layer, level));
        let largest = cpu.iter().fold(Vec4::ZERO, |most, texel| most.max(texel.abs()));
        let gap = gpu.iter().zip(&cpu).fold(Vec4::ZERO, |most, (a, b)| most.max((a - b).abs()));
        check!((gap / largest).max_element(), < 0.01, "layer {layer}, level {level}");
        check!(largest.min_element(), > 1e-3);
    }
}

#[test]
fn the_slopes_have_their_share_of_cox_and_munks_variance() {
    let mut tank = Tank::new(WaterParams::from_wind(10.0, 100e3), Solver::Gpu);
    let texels: Vec<Vec4> = (4..8).flat_map(|layer| tank.at(1.0).layer(layer, 0)).collect();
    let drawn =
        texels.iter().map(|texel| f64::from(texel.x.hypot(texel.y)).powi(2)).sum::<f64>() as f32 / (SIDE * SIDE) as f32;
    check!((drawn - 0.032).abs(), < 0.002);
    check!((tank.waves.unwrap().spectrum.slope_variance() - drawn).abs(), < 5e-4);
}

#[test]
fn whitecaps_cover_what_the_wind_says() {
    for wind in [7.0_f32, 10.0, 15.0, 22.0] {
        let cover = |seed| {
            let foam =
                Tank::new(WaterParams { seed, ..WaterParams::from_wind(wind, 100e3) }, Solver::Cpu).at(20.0).foam();
            foam.iter().sum::<f32>() / foam.len() as f32 / 3.0
        };
        let share = (1..=3).map(cover).sum::<f32>() / (3.84e-6 * wind.powf(3.41));
        assert!((0.75..1.35).contains(&share), "{share} of Monahan's cover at {wind} m/s");
    }
}

#[test]
fn foam_lasts_and_is_the_same_played_replayed_and_looped() {
    for solver in [Solver::Cpu, Solver::Gpu] {
        let [mut played, mut alone] = [(); 2].map(|()| Tank::new(WaterParams::OCEAN, solver));
        let earlier = played.at(3.0).foam();
        (1..=24).for_each(|frame| _ = played.at(3.0 + f64::from(frame) / 24.0));
        assert!(played.foam().iter().zip(&earlier).all(|(now, before)| *now > before * 0.55 - 0.02));
        (1..=14).for_each(|frame| _ = played.at(4.0 + f64::from(frame) * 0.7));
        let foam = played.foam();
        check!(largest_gap(&foam, &alone.at(4.0 + 14.0 * 0.7).foam()), <= if solver == Solver::Cpu { 0.0 } else { 1e-3 });
        check!(largest_gap(&foam, &earlier), > 0.5);

        alone.loop_period = Some(secs(5.3));
        check!(largest_gap(&alone.at(1.0).foam(), &alone.at(6.3).foam()), < 2e-3);
    }
}
