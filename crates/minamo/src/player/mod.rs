//! Runs a scene's panes on one clock and puts them together in a frame.

mod cross_fade;
mod defaults;
mod heights;
mod labels;
mod slot;
mod timer;
mod ui_renderer;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;
use minamo_core::{Inspect, Target, Viewport};
use minamo_renderer::gpu::{Canvas, Finish, Present};
use minamo_renderer::{Picture, gpu};
use minamo_scenery::Orbit;
use minamo_stage::{BuiltIn, Effect, Inputs, Pane, PaneSpec};
use wgpu::TextureFormat;

use self::cross_fade::CrossFade;
pub(crate) use self::defaults::Defaults;
pub use self::heights::Heights;
use self::labels::Labels;
pub use self::slot::Cost;
pub(crate) use self::slot::LONGEST_REPLAY;
use self::slot::{Playback, Slot};
pub(crate) use self::timer::GpuTimer;
pub(crate) use self::ui_renderer::UiRenderer;
use crate::gpu::Gpu;
use crate::media::{FrameRate, Movie};
use crate::scene::{Cell, Footage, InputFiles, Scene, Track, USUAL_SIZE};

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

/// Turns a scene and a time into a frame.
pub struct Player {
    /// A debug view to draw in place of the effects.
    pub inspect: Inspect,
    /// Makes everything repeat after this long.
    pub loop_period: Option<Duration>,
    /// How long a loop runs unseen, so that its end is already in its start. A video starts after it.
    pub lead_in: Duration,
    /// The time of a clip's first frame, after that.
    pub start: Duration,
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
    footage: Footage,
    slots: Vec<Slot>,
    /// By pane, for those whose loops need one.
    cross_fades: HashMap<usize, CrossFade>,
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
            start: Duration::ZERO,
            replay: Duration::from_secs(600),
            times_panes: false,
            cancelled: Arc::default(),
            gpu: gpu.clone(),
            output,
            defaults: Defaults::new(&gpu.device, &gpu.queue),
            files: InputFiles::default(),
            vectors_for: None,
            inputs: Inputs::default(),
            footage: Footage::default(),
            slots: vec![],
            cross_fades: HashMap::new(),
            labels: None,
            frame: None,
        }
    }

    /// Makes the panes and inputs match `scene`, and keeps those that already do. An error changes nothing.
    pub fn load(&mut self, scene: &Scene) -> Result<()> {
        let frame = scene.size.or((!scene.is_one_picture()).then_some(USUAL_SIZE));
        let is_stale = scene.files != self.files || self.vectors_for.is_some_and(|drawn_for| drawn_for != frame);
        let loaded = is_stale.then(|| scene.files.load(&self.gpu, frame)).transpose()?;
        let (inputs, footage) =
            loaded.as_ref().map_or((&self.inputs, &self.footage), |(inputs, footage)| (inputs, footage));
        let mut made = vec![];
        for (index, spec) in scene.panes.iter().enumerate() {
            let old = self.slots.get(index).and_then(|slot| slot.spec.as_ref());
            if loaded.is_none() && old.is_some_and(|old| spec.can_tune(old)) {
                made.push(None);
                continue;
            }
            made.push(Some(self.slot_for(spec, inputs, footage)?));
        }

        if let Some(loaded) = loaded {
            ((self.inputs, self.footage), self.files) = (loaded, scene.files.clone());
            self.vectors_for = scene.files.has_vector().then_some(frame);
        }
        self.cross_fades.clear();
        let mut old = std::mem::take(&mut self.slots).into_iter();
        for (spec, made) in scene.panes.iter().zip(made) {
            let kept = old.next();
            self.slots.extend(made.or(kept).map(|slot| {
                let is_outdated = slot.is_outdated || slot.spec.as_ref().is_none_or(|old| !spec.has_flow_of(old));
                Slot { spec: Some(spec.clone()), is_outdated, ..slot }
            }));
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

    fn slot_for(&self, spec: &PaneSpec, inputs: &Inputs, footage: &Footage) -> Result<Slot> {
        let mut slot = self.slot(spec.create(&self.gpu.device, &self.gpu.queue, inputs, &self.defaults)?)?;
        for (own, movie) in slot.stencils.iter_mut().zip(&footage.stencils) {
            *own = movie.as_ref().filter(|_| spec.effect() == Effect::ClickWave).map(Movie::reopen).transpose()?;
        }
        Ok(Slot { spec: Some(spec.clone()), ..slot })
    }

    fn slot(&self, pane: Box<dyn Pane>) -> Result<Slot> {
        Ok(Slot::new(pane, Present::new(&self.gpu.device, &self.output.target())?))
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

    pub(crate) fn terrain(&self) -> Option<&minamo_flow::HeightMap> {
        self.inputs.terrain.as_ref()
    }

    pub(crate) fn movie(&self) -> Option<&Movie> {
        self.footage.picture.as_ref()
    }

    /// The scene's own pointer events, or else the built-in taps where they are needed.
    pub fn track(&self, scene: &Scene) -> Track {
        scene.track.clone().unwrap_or_else(|| scene.usual_track(self.footage.stencils[0].is_some()))
    }

    /// The rate and the length of the input that moves, if any does.
    pub(crate) fn movie_timing(&self) -> Option<(FrameRate, Duration)> {
        self.footage.leading().map(|movie| (movie.rate, Duration::from_secs_f64(movie.seconds)))
    }

    /// Where a 3D pane's camera stood when it was last drawn.
    pub(crate) fn camera(&mut self, pane: usize) -> Option<Orbit> {
        self.slots.get_mut(pane)?.pane.scenery().map(|scenery| scenery.orbit)
    }

    pub(crate) fn cells(&self, scene: &Scene, size: [u32; 2]) -> Vec<Cell> {
        scene.layout.cells(self.slots.len(), size)
    }

    pub(crate) fn cost(&self, pane: usize) -> Cost {
        self.slots.get(pane).map_or_else(Cost::default, |slot| slot.cost)
    }

    /// Whether the panes that show stay the same until the next pointer event.
    pub fn is_calm(&self, scene: &Scene) -> bool {
        self.footage.leading().is_none()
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
        self.cross_fades.clear();
    }

    /// As [`rewind`](Self::rewind), but a flow or surf goes on if only its look has changed, as replaying it may take long.
    pub(crate) fn refresh(&mut self) {
        self.slots.iter_mut().filter(|slot| slot.is_outdated || !slot.pane.never_repeats()).for_each(Slot::rewind);
        self.cross_fades.clear();
    }

    /// What a pane's events hold for a point of its picture.
    pub(crate) fn locate(&self, pane: usize, uv: glam::Vec2) -> glam::Vec2 {
        let shown = self.slots.get(pane).and_then(|slot| Some((slot, slot.canvas.as_ref()?.aspect())));
        shown.map_or(uv, |(slot, aspect)| slot.pane.locate(uv, aspect))
    }

    /// Takes the panes that have already passed `time` back to before it.
    pub fn rewind_past(&mut self, time: Duration) {
        self.slots.iter_mut().filter(|slot| slot.time > Some(time)).for_each(|slot| slot.go_back(time));
    }

    /// Draws the frame at `time`, which may lie before or after the last one, and returns its texture.
    pub fn render(
        &mut self,
        scene: &Scene,
        track: &Track,
        size: [u32; 2],
        time: Duration,
    ) -> Result<wgpu::TextureView> {
        let view = Canvas::fit(&mut self.frame, &self.gpu.device, &self.output.target(), size)?.color.clone();
        if let (Some(movie), Some(picture)) = (&mut self.footage.picture, &self.inputs.image)
            && let Some(image) = movie.next_at(time.saturating_sub(self.lead_in).as_secs_f64())?
        {
            image.upload_into(&self.gpu.queue, picture)?;
        }

        let cells = self.cells(scene, size);
        for cell in &cells {
            self.fit_cross_fade(cell.pane)?;
            let Self { ref gpu, inspect, loop_period, lead_in, replay, ref cancelled, .. } = *self;
            let slot = &mut self.slots[cell.pane];
            if self.times_panes && slot.timer.is_none() {
                slot.timer = GpuTimer::new(gpu)?;
            }
            let playback = Playback { gpu, track, inspect, loop_period, fits_loop: true, lead_in, replay, cancelled };
            let pane_size = [cell.rect.width, cell.rect.height];
            match self.cross_fades.get_mut(&cell.pane).zip(loop_period) {
                Some((cross_fade, period)) => cross_fade.draw(slot, &playback, self.start, period, pane_size, time)?,
                None => slot.draw(&playback, pane_size, time)?,
            }
            if cells.len() > 1 {
                self.fit_label(cell, size)?;
            }
        }
        let gpu = self.gpu.clone();
        gpu.submit(|encoder| self.compose(encoder, &view, &cells))?;
        Ok(view)
    }

    fn fit_cross_fade(&mut self, pane: usize) -> Result<()> {
        let Slot { spec, pane: shown, .. } = &self.slots[pane];
        let is_hurried = |spec: &PaneSpec| {
            self.loop_period.is_some_and(|period| !spec.keeps_pace(period, self.inputs.image.is_some()))
        };
        let runs_on = self.loop_period.is_some() && shown.never_repeats();
        match spec.as_ref().filter(|spec| runs_on || is_hurried(spec)) {
            None => _ = self.cross_fades.remove(&pane),
            Some(_) if self.cross_fades.contains_key(&pane) => {}
            Some(spec) => {
                let twin = self.slot_for(spec, &self.inputs, &self.footage)?;
                self.cross_fades.insert(pane, CrossFade::new(&self.gpu.device, twin, !is_hurried(spec))?);
            }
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
            let is_hdr = pane.is_hdr() || self.footage.picture.as_ref().is_some_and(Movie::is_hdr);
            let tone_map = is_hdr && self.output != Output::Linear && self.inspect == Inspect::Off;
            // A GPU may misread an eight-bit picture by a third of a step, and dither would make that a whole one.
            let is_deep = self.inputs.image.iter().any(|view| view.texture().format() == TextureFormat::Rgba16Float);
            let dither = (is_hdr || is_deep) && self.output != Output::Linear && self.inspect == Inspect::Off;
            let finish = Finish { tone_map, straight_alpha: alone && self.output == Output::Straight, dither };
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

    /// The heights of the first pane as last drawn. Those that are not on a grid are sampled at `size`.
    pub fn heights(&self, size: [u32; 2]) -> Result<Heights> {
        let mut heights = Heights::of(&self.gpu, &*self.slots[0].pane, size)?;
        if let Some(cross_fade) = self.cross_fades.get(&0).filter(|cross_fade| cross_fade.share > 0.0) {
            heights.mix(&Heights::of(&self.gpu, &*cross_fade.twin.pane, size)?, cross_fade.share as f32);
        }
        Ok(heights)
    }
}
