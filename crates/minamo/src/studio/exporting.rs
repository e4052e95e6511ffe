//! Starting an export, and showing how far it is.

use std::time::Duration;

use anyhow::{Result, ensure};
use egui::{ProgressBar, Ui};

use super::export_job::ExportJob;
use super::state::Studio;
use crate::export::{Export, FrameRate};
use crate::scene::{Scene, parse_size};

impl Studio {
    pub(super) fn export_clip(&mut self) {
        self.notice = None;
        match self.start_export() {
            Ok(job) => self.export = Some(job),
            Err(error) => self.tell(Err(error)),
        }
    }

    fn start_export(&mut self) -> Result<ExportJob> {
        ensure!(self.export.is_none(), "an export is already under way");
        let path = self.files.confirm(&self.files.clip_name.clone(), None)?;
        let [size, rate] = [&self.files.clip_size, &self.files.clip_rate]
            .map(|text| Some(text.trim()).filter(|text| !text.is_empty()));
        let export = Export {
            duration: Some(Duration::from_secs_f64(self.files.clip_seconds)),
            looping: self.files.clip_loops,
            fps: rate.map(FrameRate::parse).transpose()?,
            ..Default::default()
        };
        let scene = Scene { size: size.map(parse_size).transpose()?.or(self.scene.size), ..self.snapshot() };
        ExportJob::start(path, export, scene)
    }

    pub(super) fn follow_export(&mut self, ui: &Ui) {
        if let Some(job) = self.export.take_if(|job| job.is_finished()) {
            let outcome = job.finish();
            // The window stays open to show a failure.
            self.quitting &= outcome.is_ok();
            self.tell(outcome);
        } else if self.export.is_some() {
            ui.ctx().request_repaint_after(Duration::from_millis(200));
        }
    }

    /// Waits for an export after an error has closed the window, so that it is not cut short.
    pub(super) fn wait_for_export(&mut self) {
        if let Some(job) = self.export.take() {
            eprintln!("Waiting for the export of {}; Ctrl-C cancels it.", job.path.display());
            eprintln!("{}", job.finish().unwrap_or_else(|error| format!("minamo: {error:#}")));
        }
    }
}

pub fn show_progress(ui: &mut Ui, job: &ExportJob) {
    let doing = if job.is_cancelled() { "Cancelling" } else { "Exporting" };
    ui.add(egui::Label::new(format!("{doing} {}", job.path.display())).truncate());
    ui.add(ProgressBar::new(job.progress()).show_percentage());
}
