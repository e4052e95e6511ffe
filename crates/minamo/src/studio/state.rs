//! What the studio knows, and the one way to change its scene.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use minamo_stage::PaneSpec;

use super::clock::Clock;
use super::export_job::ExportJob;
use super::files::Files;
use super::history::History;
use super::pointer::Fingers;
use crate::player::Player;
use crate::scene::{Layout, Scene, SceneOptions, Track};

/// The built-in touches play for this long, or until the user's first.
const DEMONSTRATION: Duration = Duration::from_secs(12);

/// What would lose the scene.
pub enum Leave {
    Quit,
    /// Opening this other one.
    Open(PathBuf),
}

/// The state of the window.
pub struct Studio {
    pub(super) scene: Scene,
    /// The scene as it was last opened or saved.
    pub(super) saved: Scene,
    /// Whether the scene began here, and not in a file.
    pub(super) is_new: bool,
    pub(super) player: Player,
    pub(super) clock: Clock,
    /// The last second that the timeline shows.
    pub(super) timeline_end: f64,
    /// The frame, as egui knows it.
    pub(super) texture: Option<(egui::TextureId, wgpu::TextureView)>,
    pub(super) fingers: Fingers,
    pub(super) steering: minamo_stage::Steering,
    pub(super) files: Files,
    pub(super) export: Option<ExportJob>,
    pub(super) history: History,
    /// The pane that the panel edits.
    pub(super) selected: usize,
    pub(super) shows_controls: bool,
    /// Whether the track is still the built-in one.
    pub(super) demonstrating: bool,
    /// Whether the panes' past was worked out with settings that have changed since.
    pub(super) outdated: bool,
    /// The last thing that happened, and whether it was an error.
    pub(super) notice: Option<(String, bool)>,
    /// What the user is being asked about, as it would lose unsaved work.
    pub(super) leaving: Option<Leave>,
    /// Whether to close, once no export is under way.
    pub(super) quitting: bool,
}

impl Studio {
    /// `player` has loaded `scene`. `options` are laid again over a preset or scene that changes on disk.
    pub fn new(mut player: Player, mut scene: Scene, options: SceneOptions) -> Self {
        player.replay = Duration::ZERO;
        player.times_panes = true;
        let demonstrating = scene.track.is_none();
        let start = options.time.unwrap_or_default();
        if demonstrating {
            scene.track = Some(player.track(&scene).until(start + DEMONSTRATION));
        }
        let mut studio = Self {
            history: History::new(&scene),
            files: Files::new(&scene, options),
            is_new: scene.source_of(None).is_none(),
            // An example's own pane has no parameters to edit.
            shows_controls: !scene.panes.is_empty(),
            clock: Clock::new(start),
            timeline_end: 0.0,
            texture: None,
            fingers: Default::default(),
            steering: Default::default(),
            export: None,
            selected: 0,
            outdated: false,
            notice: None,
            leaving: None,
            quitting: false,
            saved: scene.clone(),
            demonstrating,
            scene,
            player,
        };
        studio.select_shown_pane();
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

    /// The moment that it shows.
    pub fn time(&self) -> Duration {
        self.clock.now
    }

    /// Whether the window should close now.
    pub fn has_quit(&self) -> bool {
        self.quitting && self.export.is_none()
    }

    /// The size of the scene's frame. An example's own pane has none unless it is given one, and fills the window.
    pub(super) fn frame_size(&self) -> Option<[u32; 2]> {
        if self.scene.panes.is_empty() { self.scene.size } else { Some(self.player.natural_size(&self.scene)) }
    }

    pub(super) fn select(&mut self, pane: usize) {
        self.selected = pane;
        if let Layout::Single(shown) = &mut self.scene.layout {
            *shown = pane;
        }
    }

    pub(super) fn select_shown_pane(&mut self) {
        if let Layout::Single(pane) | Layout::Wipe { left: pane, .. } = self.scene.layout {
            self.selected = pane % self.scene.panes.len().max(1);
        }
    }

    /// Goes back to time 0, and forgets what the pointer did.
    pub(super) fn restart(&mut self) {
        self.clock = Clock::new(Duration::ZERO);
        self.scene.track = Some(Track::default());
        self.demonstrating = false;
        self.player.rewind();
    }

    /// Takes back the last change to the panes, their files or the frame.
    pub fn undo(&mut self) {
        let step = self.history.undo(&self.scene);
        self.apply(|scene| *scene = step);
    }

    /// Makes the last change that was taken back again.
    pub fn redo(&mut self) {
        let step = self.history.redo(&self.scene);
        self.apply(|scene| *scene = step);
    }

    /// Changes the scene, unless the result cannot be shown.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Scene) -> Result<()>) -> Result<()> {
        let mut scene = self.scene.clone();
        change(&mut scene)?;
        self.player.load(&scene)?;
        if scene.track.is_none() {
            self.demonstrating = true;
            scene.track = Some(self.player.track(&scene).until(DEMONSTRATION));
        }
        if scene.track != self.scene.track {
            self.player.rewind();
        }
        self.selected = self.selected.min(scene.panes.len().saturating_sub(1));
        self.scene = scene;
        self.outdated = true;
        Ok(())
    }

    /// As `edit`, with any error shown.
    pub(super) fn apply(&mut self, change: impl FnOnce(&mut Scene)) {
        let edited = self.edit(|scene| {
            change(scene);
            Ok(())
        });
        self.notice = edited.err().map(|error| (format!("{error:#}"), true));
    }

    /// Puts an edited copy in the selected pane's place, if it differs.
    pub(super) fn replace_selected(&mut self, pane: PaneSpec) {
        let selected = self.selected;
        if pane != self.scene.panes[selected] {
            self.apply(|scene| scene.panes[selected] = pane);
        }
    }

    pub(super) fn tell(&mut self, outcome: Result<String>) {
        self.notice = Some(outcome.map_or_else(|error| (format!("{error:#}"), true), |text| (text, false)));
    }
}
