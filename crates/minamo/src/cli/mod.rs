//! The command line.

mod options;
mod params;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use minamo_stage::{BuiltIn, Effect, Inputs, Pane};
use options::{RenderOptions, WindowOptions};
pub use params::markdown_table;

use crate::export::Export;
use crate::gpu::Gpu;
use crate::player::{Output, Player};
use crate::scene::{Scene, SceneOptions};
use crate::studio::{Studio, window};
use crate::{bench, interrupt};

const EXAMPLES: &str = "\
A TARGET is click-wave, grab-ripple, touch-ripple, water, pond, flow or coast, optionally with :PRESET (a name or a file);
or all; or a scene file.

Examples:
  minamo                                          the four effects side by side
  minamo show pond                                click the water
  minamo show water:classic water                 compare two presets
  minamo render click-wave:rain --image photo.jpg --duration 5 --loop --out rain.mp4
  minamo render touch-ripple --touch 0.5,0.5@0 --time 0.6 --set amplitude=0.03 --out ring.png
  minamo render water:ocean --duration 2 --out 'frames/%04d.png' --height-out 'heights/%04d.exr'
  minamo render flow --terrain hills.png --spring 0.3,0.2,5 --time 60 --out river.png
  minamo params water                             its parameters and presets";

/// Water and ripple effects: show, compare, tune and export them.
#[derive(Parser)]
#[command(name = "minamo", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Open a window. Several targets stand side by side.
    #[command(after_help = EXAMPLES)]
    Show {
        /// What to show [default: all]
        #[arg(value_name = "TARGET")]
        targets: Vec<String>,
        #[command(flatten)]
        scene: SceneOptions,
        #[command(flatten)]
        window: WindowOptions,
    },
    /// Write the same pixels to a picture, an animation or a video, with no window.
    #[command(after_help = EXAMPLES, group = clap::ArgGroup::new("output").args(["out", "height_out", "normal_out", "state_out", "terrain_out"]).required(true).multiple(true))]
    Render {
        /// What to render
        #[arg(value_name = "TARGET", required = true)]
        targets: Vec<String>,
        #[command(flatten)]
        scene: SceneOptions,
        #[command(flatten)]
        render: RenderOptions,
    },
    /// List an effect's parameters and presets.
    Params {
        /// click-wave, grab-ripple, touch-ripple, water, pond, flow or coast
        effect: String,
        /// Print the parameters as a JSON list
        #[arg(long)]
        json: bool,
    },
    /// Time each effect beside the usual way of doing it.
    Bench(bench::Options),
}

/// Runs the `minamo` command.
pub fn main() -> ExitCode {
    report(match Arguments::parse().command {
        None => show(&[], &SceneOptions::default(), &WindowOptions::default(), None),
        Some(Command::Show { targets, scene, window }) => show(&targets, &scene, &window, None),
        Some(Command::Render { targets, scene, render: options }) => render(&targets, &scene, &options, None),
        Some(Command::Params { effect, json }) => {
            Effect::find(&effect).map_err(Into::into).and_then(|effect| params::print(effect, json))
        }
        Some(Command::Bench(options)) => bench::run(&options),
    })
}

/// Opens a window, or with --out writes a file.
#[derive(Parser)]
struct ExampleArguments {
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    window: WindowOptions,
    #[command(flatten)]
    render: RenderOptions,
}

/// Makes an example's own pane.
pub(crate) type OwnPane = Box<dyn FnOnce(&Gpu, &Inputs, &dyn BuiltIn) -> minamo_core::Result<Box<dyn Pane>>>;

/// Shows ready-made panes in a window, or with `--out` writes them to a file. It takes the command's options.
pub fn run_targets(targets: &[&str]) -> ExitCode {
    run(&targets.iter().map(|target| target.to_string()).collect::<Vec<_>>(), None)
}

pub(crate) fn run(targets: &[String], own: Option<OwnPane>) -> ExitCode {
    let ExampleArguments { scene, window, render: options } = ExampleArguments::parse();
    report(if options.writes() { render(targets, &scene, &options, own) } else { show(targets, &scene, &window, own) })
}

fn report(outcome: Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // A reader such as `head` may leave before the output ends.
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("minamo: {error:#}");
    ExitCode::FAILURE
}

fn scene_for(targets: &[String], options: &SceneOptions, is_own: bool) -> Result<Scene> {
    options.apply(if is_own { Scene::default() } else { Scene::from_targets(targets)? })
}

fn player_for(
    gpu: &Gpu,
    output: Output,
    scene: &Scene,
    options: &SceneOptions,
    own: Option<OwnPane>,
) -> Result<Player> {
    let mut player = Player::new(gpu, output);
    player.inspect = options.view.unwrap_or_default();
    player.load(scene)?;
    options.idle_for_terrain(scene, player.terrain()).iter().for_each(|warning| eprintln!("minamo: {warning}"));
    own.map_or(Ok(()), |own| player.add(own))?;
    Ok(player)
}

fn show(targets: &[String], options: &SceneOptions, window: &WindowOptions, own: Option<OwnPane>) -> Result<()> {
    let scene = scene_for(targets, options, own.is_some())?;
    interrupt::catch()?;
    window::run(scene.size, !window.no_vsync, |gpu| {
        let player = player_for(gpu, Output::Screen, &scene, options, own)?;
        Ok(Studio::new(player, scene, options.clone()))
    })
}

fn render(targets: &[String], options: &SceneOptions, render: &RenderOptions, own: Option<OwnPane>) -> Result<()> {
    let (scene, export): (Scene, Export) = (scene_for(targets, options, own.is_some())?, render.export(options.time));
    let output = export.output()?;
    let mut player = player_for(&Gpu::headless()?, output, &scene, options, own)?;
    interrupt::catch()?;

    // indicatif draws only on a terminal.
    let style = indicatif::ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left")?;
    let bar = indicatif::ProgressBar::no_length().with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
    export.run(&mut player, &scene, &|done, total| {
        bar.set_length(total);
        bar.set_position(done);
    })
}
