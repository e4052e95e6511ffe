use std::time::Duration;

use glam::{Vec2, Vec3, Vec3Swizzles};
use minamo_click_wave::{ClickWaveParams, Edges, Model, Solver, Stencil};
use minamo_core::{Color, Phases, Result, Settings, StepClock, Target};
use minamo_scenery::Scenery;
use minamo_scenery::pond::{self, SIDE};
use minamo_water::WaterParams;
use minamo_world::{Area, Gesture};

use super::{WaterPane, wave};
use crate::{DropSpec, Frame, HeightMap, Pane, Steering};

minamo_core::params! {
    /// How the pond moves and looks.
    pub struct PondParams for "pond" {
        ["Ripples"]
        /// The equations of the ripples.
        model: Model = Model::Dispersive;
        /// Raindrops that fall on the pond.
        rain: f32 = 0.0, [0.0, 300.0], "drops/s";
        /// Chooses where the rain falls (with rain).
        seed: u32 = 1, [0, 1000000];
        /// How fast rings spread (not classic).
        speed: f32 = 0.55, [0.1, 2.0], "m/s";
        /// The time in which ripples fall to a tenth of their height (not classic).
        fade: f32 = 5.0, [0.5, 30.0], "s";
        /// The radius of a drop, and about the distance between its rings (not classic).
        drop_size: f32 = 0.15, [0.06, 0.5], "m";
        /// How steep the ripples are.
        strength: f32 = 0.6, [0.0, 2.0];
        ["Water"]
        /// How much wind ruffles the surface.
        breeze: f32 = 0.1, [0.0, 1.0];
        /// About how far down one can see.
        clarity: f32 = 1.7, [0.2, 10.0], "m";
        /// How strongly ripples focus sunlight on the bed.
        caustics: f32 = 1.1, [0.0, 2.0];
        ["Ripples"]
        /// Whether the ducks leave wakes.
        wakes: bool = true;
        ["Simulation"]
        /// Cells along each side of the simulation. The dispersive model takes at most 512.
        resolution: u32 = 640, [64, 4096], "cells";
        /// Where the ripples are simulated.
        solver: Solver = Solver::Auto;
    }
    presets {
        /// A sun shower.
        RAIN "rain" { rain: 14.0, drop_size: 0.11, fade: 2.0, speed: 0.45, resolution: 768, ..DEFAULT }
    }
}

/// The ducks report where they are this many times a second, whatever the frame rate.
const PADDLING: StepClock = StepClock { rate: 30.0 };

/// Seconds between a duck's kicks.
const KICK: f64 = 0.6;

/// click-wave's ripples on water's surface.
pub struct PondPane {
    scene: WaterPane,
    wakes: bool,
    /// The last step of `PADDLING` that has been stroked.
    paddled: u64,
}

impl PondPane {
    /// `scenery` is that of [`Place::Pond`](minamo_scenery::Place::Pond).
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scenery: Scenery,
        normal_map: &wgpu::TextureView,
    ) -> Result<Self> {
        let mut scene = WaterPane::new(device, queue, scenery, normal_map)?;
        let is_dry = pond::dry_land();
        scene.water.ripple_strength = None;
        scene.water.ripple_area = Some(Area { center: Vec2::ZERO, size: Vec2::splat(SIDE) });
        scene.water.set_obstacles(Some(Stencil::from_fn(512, 512, |uv| is_dry((uv - 0.5) * SIDE))?));
        Ok(Self { scene, wakes: true, paddled: 0 })
    }

    fn take_input(&mut self, frame: &Frame<'_>) -> Result<()> {
        let WaterPane { water, scenery, .. } = &mut self.scene;
        water.loop_period = frame.loop_period;
        for pointer in frame.pointers {
            if frame.steers(pointer) {
                Steering::follow_secondary(&mut scenery.orbit, pointer);
            }
            let hit = scenery.camera(frame.canvas.aspect()).ray(pointer.at).hit_plane(Vec3::ZERO, Vec3::Y);
            if let Some(gesture) = pointer.gesture(hit.is_some()) {
                water.touch(hit.unwrap_or_default().xz(), gesture, pointer.time)?;
            }
        }
        let now = PADDLING.steps_by(frame.time);
        let before = std::mem::replace(&mut self.paddled, now);
        let period = frame.loop_period.map_or(KICK, |period| period.as_secs_f64());
        let kick = period / (period / KICK).ceil();
        for step in (before.max(now.saturating_sub(900)) + 1..=now).filter(|_| self.wakes && scenery.light.props) {
            let time = Duration::from_secs_f64(PADDLING.seconds_at(step));
            for duck in 0..pond::DUCKS {
                let (at, heading) = pond::duck(duck, Phases::new(time, frame.loop_period));
                water.touch(at + heading * 0.08, Gesture::Stroke(u64::MAX - duck as u64), time)?;
                // On real water a duck is too slow for much of a wake, and its feet make the rings.
                let kicks = |step: u64| (PADDLING.seconds_at(step) / kick + 0.37 * duck as f64 + 0.01) as u64;
                if water.ripples.model == Model::Dispersive && kicks(step) != kicks(step - 1) {
                    water.touch(at, Gesture::Drop { size: 0.8, strength: 0.25 }, time)?;
                }
            }
        }
        Ok(())
    }
}

impl Pane for PondPane {
    fn scenery(&mut self) -> Option<&mut Scenery> {
        Some(&mut self.scene.scenery)
    }

    fn target(&self) -> Target {
        self.scene.target()
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.take_input(frame)?;
        self.scene.water.update_ripples(frame.queue, frame.encoder, frame.time, &[])?;
        self.scene.draw_scene(frame)
    }

    fn skip(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.take_input(frame)?;
        self.scene.water.advance_ripples(frame.queue, frame.encoder, frame.time)
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        let PondParams {
            model,
            rain,
            seed,
            speed,
            fade,
            drop_size,
            strength,
            breeze,
            clarity,
            caustics,
            wakes,
            resolution,
            solver,
        } = settings.to_params()?;
        self.wakes = wakes;
        self.scene.water.ripples = ClickWaveParams {
            model,
            size: SIDE,
            rain,
            seed,
            speed: speed / SIDE,
            fade,
            drop_size: drop_size / SIDE,
            edges: Edges::Reflect,
            resolution,
            solver,
            ..Default::default()
        };
        self.scene.water.params = WaterParams {
            size: SIDE,
            wave_height: 0.0,
            wave_length: 0.7,
            normal_strength: breeze,
            normal_size: 2.4,
            disturbance: strength,
            reflection: 3.5,
            roughness: 0.012,
            shallow_color: Color::hex(0x6fe0e0),
            deep_color: Color::hex(0x0b4f58),
            clarity,
            caustics,
            shore: 0.025,
            ..WaterParams::POOL
        };
        Ok(())
    }

    fn set_drops(&mut self, drops: &[DropSpec]) {
        self.scene.set_drops(drops);
    }

    fn rewind(&mut self) {
        self.scene.water.reset();
        self.paddled = 0;
        self.scene.rewind();
    }

    fn is_hdr(&self) -> bool {
        true
    }

    fn memory(&self) -> Duration {
        wave::memory(&self.scene.water.ripples)
    }

    fn heights(&self, encoder: &mut wgpu::CommandEncoder, _: [u32; 2]) -> Result<Option<HeightMap>> {
        self.scene.water.grids().next().map(|ripples| ripples.read_heights(encoder).map(HeightMap::Grid)).transpose()
    }
}
