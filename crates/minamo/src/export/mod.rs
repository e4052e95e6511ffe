//! Renders a scene to files. Drawing, reading back and encoding overlap, with a few frames in memory at a time.

mod animation;
mod changes;
mod heights;
mod names;
mod pump;
mod still;
mod video;
mod webp;

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use heights::MapWriter;
use names::{Format, Names, Staged};
pub(crate) use pump::Pace;

use crate::interrupt;
pub use crate::media::FrameRate;
use crate::media::{Movie, Staging};
use crate::player::{LONGEST_REPLAY, Output, Player};
use crate::scene::{Scene, Track, parse_size};

/// The most frames in a clip: over nine hours at 30 a second.
pub const MAX_FRAMES: u64 = 1_000_000;

/// The moment of a still that names none.
const USUAL_TIME: Duration = Duration::from_millis(1500);

/// The length of a clip that names none.
const USUAL_DURATION: Duration = Duration::from_secs(4);

/// What to render, and where to.
#[derive(Debug, Clone, Default)]
pub struct Export {
    /// The frames' file, or a pattern such as `dir/%04d.png`.
    pub out: Option<PathBuf>,
    /// The same for heights, as EXR.
    pub height_out: Option<PathBuf>,
    /// The same for normal maps, as PNG.
    pub normal_out: Option<PathBuf>,
    /// The same for a flow's water, as EXR.
    pub state_out: Option<PathBuf>,
    /// The same for its land.
    pub terrain_out: Option<PathBuf>,
    /// The time of a still, or of a clip's first frame.
    pub time: Option<Duration>,
    /// The clip's length.
    pub duration: Option<Duration>,
    /// Its frame rate.
    pub fps: Option<FrameRate>,
    /// Only these frames of it.
    pub frames: Option<Range<u64>>,
    /// Whether its last frame leads seamlessly to its first.
    pub looping: bool,
    pub(crate) pace: Pace,
}

/// The frames that an export is made of.
struct Clip {
    size: [u32; 2],
    rate: FrameRate,
    frames: Range<u64>,
    /// The time of frame 0 in the clip.
    start: Duration,
    /// A loop runs a few times first, so that its end is already in its start.
    lead_in: Duration,
    track: Track,
}

impl Clip {
    fn time_of(&self, frame: u64) -> Duration {
        self.lead_in + self.start + self.rate.time_of(frame)
    }
}

/// The last step for a frame, which runs in order.
type Write<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;

/// Takes frames to a file.
trait Encoder: Sync {
    /// Sees each frame first, in order, and may change it by what came before.
    fn sift(&self, _frame: u64, _pixels: &mut [u8]) -> Result<()> {
        Ok(())
    }

    /// Does what it can for a frame alone, while others are at the same, and returns what must be done in order.
    fn encode(&self, frame: u64, pixels: Vec<u8>) -> Result<Write<'_>>;

    fn finish(self: Box<Self>) -> Result<()>;
}

fn encoder(format: Format, files: Staged, clip: &Clip, movie: Option<&Movie>) -> Result<Box<dyn Encoder>> {
    let path = files.of(clip.frames.start);
    Ok(match format {
        Format::Png | Format::Jpeg | Format::Exr => Box::new(still::Stills { files, format, size: clip.size }),
        Format::Gif => Box::new(animation::Gif::create(path, clip)?),
        Format::WebP => Box::new(webp::WebP::create(path, clip)?),
        Format::Apng => Box::new(animation::Apng::create(path, clip)?),
        Format::Mp4 | Format::WebM | Format::Mov => Box::new(video::Video::start(path, format, clip, movie)?),
    })
}

impl Export {
    /// Refuses what is wrong with the request alone, and says which pixels its player must make.
    pub fn output(&self) -> Result<Output> {
        self.out.as_ref().map_or(Ok(Output::Screen), |out| Ok(Format::of(out)?.output()))
    }

    /// Renders `scene`, which `player` has loaded. `progress` is told the frames done and the frames in all.
    pub fn run(&self, player: &mut Player, scene: &Scene, progress: &(dyn Fn(u64, u64) + Sync)) -> Result<()> {
        let [out, height_out, normal_out, state_out, terrain_out] =
            [&self.out, &self.height_out, &self.normal_out, &self.state_out, &self.terrain_out]
                .map(|path| path.as_deref().map(Names::new).transpose());
        let (out, maps) = (out?, [height_out?, normal_out?, state_out?, terrain_out?]);
        let moves = out.iter().chain(maps.iter().flatten()).any(Names::moves);
        let clip = self.clip(player, scene, moves, out.as_ref().map(|names| names.format))?;
        let mut staging = Staging::new(&scene.files_read());
        let out = out.map(|names| names.claim(&clip.frames, &mut staging).map(|files| (names, files))).transpose()?;
        let maps = MapWriter::new(scene, &clip, maps, &mut staging)?;

        let total = clip.frames.end - clip.frames.start;
        let Some((names, files)) = out else {
            for frame in clip.frames.clone() {
                player.render(scene, &clip.track, clip.size, clip.time_of(frame))?;
                maps.write(player, frame, clip.size)?;
                progress(frame + 1 - clip.frames.start, total);
            }
            return staging.commit();
        };
        let written = || format!("cannot write {}", names.pattern().display());
        let encoder = encoder(names.format, files, &clip, player.movie()).with_context(written)?;
        let mut frames = pump::draw(player, scene, &clip, &maps, if self.pace == Pace::InTurn { 0 } else { 2 });
        let outcome = match self.pace {
            Pace::Overlapped => pump::encode(&mut frames, &*encoder, |done| progress(done, total)),
            Pace::InTurn => pump::encode_in_turn(&mut frames, &*encoder),
            Pace::DrawnFirst => {
                let drawn: Vec<_> = frames.by_ref().collect::<Result<_>>()?;
                progress(0, total);
                pump::encode(drawn.into_iter().map(Ok), &*encoder, |done| progress(done, total))
            }
        };
        drop(frames);
        // Ctrl-C reaches ffmpeg too, and its death is then not the cause.
        interrupt::check()?;
        outcome?.and_then(|()| encoder.finish()).with_context(written)?;
        interrupt::check()?;
        staging.commit()
    }

    fn clip(&self, player: &mut Player, scene: &Scene, moves: bool, format: Option<Format>) -> Result<Clip> {
        let movie = player.movie_timing();
        let playable = |rate: &FrameRate| rate.get() <= format.map_or(f64::MAX, Format::fastest_rate);
        let rate = self.fps.or(movie.map(|(rate, _)| rate).filter(playable)).unwrap_or(FrameRate::DEFAULT);
        ensure!(
            playable(&rate),
            "a GIF plays at most 50 frames a second, and a WebP 90; lower --fps, or write a video"
        );

        let duration =
            self.duration.or((moves || self.looping).then(|| movie.map_or(USUAL_DURATION, |(_, length)| length)));
        let count = duration.map_or(1, |duration| ((duration.as_secs_f64() * rate.get()).round() as u64).max(1));
        ensure!(count <= MAX_FRAMES, "{count} frames are past the limit of {MAX_FRAMES}");
        let frames = self.frames.clone().unwrap_or(0..count);
        ensure!(
            frames.end <= count,
            "the clip's last frame is {}, so --frames cannot go on to {}",
            count - 1,
            frames.end - 1
        );

        let still = scene.time.unwrap_or(USUAL_TIME);
        let start = self.time.unwrap_or(if duration.is_some() { Duration::ZERO } else { still });
        let (mut track, mut lead_in) = (player.track(scene), Duration::ZERO);
        player.loop_period = self.looping.then(|| rate.time_of(count));
        if let Some(period) = player.loop_period {
            let pace = scene.panes.iter().find_map(|pane| pane.keys.iter().find(|keys| pane.is_pace(keys.name)));
            ensure!(
                pace.is_none(),
                "`{}` cannot be keyed in a loop, where it is fitted to whole cycles",
                pace.map_or("", |keys| keys.name)
            );
            ensure!(
                player.memory() <= LONGEST_REPLAY / 2,
                "these ripples last too long for a seamless loop; raise `loss`"
            );
            track = track.looped(period);
            lead_in = period * player.memory().div_duration_f64(period).ceil().max(1.0) as u32;
        }
        player.lead_in = lead_in;
        player.start = start;
        let [width, height] = player.natural_size(scene);
        let size = parse_size(&format!("{width}x{height}")).context("the frame would be too large; give a --size")?;
        Ok(Clip { size, rate, frames, start, lead_in, track })
    }
}
