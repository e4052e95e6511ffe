//! One frame of the studio, from input to pixels. It needs no window.

use std::collections::VecDeque;

use egui::{Align2, Color32, Event, FullOutput, RawInput, RichText, Ui};

use super::exporting::show_progress;
use super::sizes::{BAR_HEIGHT, LEAST_WINDOW, PANEL_WIDTH};
use super::state::Studio;
use crate::gpu::Gpu;
use crate::player::UiRenderer;

/// Lays out a [`Studio`] and draws it.
pub struct Screen {
    pub(super) context: egui::Context,
    renderer: UiRenderer,
    /// Input that is held over for a later frame.
    waiting: VecDeque<Event>,
}

impl Screen {
    /// For a target of this format.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        Self { context, renderer: UiRenderer::new(gpu, format), waiting: VecDeque::new() }
    }

    /// Gives the studio its input, and returns what to draw.
    pub fn run(&mut self, studio: &mut Studio, mut input: RawInput) -> FullOutput {
        self.waiting.extend(input.events);
        input.events = self.waiting.drain(..events_for_one_frame(&self.waiting)).collect();
        self.context.run_ui(input, |ui| {
            studio.show(ui, &mut self.renderer);
            if !self.waiting.is_empty() {
                ui.ctx().request_repaint();
            }
        })
    }

    pub(super) fn draw(&mut self, gpu: &Gpu, output: &mut FullOutput, view: &wgpu::TextureView) {
        self.renderer.draw(gpu, &self.context, output, view);
    }
}

/// egui sees only where the pointer is at the end of a frame, so it would miss a quick drag, or a click that the pointer
/// moves on from. So a frame ends at a press, or before a release.
fn events_for_one_frame(events: &VecDeque<Event>) -> usize {
    let end = |(index, event): (usize, &Event)| match event {
        Event::PointerButton { pressed: true, .. } => Some(index + 1),
        Event::PointerButton { .. } => Some(index.max(1)),
        _ => None,
    };
    events.iter().enumerate().find_map(end).unwrap_or(events.len())
}

impl Studio {
    fn show(&mut self, ui: &mut Ui, renderer: &mut UiRenderer) {
        for file in ui.input_mut(|input| std::mem::take(&mut input.raw.dropped_files)) {
            self.open(file.path());
        }
        self.follow_file_dialog(ui);
        self.follow_export(ui);
        self.ask_before_leaving(ui);
        self.show_wait_for_export(ui);
        self.follow_keys(ui);
        // A tiling desktop ignores a window's least size.
        if self.shows_controls && (ui.max_rect().size() - LEAST_WINDOW).min_elem() > -1.0 {
            let bar = egui::Panel::bottom("transport").exact_size(BAR_HEIGHT + self.lanes_height(ui));
            bar.resizable(false).show(ui, |ui| self.transport(ui));
            egui::Panel::right("panel").exact_size(PANEL_WIDTH).resizable(false).show(ui, |ui| self.panel(ui));
        }
        // While a slider is held, the waves go on as they are. They are worked out again when it is let go.
        if self.outdated && !ui.input(|input| input.pointer.any_down()) {
            self.player.refresh();
            self.history.note(&self.scene);
            self.outdated = false;
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            if let Err(error) = self.stage(ui, renderer) {
                self.clock.playing = false;
                self.tell(Err(error));
            }
            self.show_messages(ui);
        });
    }

    /// The notice and an export's progress, in a corner of the panes.
    fn show_messages(&mut self, ui: &Ui) {
        let job = self.export.as_ref().filter(|_| !self.quitting);
        if job.is_none() && self.notice.is_none() {
            return;
        }
        let room = ui.max_rect().shrink(8.0);
        let area =
            egui::Area::new(egui::Id::unique("messages")).pivot(Align2::LEFT_BOTTOM).fixed_pos(room.left_bottom());
        area.show(ui.ctx(), |ui| {
            ui.set_max_width(room.width().max(0.0));
            if let Some((text, is_error)) = &self.notice {
                let fill = if *is_error { Color32::from_rgb(140, 28, 28) } else { Color32::from_rgb(24, 72, 60) };
                let notice = egui::Button::new(RichText::new(text).color(Color32::WHITE)).fill(fill).wrap();
                if ui.add(notice).on_hover_text("Click to dismiss").clicked() {
                    self.notice = None;
                }
            }
            if let Some(job) = job {
                egui::Frame::popup(ui.style()).show(ui, |ui| {
                    ui.set_width(ui.available_width().min(240.0));
                    show_progress(ui, job);
                    if ui.button("Cancel").clicked() {
                        job.cancel();
                    }
                });
            }
        });
    }
}
