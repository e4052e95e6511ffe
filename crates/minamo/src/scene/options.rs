//! The options that `show`, `render` and the examples lay over their targets.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Args;
use minamo_core::{Inspect, Params};
use minamo_flow::HeightMap;
use minamo_renderer::Green;
use minamo_scenery::{MAX_CRATES, Orbit};
use minamo_stage::panes::SurfParams;
use minamo_stage::{Action, DropSpec, Effect, PaneSpec, Pointer, SpringSpec};

use super::{Role, Scene, Track, idle_setting};

/// One touch or drag. Without this name, clap would take the `Vec` for several values.
type Gesture = Vec<Pointer>;

// What the command line lays over its targets. A doc comment here would replace the commands' own help.
#[derive(Args, Default, Clone)]
#[allow(missing_docs)]
pub struct SceneOptions {
    /// The picture, animation or video. With one flat effect it fills the frame
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// A panorama, a cross, a strip, or a folder of six faces
    #[arg(long, value_name = "PATH")]
    sky: Option<PathBuf>,
    /// Water's normal map
    #[arg(long, value_name = "FILE")]
    normal_map: Option<PathBuf>,
    /// Which way the normal map's green points: detect, up or down [default: detect]
    #[arg(long, value_name = "WAY", value_parser = super::parse_green)]
    normal_green: Option<Green>,
    /// What click-wave's waves bounce off: white, or in a cut-out whatever is opaque. A video pushes the water
    #[arg(long, value_name = "FILE")]
    obstacles: Option<PathBuf>,
    /// Where click-wave's water is: white, or in a cut-out whatever is opaque. It may be a video
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,
    /// The land of flow or coast, as heights: metres in floats, or else from 0 to terrain_height
    #[arg(long, value_name = "FILE")]
    terrain: Option<PathBuf>,
    /// The water that flow starts from: its depth in R, and its speed along x and z in G and B
    #[arg(long, value_name = "FILE.exr")]
    state: Option<PathBuf>,
    /// A spring at U and V from 0 to 1 across that land, in m³/s; a drain if negative. Repeatable
    #[arg(long, value_name = "U,V,RATE", allow_hyphen_values = true, value_parser = SpringSpec::parse)]
    spring: Vec<SpringSpec>,
    /// A crate that lands in 3D water at T seconds, in metres from the middle [default size and height: 0.6 and 4]. Repeatable
    #[arg(long, value_name = "X,Z,SIZE,HEIGHT@T", allow_hyphen_values = true, value_parser = DropSpec::parse)]
    drop: Vec<DropSpec>,
    /// The size of the frame [default: the picture's, or 1280x720]
    #[arg(long, value_name = "WxH", value_parser = super::parse_size)]
    pub size: Option<[u32; 2]>,
    /// Override a parameter; EFFECT.NAME=VALUE for one effect only, and NAME=VALUE@T:VALUE@T for keys. Repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// A touch, in the pane's UV (or across flow's land, where it pours) and seconds. Repeatable. With none, built-in taps play if nothing else would move
    #[arg(long, value_name = "U,V@T", allow_hyphen_values = true, value_parser = super::parse_touch)]
    touch: Vec<Gesture>,
    /// A drag through two or more points. Repeatable
    #[arg(long, value_name = "U,V@T:U,V@T", allow_hyphen_values = true, value_parser = super::parse_drag)]
    drag: Vec<Gesture>,
    /// A touch or a drag that digs flow's land. Repeatable
    #[arg(long, value_name = "U,V@T[:U,V@T]", allow_hyphen_values = true, value_parser = |text: &str| parse_tool(text, Action::Dig))]
    dig: Vec<Gesture>,
    /// One that builds it up. Repeatable
    #[arg(long, value_name = "U,V@T[:U,V@T]", allow_hyphen_values = true, value_parser = |text: &str| parse_tool(text, Action::Build))]
    build: Vec<Gesture>,
    /// No input at all, not even the built-in taps
    #[arg(long, conflicts_with_all = ["touch", "drag", "dig", "build"])]
    no_touches: bool,
    /// Seconds: the moment of a still [default: 1.5], or of the first frame [default: 0]
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = super::parse_time)]
    pub time: Option<Duration>,
    /// For click-wave: flat, quad or cube. For water: lagoon, basin, pool, lake, ocean, river, beach, rocks, or none for water alone.
    /// For flow: river, stream, waterfall, dam-break or flood. For coast: beach or rocks
    #[arg(long, value_name = "NAME")]
    scenery: Option<String>,
    /// Where a 3D scene's camera starts, in degrees and metres. It takes keys
    #[arg(long, value_name = "YAW,PITCH,DISTANCE", allow_hyphen_values = true, value_parser = parse_camera)]
    camera: Option<String>,
    /// Where a 3D scene's sun stands, in degrees clockwise from -z and up [default: where the sky shows it]
    #[arg(long, value_name = "ANGLE,HEIGHT", allow_hyphen_values = true)]
    sun: Option<String>,
    /// Multiplies the sun's light [default: 1]
    #[arg(long, value_name = "FACTOR", allow_hyphen_values = true)]
    sun_strength: Option<String>,
    /// Brightens a 3D scene [default: 0]
    #[arg(long, value_name = "STOPS", allow_hyphen_values = true)]
    exposure: Option<String>,
    /// Fog in a 3D scene; 0.02 hides what is 100 m away [default: 0]
    #[arg(long, value_name = "DENSITY", allow_hyphen_values = true)]
    fog: Option<String>,
    /// A 3D scene's field of view, from top to bottom [default: 45.6]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true)]
    fov: Option<String>,
    /// Leave out a 3D scene's buoys, ducks and other props, and the open sea's rocks
    #[arg(long)]
    no_props: bool,
    /// Draw a debug view: height, normal or offset
    #[arg(long, value_name = "NAME", value_parser = parse_view)]
    pub view: Option<Inspect>,
}

fn parse_camera(text: &str) -> Result<String> {
    if !text.contains('@') {
        Orbit::parse(text)?;
    }
    Ok(text.into())
}

fn parse_tool(text: &str, tool: Action) -> Result<Gesture> {
    let mut gesture = if text.contains(':') { super::parse_drag(text) } else { super::parse_touch(text) }?;
    let is_on_the_land = gesture.iter().all(|event| (event.at - 0.5).abs().max_element() <= 0.5);
    ensure!(is_on_the_land, "U and V run from 0 to 1 across the land, which `{text}` leaves");
    gesture[0].action = tool;
    Ok(gesture)
}

fn parse_view(text: &str) -> Result<Inspect> {
    super::file::choose("view", text, Inspect::NAMED)
}

impl SceneOptions {
    /// The names and values of the light's parameters that are given.
    fn light(&self) -> Result<Vec<(&str, String)>> {
        let plain = [
            ("sun_strength", &self.sun_strength),
            ("exposure", &self.exposure),
            ("fog", &self.fog),
            ("fov", &self.fov),
        ];
        let mut given: Vec<_> = plain.into_iter().filter_map(|(name, value)| Some((name, value.clone()?))).collect();
        given.extend(self.no_props.then(|| ("props", "false".into())));
        if let Some(sun) = &self.sun {
            let mut parts = [vec![], vec![]];
            for key in sun.split(':') {
                let (place, time) = key.split_at(key.find('@').unwrap_or(key.len()));
                let Some((angle, height)) = place.split_once(',') else {
                    bail!("a sun is ANGLE,HEIGHT in degrees, not `{sun}`")
                };
                parts.iter_mut().zip([angle, height]).for_each(|(part, value)| part.push(format!("{value}{time}")));
            }
            given.extend([
                ("sun_from_sky", "false".into()),
                ("sun_angle", parts[0].join(":")),
                ("sun_height", parts[1].join(":")),
            ]);
        }
        Ok(given)
    }

    /// What to say of those that a terrain, or the lack of one, leaves with nothing to do.
    pub(crate) fn idle_for_terrain(&self, scene: &Scene, terrain: Option<&HeightMap>) -> Vec<String> {
        let is_set =
            |name: &&str| self.set.iter().any(|set| set.split(['.', '=']).any(|word| word.replace('-', "_") == *name));
        let (names, reason): (&[&str], _) = match terrain {
            _ if scene.panes.iter().any(|pane| !pane.effect().has_land()) => return vec![],
            None => (&["size", "terrain_height", "height_scale"], "it is for a --terrain"),
            Some(terrain) if terrain.is_in_metres() => {
                (&["terrain_height"], "this terrain is in metres, and `height_scale` scales it")
            }
            Some(_) => (&[], ""),
        };
        let scenery =
            self.scenery.as_ref().and(terrain).map(|_| "--scenery does nothing here; --terrain takes its place".into());
        let is_dry = |pane: &PaneSpec| {
            let params = pane.settings.to_params::<SurfParams>();
            pane.keys_of("sea_level").is_none() && params.is_ok_and(|params| params.sea_level <= 0.0)
        };
        let no_sea = (terrain.is_some_and(|terrain| !terrain.is_in_metres()) && scene.panes.iter().any(is_dry))
            .then(|| "there is no sea, as this terrain's heights start at 0; raise `sea_level`".into());
        names
            .iter()
            .copied()
            .filter(is_set)
            .map(|name| format!("`{name}` does nothing here; {reason}"))
            .chain(scenery)
            .chain(no_sea)
            .collect()
    }

    /// Lays the options over what the targets gave.
    pub fn apply(&self, mut scene: Scene) -> Result<Scene> {
        let light = self.light()?;
        let for_panes = !self.set.is_empty()
            || !light.is_empty()
            || self.camera.is_some()
            || self.view.is_some()
            || self.obstacles.is_some()
            || self.mask.is_some();
        ensure!(
            !(for_panes && scene.panes.is_empty()),
            "this example sets up its effect in code; use `minamo show` for --set, --camera, the light, --view, --obstacles and --mask"
        );
        let has = |wanted: fn(Effect) -> bool| scene.panes.iter().any(|pane| wanted(pane.effect()));
        ensure!(has(|effect| effect == Effect::Flow) || self.state.is_none(), "--state is only for the target flow");
        ensure!(
            has(Effect::has_land) || self.terrain.is_none() && self.spring.is_empty(),
            "--terrain and --spring are only for the targets flow and coast"
        );
        let has_tools = !(self.dig.is_empty() && self.build.is_empty());
        ensure!(
            !has_tools || scene.panes.is_empty() || has(|effect| effect == Effect::Flow),
            "--dig and --build are only for the target flow"
        );
        ensure!(has(Effect::is_water) || self.drop.is_empty(), "--drop is only for water, pond, flow and coast");
        ensure!(self.drop.len() <= MAX_CRATES, "a pane takes at most {MAX_CRATES} drops");
        for pane in scene.panes.iter_mut().filter(|pane| pane.effect().is_water() && !self.drop.is_empty()) {
            pane.drops.clone_from(&self.drop);
        }
        for pane in scene.panes.iter_mut().filter(|pane| pane.effect().has_land() && !self.spring.is_empty()) {
            pane.springs.clone_from(&self.spring);
        }
        let paths = [&self.image, &self.sky, &self.normal_map, &self.obstacles, &self.mask, &self.terrain, &self.state];
        for (role, path) in Role::ALL.into_iter().zip(paths) {
            scene.files[role] = path.clone().or(scene.files[role].take());
        }
        scene.files.green = self.normal_green.unwrap_or(scene.files.green);
        scene.size = self.size.or(scene.size);
        self.set.iter().try_for_each(|assignment| scene.set(assignment))?;
        for warning in self.set.iter().filter_map(|assignment| idle_setting::warning(&scene.panes, assignment)) {
            eprintln!("minamo: {warning}");
        }
        let gestures = [&self.touch[..], &self.drag, &self.dig, &self.build].concat();
        if self.no_touches || !gestures.is_empty() {
            scene.track = Some(Track::from_gestures(gestures));
        }
        for pane in &mut scene.panes {
            for (name, value) in light
                .iter()
                .map(|(name, value)| (*name, value))
                .chain(self.camera.iter().map(|camera| ("camera", camera)))
            {
                pane.remove_keys(name);
                match name {
                    _ if value.contains('@') => pane.set_keys(name, value)?,
                    "camera" => pane.camera = Some(Orbit::parse(value)?),
                    _ => pane.light.set(name, value)?,
                }
            }
        }
        if let Some(name) = &self.scenery {
            let with_a_choice = scene.panes.iter_mut().filter(|pane| !pane.effect().sceneries().is_empty());
            let outcomes = with_a_choice.map(|pane| pane.set_scenery(name)).reduce(Result::or);
            outcomes.map_or_else(
                || bail!("--scenery is only for click-wave, water, flow and coast"),
                |outcome| Ok(outcome?),
            )?;
        }
        Ok(scene)
    }
}
