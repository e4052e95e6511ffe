//! Runs a scene's panes on one clock and puts them together in a frame.

mod defaults;
mod labels;
mod timer;
mod ui_renderer;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use minamo_core::{Inspect, Target, Viewport};
use minamo_renderer::gpu::{Canvas, Finish, Present};
use minamo_renderer::{Picture, gpu};
use minamo_stage::{BuiltIn, Frame, HeightMap, Inputs, Pane, PaneSpec};
use wgpu::TextureFormat;

pub(crate) use self::defaults::Defaults;
use self::labels::Labels;
pub(crate) use self::timer::GpuTimer;
pub(crate) use self::ui_renderer::UiRenderer;
use crate::gpu::Gpu;
use crate::interrupt;
use crate::media::Movie;
use crate::scene::{Cell, InputFiles, Scene, Track, USUAL_SIZE};

/// Time is passed over in stretches this long, each within what an effect catches up exactly.
const STRIDE: Duration = Duration::from_secs(1);

/// A simulation takes keyed values on ticks this far apart, so that the frame rate does not change it.
const KEY_TICK: Duration = Duration::from_nanos(16_666_667);

/// The kind of pixels that a frame is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// sRGB bytes, premultiplied: as a window shows them, or as they look over black.
    Screen,
    /// sRGB bytes with straight alpha.
    Straight,
    /// Linear, premultiplied f16, with no tone mapping.
    Linear,
}

impl Output {
    fn target(self) -> Target {
        Target::new(if self == Self::Linear { TextureFormat::Rgba16Float } else { TextureFormat::Rgba8Unorm })
    }
}

/// What a pane's last frame cost, in microseconds, smoothed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cost {
    /// In `prepare` and `draw`.
    pub cpu: f64,
    /// `None` on a device with no timestamps.
    pub gpu: Option<f64>,
}

struct Slot {
    pane: Box<dyn Pane>,
    /// What the pane was made from. An example's own pane has nothing here.
    spec: Option<PaneSpec>,
    canvas: Option<Canvas>,
    /// The last moment that the pane took in.
    time: Option<Duration>,
    present: Present,
    /// With the text and the height that it was drawn for.
    label: Option<(Present, Picture, (String, u32))>,
    timer: Option<GpuTimer>,
    cost: Cost,
}

/// Turns a scene and a time into a frame.
pub struct Player {
    /// A debug view to draw in place of the effects.
    pub inspect: Inspect,
    /// Makes everything repeat after this long.
    pub loop_period: Option<Duration>,
    /// How long a loop runs unseen, so that its end is already in its start. A video starts after it.
    pub lead_in: Duration,
    /// How much of the past is replayed step by step after a jump. A pane always replays what it remembers.
    pub replay: Duration,
    /// Whether panes are timed on the GPU, for [`cost`](Self::cost).
    pub(crate) times_panes: bool,
    /// Set from any thread, it makes `render` fail.
    pub cancelled: Arc<AtomicBool>,
    gpu: Gpu,
    output: Output,
    defaults: Defaults,
    files: InputFiles,
    /// The frame that the SVGs among them were drawn for, if there are any.
    vectors_for: Option<Option<[u32; 2]>>,
    inputs: Inputs,
    movie: Option<Movie>,
    slots: Vec<Slot>,
    labels: Option<Labels>,
    frame: Option<Canvas>,
}

impl Player {
    /// A player with no panes yet.
    pub fn new(gpu: &Gpu, output: Output) -> Self {
        Self {
            inspect: Inspect::Off,
            loop_period: None,
            lead_in: Duration::ZERO,
            replay: Duration::from_secs(600),
            times_panes: false,
            cancelled: Arc::default(),
            gpu: gpu.clone(),
            output,
            defaults: Defaults::new(&gpu.device, &gpu.queue),
            files: InputFiles::default(),
            vectors_for: None,
            inputs: Inputs::default(),
            movie: None,
            slots: vec![],
            labels: None,
            frame: None,
        }
    }

    /// Makes the panes and inputs match `scene`, and keeps those that already do. An error changes nothing.
    pub fn load(&mut self, scene: &Scene) -> Result<()> {
        let frame = scene.size.or((!scene.is_one_picture()).then_some(USUAL_SIZE));
        let is_stale = scene.files != self.files || self.vectors_for.is_some_and(|drawn_for| drawn_for != frame);
        let loaded = is_stale.then(|| scene.files.load(&self.gpu, frame)).transpose()?;
        let inputs = loaded.as_ref().map_or(&self.inputs, |(inputs, _)| inputs);
        let mut made = vec![];
        for (index, spec) in scene.panes.iter().enumerate() {
            let same_but_values =
                |old: &PaneSpec| (old.label(), old.scenery, old.camera) == (spec.label(), spec.scenery, spec.camera);
            let keep = loaded.is_none()
                && self.slots.get(index).is_some_and(|slot| slot.spec.as_ref().is_some_and(same_but_values));
            made.push(if keep {
                None
            } else {
                Some(self.slot(spec.create(&self.gpu.device, &self.gpu.queue, inputs, &self.defaults)?)?)
            });
        }

        if let Some(loaded) = loaded {
            ((self.inputs, self.movie), self.files) = (loaded, scene.files.clone());
            self.vectors_for = scene.files.has_vector().then_some(frame);
        }
        let mut old = std::mem::take(&mut self.slots).into_iter();
        for (spec, made) in scene.panes.iter().zip(made) {
            let kept = old.next();
            self.slots.extend(made.or(kept).map(|slot| Slot { spec: Some(spec.clone()), ..slot }));
        }
        Ok(self.slots.iter_mut().zip(&scene.panes).try_for_each(|(slot, spec)| spec.tune(&mut *slot.pane))?)
    }

    /// Adds a pane that the caller makes from the inputs.
    pub fn add(
        &mut self,
        create: impl FnOnce(&Gpu, &Inputs, &dyn BuiltIn) -> minamo_core::Result<Box<dyn Pane>>,
    ) -> Result<()> {
        let slot = self.slot(create(&self.gpu, &self.inputs, &self.defaults)?)?;
        self.slots.push(slot);
        Ok(())
    }

    fn slot(&self, pane: Box<dyn Pane>) -> Result<Slot> {
        let present = Present::new(&self.gpu.device, &self.output.target())?;
        Ok(Slot {
            pane,
            spec: None,
            canvas: None,
            time: None,
            present,
            label: None,
            timer: None,
            cost: Cost::default(),
        })
    }

    /// The device that it draws with.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The size that the scene asks for; else that of a picture that fills the frame; else 1280 x 720.
    pub fn natural_size(&self, scene: &Scene) -> [u32; 2] {
        let picture = self.inputs.image.as_ref().filter(|_| scene.is_one_picture());
        scene.size.or(picture.map(|view| [view.texture().width(), view.texture().height()])).unwrap_or(USUAL_SIZE)
    }

    pub(crate) fn movie(&self) -> Option<&Movie> {
        self.movie.as_ref()
    }

    pub(crate) fn cells(&self, scene: &Scene, size: [u32; 2]) -> Vec<Cell> {
        scene.layout.cells(self.slots.len(), size)
    }

    pub(crate) fn cost(&self, pane: usize) -> Cost {
        self.slots.get(pane).map_or_else(Cost::default, |slot| slot.cost)
    }

    /// Whether the panes that show stay the same until the next pointer event.
    pub fn is_calm(&self, scene: &Scene) -> bool {
        self.movie.is_none()
            && scene.panes.iter().all(|pane| pane.keys.is_empty())
            && self.cells(scene, [4096; 2]).iter().all(|cell| self.slots[cell.pane].pane.is_calm())
    }

    /// How long the past takes to fade from every pane.
    pub fn memory(&self) -> Duration {
        self.slots.iter().map(|slot| slot.pane.memory()).max().unwrap_or_default()
    }

    /// Makes the next frame work everything out again from the scene, as a render would.
    pub fn rewind(&mut self) {
        self.slots.iter_mut().for_each(Slot::rewind);
    }

    /// As [`rewind`](Self::rewind), for the panes that have already passed `time`.
    pub fn rewind_past(&mut self, time: Duration) {
        self.slots.iter_mut().filter(|slot| slot.time > Some(time)).for_each(Slot::rewind);
    }

    /// Draws the frame at `time`, which may lie before or after the last one, and returns its texture.
    pub fn render(
        &mut self,
        scene: &Scene,
        track: &Track,
        size: [u32; 2],
        time: Duration,
    ) -> Result<wgpu::TextureView> {
        let frame = match self.frame.take() {
            Some(frame) if frame.size() == size => frame,
            _ => Canvas::new(&self.gpu.device, &self.output.target(), size)?,
        };
        let view = self.frame.insert(frame).color.clone();
        if let (Some(movie), Some(picture)) = (&mut self.movie, &self.inputs.image)
            && let Some(image) = movie.next_at(time.saturating_sub(self.lead_in).as_secs_f64())?
        {
            image.upload_into(&self.gpu.queue, picture)?;
        }

        let cells = self.cells(scene, size);
        for cell in &cells {
            self.draw_pane(cell, track, time)?;
            if cells.len() > 1 {
                self.fit_label(cell, size)?;
            }
        }
        let gpu = self.gpu.clone();
        gpu.submit(|encoder| self.compose(encoder, &view, &cells))?;
        Ok(view)
    }

    fn draw_pane(&mut self, cell: &Cell, track: &Track, time: Duration) -> Result<()> {
        let (slot, size) = (&mut self.slots[cell.pane], [cell.rect.width, cell.rect.height]);
        // A new shape means a new grid, so the waves have to be worked out again on it.
        if slot.time > Some(time) || slot.canvas.as_ref().is_some_and(|canvas| canvas.size() != size) {
            slot.rewind();
        }
        if self.times_panes && slot.timer.is_none() {
            slot.timer = GpuTimer::new(&self.gpu)?;
        }
        let canvas = match slot.canvas.take() {
            Some(canvas) if canvas.size() == size => canvas,
            _ => Canvas::new(&self.gpu.device, &slot.pane.target(), size)?,
        };
        let canvas = &*slot.canvas.insert(canvas);
        let earliest = time.saturating_sub(self.replay.max(slot.pane.memory()));
        loop {
            interrupt::check()?;
            ensure!(!self.cancelled.load(Ordering::Relaxed), "cancelled");
            let before = slot.time.unwrap_or_default();
            let keyed = slot.spec.as_ref().filter(|spec| !spec.keys.is_empty());
            let has_ticks = keyed.is_some() && !slot.pane.memory().is_zero();
            let tick_after = |time: Duration| {
                Duration::from_nanos_u128((time.as_nanos() / KEY_TICK.as_nanos() + 1) * KEY_TICK.as_nanos())
            };
            let next = if has_ticks {
                tick_after(before.max(earliest).min(time.saturating_sub(Duration::from_nanos(1))))
            } else {
                (before + STRIDE).max(earliest)
            };
            let moment = next.min(time);
            if let Some(spec) = keyed {
                let seconds = if has_ticks { next } else { moment }.as_secs_f64();
                spec.at(self.loop_period.map_or(seconds, |period| seconds % period.as_secs_f64()))?
                    .tune(&mut *slot.pane)?;
            }
            let pointers = &track.between(slot.time.replace(moment), moment);
            let (queue, loop_period, inspect) = (&self.gpu.queue, self.loop_period, self.inspect);
            self.gpu.submit(|encoder| {
                let mut frame = Frame { queue, encoder, canvas, time: moment, pointers, loop_period, inspect };
                if moment < time {
                    return slot.pane.skip(&mut frame);
                }
                slot.timer.iter_mut().for_each(|timer| timer.start(frame.encoder));
                let start = Instant::now();
                let drawn = slot.pane.draw(&mut frame);
                slot.cost.cpu = smooth(slot.cost.cpu, start.elapsed().as_secs_f64() * 1e6);
                slot.timer.iter_mut().for_each(|timer| timer.stop(frame.encoder));
                drawn
            })?;
            if moment == time {
                break;
            }
        }
        if let Some(latest) = slot.timer.as_mut().map(GpuTimer::take).transpose()?.flatten() {
            slot.cost.gpu = Some(smooth(slot.cost.gpu.unwrap_or(latest), latest));
        }
        Ok(())
    }

    fn fit_label(&mut self, cell: &Cell, frame: [u32; 2]) -> Result<()> {
        let slot = &mut self.slots[cell.pane];
        let wanted = (
            slot.spec.as_ref().map(PaneSpec::label).unwrap_or_default(),
            (frame[0].min(frame[1] * 16 / 9) / 84).clamp(11, 96),
        );
        if slot.label.as_ref().is_none_or(|(_, _, made)| *made != wanted) {
            let picture = self.labels.get_or_insert_with(|| Labels::new(&self.gpu)).draw(
                &self.gpu,
                &wanted.0,
                wanted.1 as f32,
            )?;
            slot.label = Some((Present::new(&self.gpu.device, &self.output.target())?, picture, wanted));
        }
        Ok(())
    }

    fn compose(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &wgpu::TextureView, cells: &[Cell]) -> Result<()> {
        let (alone, queue) = (cells.len() == 1, &self.gpu.queue);
        let mut pass = gpu::pass(
            encoder,
            gpu::attachment(frame, Some(if alone { wgpu::Color::TRANSPARENT } else { wgpu::Color::BLACK })),
        );
        let place = |pass: &mut wgpu::RenderPass<'_>, Viewport { x, y, width, height }| {
            pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        };
        for Cell { pane, rect, shown } in cells.iter().copied() {
            let Slot { pane, canvas: Some(canvas), present, label, .. } = &mut self.slots[pane] else { continue };
            let is_hdr = pane.is_hdr() || self.movie.as_ref().is_some_and(Movie::is_hdr);
            let tone_map = is_hdr && self.output != Output::Linear && self.inspect == Inspect::Off;
            let finish = Finish { tone_map, straight_alpha: alone && self.output == Output::Straight };
            pass.set_scissor_rect(shown.x, shown.y, shown.width, shown.height);
            place(&mut pass, rect);
            present.draw(queue, &mut pass, &Picture::new(&canvas.color).premultiplied(), finish)?;

            let Some((present, picture, (_, margin))) = label.as_mut().filter(|_| !alone) else { continue };
            let ([width, height], margin) = (picture.size(), *margin * 2 / 3);
            if width + margin <= shown.width && height + margin <= shown.height {
                place(&mut pass, Viewport::new(shown.x + margin, shown.y + margin, width, height));
                present.draw(queue, &mut pass, picture, Finish::default())?;
            }
        }
        Ok(())
    }

    /// Asks for the heights of the first pane as last drawn.
    pub fn heights(&self, size: [u32; 2]) -> Result<Option<HeightMap>> {
        self.gpu.submit(|encoder| self.slots[0].pane.heights(encoder, size))
    }
}

impl Slot {
    fn rewind(&mut self) {
        self.pane.rewind();
        self.time = None;
    }
}

fn smooth(before: f64, latest: f64) -> f64 {
    // The first frames compile pipelines, and that would linger in the mean.
    if before > latest * 4.0 || before == 0.0 { latest } else { before + (latest - before) * 0.1 }
}
