//! The window's contents: panes to touch, a panel to tune them, and a clock to scrub.
//!
//! What it shows is always a function of its [`Scene`] and the time, so a saved scene renders the same frames.

mod clock;
mod files;
mod framing;
mod history;
mod keys;
mod opening;
mod panel;
mod sliders;
mod stage;
mod transport;
mod unsaved;
pub(crate) mod window;

use std::time::Duration;

use anyhow::Result;
use clock::Clock;
use files::Files;
use unsaved::Leave;

use crate::player::Player;
use crate::player::UiRenderer;
use crate::scene::SceneOptions;
use crate::scene::{Scene, Track};

/// In points.
const PANEL_WIDTH: f32 = 320.0;
const BAR_HEIGHT: f32 = 56.0;

/// The built-in touches play for this long, or until the user's first.
const DEMONSTRATION: Duration = Duration::from_secs(12);

/// The state of the window.
pub struct Studio {
    scene: Scene,
    /// The scene as it was last opened or saved.
    saved: Scene,
    player: Player,
    clock: Clock,
    stage: stage::Stage,
    steering: minamo_stage::Steering,
    files: Files,
    history: history::History,
    /// The pane that the panel edits.
    selected: usize,
    shows_controls: bool,
    /// Whether the track is still the built-in one.
    demonstrating: bool,
    /// Whether the panes' past was worked out with settings that have changed since.
    outdated: bool,
    /// The last thing that happened, and whether it was an error.
    notice: Option<(String, bool)>,
    /// What the user is being asked about, as it would lose unsaved work.
    leaving: Option<Leave>,
    quit: bool,
}

impl Studio {
    /// `player` has loaded `scene`. `options` are laid again over a preset or scene that changes on disk.
    pub fn new(mut player: Player, mut scene: Scene, options: SceneOptions) -> Self {
        (player.replay, player.times_panes) = (Duration::ZERO, true);
        let (demonstrating, start) = (scene.track.is_none(), options.time.unwrap_or_default());
        scene.track.get_or_insert_with(|| Track::built_in().until(start + DEMONSTRATION));
        let mut studio = Self {
            history: Default::default(),
            files: Files::new(&scene, options),
            // An example's own pane has no parameters to edit.
            shows_controls: !scene.panes.is_empty(),
            clock: Clock::new(start),
            stage: Default::default(),
            steering: Default::default(),
            selected: 0,
            outdated: false,
            notice: None,
            leaving: None,
            quit: false,
            saved: scene.clone(),
            demonstrating,
            scene,
            player,
        };
        studio.note_step();
        studio
    }

    /// What it shows.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The error on screen, if there is one.
    pub fn error(&self) -> Option<&str> {
        self.notice.as_ref().filter(|(_, is_error)| *is_error).map(|(text, _)| text.as_str())
    }

    /// The window that has room for a frame of `size` pixels.
    fn window_size(&self, size: [u32; 2], scale: f32) -> [u32; 2] {
        let extra = if self.shows_controls { [PANEL_WIDTH, BAR_HEIGHT] } else { [0.0; 2] };
        [0, 1].map(|axis| size[axis] + (extra[axis] * scale).round() as u32)
    }

    fn show(&mut self, ui: &mut egui::Ui, renderer: &mut UiRenderer) {
        for file in ui.input_mut(|input| std::mem::take(&mut input.raw.dropped_files)) {
            self.open(file.path());
        }
        self.follow_file_dialog(ui);
        self.ask_before_leaving(ui);
        self.follow_keys(ui);
        self.follow_export(ui);
        if self.shows_controls {
            egui::Panel::right("panel").exact_size(PANEL_WIDTH).resizable(false).show(ui, |ui| self.panel(ui));
            egui::Panel::bottom("transport").exact_size(BAR_HEIGHT).resizable(false).show(ui, |ui| self.transport(ui));
        }
        // While a slider is held, the waves go on as they are. They are worked out again when it is let go.
        if self.outdated && !ui.input(|input| input.pointer.any_down()) {
            // An SVG is drawn again for a new size of frame.
            if let Some(Err(error)) = (!self.scene.panes.is_empty()).then(|| self.player.load(&self.scene)) {
                self.tell(Err(error));
            }
            self.player.rewind();
            self.note_step();
            self.outdated = false;
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            if let Err(error) = self.stage(ui, renderer) {
                self.clock.playing = false;
                self.tell(Err(error));
            }
            self.show_notice(ui);
        });
    }

    /// Changes the scene, unless the result cannot be shown.
    fn edit(&mut self, change: impl FnOnce(&mut Scene) -> Result<()>) -> Result<()> {
        let mut scene = self.scene.clone();
        change(&mut scene)?;
        self.player.load(&scene)?;
        self.demonstrating |= scene.track.is_none();
        scene.track.get_or_insert_with(|| Track::built_in().until(DEMONSTRATION));
        self.selected = self.selected.min(scene.panes.len().saturating_sub(1));
        (self.scene, self.outdated) = (scene, true);
        Ok(())
    }

    /// As `edit`, with any error shown.
    fn apply(&mut self, change: impl FnOnce(&mut Scene)) {
        let edited = self.edit(|scene| {
            change(scene);
            Ok(())
        });
        self.notice = edited.err().map(|error| (format!("{error:#}"), true));
    }

    fn tell(&mut self, outcome: Result<String>) {
        self.notice = Some(outcome.map_or_else(|error| (format!("{error:#}"), true), |text| (text, false)));
    }

    fn show_notice(&mut self, ui: &mut egui::Ui) {
        let Some((text, is_error)) = &self.notice else { return };
        let (stage, fill) = (
            ui.max_rect(),
            if *is_error { egui::Color32::from_rgb(140, 28, 28) } else { egui::Color32::from_rgb(24, 72, 60) },
        );
        let area = egui::Area::new(egui::Id::unique("notice"))
            .pivot(egui::Align2::LEFT_BOTTOM)
            .fixed_pos(stage.left_bottom() + egui::vec2(12.0, -12.0));
        let dismissed = area.show(ui.ctx(), |ui| {
            ui.set_max_width(stage.width() - 48.0);
            ui.add(egui::Button::new(egui::RichText::new(text).color(egui::Color32::WHITE)).fill(fill).wrap())
                .on_hover_text("Click to dismiss")
                .clicked()
        });
        if dismissed.inner {
            self.notice = None;
        }
    }
}
