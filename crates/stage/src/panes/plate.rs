use std::time::Duration;

use minamo_core::{Result, Settings, StepClock, Target};
use minamo_renderer::Picture;
use minamo_renderer::gpu::{Canvas, Finish, Present};
use minamo_scenery::Scenery;

use super::WaterPane;
use crate::{DropSpec, Frame, HeightMap, Pane};

/// water over a picture that fills the pane, which it mirrors. Only the water is tone mapped, so the picture keeps its colours.
pub struct PlatePane {
    water: WaterPane,
    plate: Picture,
    device: wgpu::Device,
    /// What the water is drawn into.
    layer: Option<Canvas>,
    /// For the plate, and for the water.
    presents: [Present; 2],
}

impl PlatePane {
    /// The scenery of `water` is that of [`Place::Nowhere`](minamo_scenery::Place::Nowhere).
    pub fn new(device: &wgpu::Device, water: WaterPane, plate: Picture) -> Result<Self> {
        let present = || Present::new(device, &Canvas::flat_target());
        Ok(Self { water, plate, device: device.clone(), layer: None, presents: [present()?, present()?] })
    }
}

impl Pane for PlatePane {
    fn scenery(&mut self) -> Option<&mut Scenery> {
        self.water.scenery()
    }

    fn target(&self) -> Target {
        Canvas::flat_target()
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let [for_plate, for_water] = &mut self.presents;
        let plate = self.plate.clone().cover(frame.canvas.aspect());
        for_plate.draw(
            frame.queue,
            &mut frame.canvas.clear(frame.encoder, wgpu::Color::TRANSPARENT),
            &plate,
            Finish::default(),
        )?;
        let layer = Canvas::fit(&mut self.layer, &self.device, &self.water.target(), frame.canvas.size())?;
        self.water.plate = Some(frame.canvas.color.clone());
        self.water.draw(&mut Frame { canvas: layer, encoder: frame.encoder, ..*frame })?;
        let (water, finish) = (
            Picture::new(&layer.color).premultiplied(),
            Finish { tone_map: self.water.is_hdr(), ..Default::default() },
        );
        for_water.draw(frame.queue, &mut frame.canvas.resume(frame.encoder), &water, finish)
    }

    fn skip(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.water.skip(frame)
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        self.water.set_params(settings)
    }

    fn set_mean_params(&mut self, means: &Settings) -> Result<()> {
        self.water.set_mean_params(means)
    }

    fn trace_clock(&mut self, loop_period: Option<Duration>) -> Option<StepClock> {
        self.water.trace_clock(loop_period)
    }

    fn leave_trace(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.water.leave_trace(frame)
    }

    fn memory(&self) -> Duration {
        self.water.memory()
    }

    fn set_drops(&mut self, drops: &[DropSpec]) {
        self.water.set_drops(drops);
    }

    fn rewind(&mut self) {
        self.water.rewind();
    }

    fn heights(&self, encoder: &mut wgpu::CommandEncoder, size: [u32; 2]) -> Result<Option<HeightMap>> {
        self.water.heights(encoder, size)
    }
}
