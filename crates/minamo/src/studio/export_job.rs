//! An export on a thread and a device of its own, so that the window stays live.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};

use crate::export::Export;
use crate::gpu::Gpu;
use crate::player::Player;
use crate::scene::Scene;

pub struct ExportJob {
    pub path: PathBuf,
    thread: JoinHandle<Result<()>>,
    thousandths: Arc<AtomicU64>,
    cancelled: Arc<AtomicBool>,
}

impl ExportJob {
    pub fn start(path: PathBuf, export: Export, scene: Scene) -> Result<Self> {
        let export = Export { out: Some(path.clone()), ..export };
        let output = export.output()?;
        let thousandths = Arc::<AtomicU64>::default();
        let cancelled = Arc::default();
        let progress = thousandths.clone();
        let stop = Arc::clone(&cancelled);
        let thread = std::thread::spawn(move || {
            let mut player = Player::new(&Gpu::headless()?, output);
            player.cancelled = stop;
            player.load(&scene)?;
            export.run(&mut player, &scene, &|done, total| progress.store(done * 1000 / total, Ordering::Relaxed))
        });
        Ok(Self { path, thread, thousandths, cancelled })
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.thousandths.load(Ordering::Relaxed) as f32 / 1000.0
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for its end, and says how it went.
    pub fn finish(self) -> Result<String> {
        let is_cancelled = self.is_cancelled();
        let name = self.path.display();
        match self.thread.join().map_err(|_| anyhow!("the export crashed"))? {
            Err(_) if is_cancelled => Ok(format!("Cancelled the export of {name}.")),
            outcome => outcome.map(|()| format!("Exported {name}.")),
        }
    }
}
