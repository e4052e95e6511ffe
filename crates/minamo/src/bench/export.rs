//! Wall time for each frame of a clip, beside drawing, reading back and encoding in turn, and the encoder alone.

use std::sync::OnceLock;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Bench, microseconds};
use crate::export::{Export, FrameRate, Pace};
use crate::media::ffmpeg;
use crate::player::Player;
use crate::scene::Scene;

pub fn run(bench: &mut Bench) -> Result<()> {
    let has_ffmpeg = ffmpeg::command("ffmpeg").arg("-version").output().is_ok();
    if !has_ffmpeg {
        eprintln!("Video is left out of the case `export`: ffmpeg was not found.");
    }
    let folder = tempfile::tempdir()?;
    for (size, frames) in bench.either(vec![([1920, 1080], 120), ([3840, 2160], 24)], vec![([320, 180], 8)]) {
        let scene = Scene { size: Some(size), ..Scene::from_targets(&["click-wave:rain".into()])? };
        for (name, last) in [("%d.png", "7.png"), ("clip.gif", "clip.gif"), ("clip.mp4", "clip.mp4")]
            .into_iter()
            .take(2 + usize::from(has_ffmpeg))
        {
            let export = Export {
                out: Some(folder.path().join(name)),
                duration: Some(FrameRate::DEFAULT.time_of(frames)),
                ..Default::default()
            };
            let mut player = Player::new(&bench.gpu, export.output()?);
            player.load(&scene)?;
            player.render(&scene, &Default::default(), size, FrameRate::DEFAULT.time_of(1))?;
            let mut measure = |pace: Pace| {
                let (start, drawn) = (Instant::now(), OnceLock::new());
                Export { pace, ..export.clone() }.run(&mut player, &scene, &|done, _| {
                    (done == 0).then(|| drawn.get_or_init(Instant::now));
                })?;
                let time = microseconds(drawn.into_inner().unwrap_or(start)) / frames as f64;
                anyhow::Ok((time, std::fs::read(folder.path().join(last))?))
            };
            let (baseline, expected) = measure(Pace::InTurn)?;
            let ((alone, _), (ours, written)) = (measure(Pace::DrawnFirst)?, measure(Pace::Overlapped)?);
            ensure!(written == expected, "the two sides wrote different files");
            let facts = json!({ "encoder_alone_us": alone.round() });
            bench.report(&format!("{name} at {}p, a frame", size[1]), ours, Some(baseline), facts)?;
        }
    }
    Ok(())
}
