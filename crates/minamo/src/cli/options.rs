//! The options that `show`, `render` and the examples share.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Args;
use minamo_core::{Field, Inspect, Kind, Value, find_name};
use minamo_renderer::Green;
use minamo_stage::{Orbit, Pointer};

use crate::export::{Export, FrameRate};
use crate::scene::{self, Role, Scene, Track};

/// One touch or drag. Without this name, clap would take the `Vec` for several values.
type Gesture = Vec<Pointer>;

// What the command line lays over its targets. A doc comment here would replace the commands' own help.
#[derive(Args, Default, Clone)]
#[allow(missing_docs)]
pub struct SceneOptions {
    /// The picture, video or animated GIF. With one flat effect it fills the frame
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// A panorama, a cross, a strip, or a folder of six faces
    #[arg(long, value_name = "PATH")]
    sky: Option<PathBuf>,
    /// Water's normal map
    #[arg(long, value_name = "FILE")]
    normal_map: Option<PathBuf>,
    /// Which way the normal map's green points: detect, up or down [default: detect]
    #[arg(long, value_name = "WAY", value_parser = scene::parse_green)]
    normal_green: Option<Green>,
    /// What click-wave's waves bounce off: white, or in a cut-out whatever is opaque
    #[arg(long, value_name = "FILE")]
    obstacles: Option<PathBuf>,
    /// Where click-wave's water is: white, or in a cut-out whatever is opaque
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,
    /// The size of the frame [default: the picture's, or 1280x720]
    #[arg(long, value_name = "WxH", value_parser = scene::parse_size)]
    pub size: Option<[u32; 2]>,
    /// Override a parameter; EFFECT.NAME=VALUE for one effect only. Repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// A touch, in the pane's UV and seconds. Repeatable. With no touch or drag, a built-in script plays
    #[arg(long, value_name = "U,V@T", allow_hyphen_values = true, value_parser = scene::parse_touch)]
    touch: Vec<Gesture>,
    /// A drag through two or more points. Repeatable
    #[arg(long, value_name = "U,V@T:U,V@T", allow_hyphen_values = true, value_parser = scene::parse_drag)]
    drag: Vec<Gesture>,
    /// No input at all, not even the built-in script
    #[arg(long, conflicts_with_all = ["touch", "drag"])]
    no_touches: bool,
    /// Seconds: the moment of a still [default: 1.5], or of the first frame [default: 0]
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = scene::parse_time)]
    pub time: Option<Duration>,
    /// For click-wave: flat, quad or cube. For water: lagoon, basin, pool, lake, ocean or river
    #[arg(long, value_name = "NAME")]
    scenery: Option<String>,
    /// Where a 3D scene's camera starts, in degrees and metres
    #[arg(long, value_name = "YAW,PITCH,DISTANCE", allow_hyphen_values = true, value_parser = Orbit::parse)]
    camera: Option<Orbit>,
    /// Draw a debug view: height, normal or offset
    #[arg(long, value_name = "NAME", value_parser = parse_view)]
    pub view: Option<Inspect>,
}

fn parse_view(text: &str) -> Result<Inspect> {
    let Kind::Choice { names, .. } = Inspect::KIND else { bail!("no views") };
    Ok(Inspect::from_value(Value::Choice(find_name("view", text, names.iter().copied())?)).unwrap_or_default())
}

impl SceneOptions {
    /// Lays the options over what the targets gave.
    pub fn apply(&self, mut scene: Scene) -> Result<Scene> {
        let for_panes = !self.set.is_empty()
            || self.camera.is_some()
            || self.view.is_some()
            || self.obstacles.is_some()
            || self.mask.is_some();
        ensure!(
            !(for_panes && scene.panes.is_empty()),
            "this example sets up its effect in code; use `minamo show` for --set, --camera, --view, --obstacles and --mask"
        );
        for (role, path) in
            Role::ALL.into_iter().zip([&self.image, &self.sky, &self.normal_map, &self.obstacles, &self.mask])
        {
            scene.files[role] = path.clone().or(scene.files[role].take());
        }
        scene.files.green = self.normal_green.unwrap_or(scene.files.green);
        scene.size = self.size.or(scene.size);
        self.set.iter().try_for_each(|assignment| scene.set(assignment))?;
        if self.no_touches || !(self.touch.is_empty() && self.drag.is_empty()) {
            scene.track = Some(Track::from_gestures(self.touch.iter().chain(&self.drag).cloned()));
        }
        scene.panes.iter_mut().for_each(|pane| pane.camera = self.camera.or(pane.camera));
        if let Some(name) = &self.scenery {
            let with_a_choice = scene.panes.iter_mut().filter(|pane| !pane.effect().sceneries().is_empty());
            let outcomes = with_a_choice.map(|pane| pane.set_scenery(name)).reduce(Result::or);
            outcomes.map_or_else(|| bail!("--scenery is only for click-wave and water"), |outcome| Ok(outcome?))?;
        }
        Ok(scene)
    }
}

#[derive(Args, Default)]
pub struct WindowOptions {
    /// Draw as fast as the GPU can
    #[arg(long)]
    pub no_vsync: bool,
}

#[derive(Args)]
pub struct RenderOptions {
    /// .png, .jpg, .exr, .gif, .apng, .mp4, .webm or .mov; 'dir/%04d.png' writes a sequence
    #[arg(long, short, value_name = "FILE", allow_hyphen_values = true)]
    out: Option<PathBuf>,
    /// The heights, as f32 in R; a numbered name writes a sequence
    #[arg(long, value_name = "FILE.exr")]
    height_out: Option<PathBuf>,
    /// The normal map of those heights, with green up; a numbered name writes a sequence
    #[arg(long, value_name = "FILE.png")]
    normal_out: Option<PathBuf>,
    /// Seconds of animation [default: a video's own, or 4]
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = parse_duration)]
    duration: Option<Duration>,
    /// Frames a second [default: a video's own, or 30]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = FrameRate::parse)]
    fps: Option<FrameRate>,
    /// Only these frames of the clip, counted from 0, both included
    #[arg(long, value_name = "FIRST-LAST", value_parser = parse_frames)]
    frames: Option<Range<u64>>,
    /// Make the last frame lead seamlessly to the first
    #[arg(long = "loop")]
    looping: bool,
}

fn parse_duration(text: &str) -> Result<Duration> {
    let duration = scene::parse_time(text)?;
    ensure!(!duration.is_zero(), "a duration must be above 0");
    Ok(duration)
}

fn parse_frames(text: &str) -> Result<Range<u64>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse::<u32>(), last.trim().parse::<u32>()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first.into()..u64::from(last) + 1),
        _ => bail!("frames are FIRST-LAST, such as 0-99, not `{text}`"),
    }
}

impl RenderOptions {
    pub fn writes(&self) -> bool {
        self.out.is_some() || self.height_out.is_some() || self.normal_out.is_some()
    }

    pub fn export(&self, time: Option<Duration>) -> Export {
        let (out, height_out, normal_out) = (self.out.clone(), self.height_out.clone(), self.normal_out.clone());
        let (duration, fps, frames, looping) = (self.duration, self.fps, self.frames.clone(), self.looping);
        Export { out, height_out, normal_out, time, duration, fps, frames, looping, ..Default::default() }
    }
}
