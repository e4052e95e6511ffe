//! The effects by name, and which pane shows each.

use minamo_click_wave::ClickWaveParams;
use minamo_core::{Params, Result, Schema, Settings, find_name};
use minamo_grab_ripple::GrabRippleParams;
use minamo_renderer::Geometry;
use minamo_renderer::gpu::Canvas;
use minamo_scenery::{LightParams, Orbit, Place, Scenery};
use minamo_touch_ripple::TouchRippleParams;
use minamo_water::WaterParams;

use crate::keys::CAMERA;
use crate::panes::{
    BendPane, CoastPane, FlowPane, MeshWavePane, PlatePane, PondPane, PondParams, RiverParams, SceneBendPane,
    SurfParams, TouchPane, WaterPane, WavePane,
};
use crate::{BuiltIn, DropSpec, Inputs, Pane, SpringSpec};

/// In radians a second.
pub(crate) const CUBE_SPIN: f64 = 0.35;

/// The parameters of flow and coast that their land, its look and their solver are made from.
const OF_THE_LAND: [&str; 6] = ["size", "terrain_height", "height_scale", "resolution", "sea_level", "solver"];

/// Those of a sea that its surf does not feel.
const OF_THE_LOOK: [&str; 6] = ["shallow_color", "deep_color", "clarity", "foam", "rain", "look_height"];

/// Something that a pane can show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// A simulated height field.
    ClickWave,
    /// Triangles that bend a grab.
    GrabRipple,
    /// Rings on a sprite.
    TouchRipple,
    /// A lit, displaced surface.
    Water,
    /// click-wave's ripples on water.
    Pond,
    /// Water that runs over land.
    Flow,
    /// A sea that breaks on land.
    Coast,
}

impl Effect {
    /// The four effects, and then the pond, the flow and the coast.
    pub const ALL: [Self; 7] =
        [Self::ClickWave, Self::GrabRipple, Self::TouchRipple, Self::Water, Self::Pond, Self::Flow, Self::Coast];

    /// Their parameters, in the same order.
    pub const SCHEMAS: [&'static Schema; 7] = [
        ClickWaveParams::SCHEMA,
        GrabRippleParams::SCHEMA,
        TouchRippleParams::SCHEMA,
        WaterParams::SCHEMA,
        PondParams::SCHEMA,
        RiverParams::SCHEMA,
        SurfParams::SCHEMA,
    ];

    /// The effect with this name.
    pub fn find(name: &str) -> Result<Self> {
        Ok(Self::ALL[find_name("effect", name, Self::SCHEMAS.map(|schema| schema.effect))?])
    }

    /// Its parameters and presets.
    pub fn schema(self) -> &'static Schema {
        Self::SCHEMAS[self as usize]
    }

    /// Whether it takes a terrain and springs.
    pub fn has_land(self) -> bool {
        matches!(self, Self::Flow | Self::Coast)
    }

    /// Whether it is 3D water.
    pub fn is_water(self) -> bool {
        self.has_land() || matches!(self, Self::Water | Self::Pond)
    }

    /// The sceneries that it can be shown in, where there is a choice.
    pub fn sceneries(self) -> &'static [&'static str] {
        match self {
            Self::ClickWave => &["flat", "quad", "cube"],
            Self::Water => &["lagoon", "basin", "pool", "lake", "ocean", "river", "beach", "rocks", "none"],
            Self::Flow => &["river", "stream", "waterfall", "dam-break", "flood"],
            Self::Coast => &["beach", "rocks"],
            _ => &[],
        }
    }
}

/// Says what one pane shows.
#[derive(Debug, Clone, PartialEq)]
pub struct PaneSpec {
    /// The effect and its parameters.
    pub settings: Settings,
    /// One of [`Effect::sceneries`]; `None` for the one that suits the preset.
    pub scenery: Option<&'static str>,
    /// Where a 3D scene's camera starts; `None` for the scenery's own view.
    pub camera: Option<Orbit>,
    /// Whether the camera stays where it was put, whatever the pointer does.
    pub camera_is_fixed: bool,
    /// How a 3D scene is lit.
    pub light: LightParams,
    /// What changes over time. They override the values above.
    pub keys: Vec<crate::Keys>,
    /// Of a flow or a coast, beside its scenery's own.
    pub springs: Vec<SpringSpec>,
    /// Crates that fall into 3D water.
    pub drops: Vec<DropSpec>,
}

impl From<Settings> for PaneSpec {
    fn from(settings: Settings) -> Self {
        Self {
            settings,
            scenery: None,
            camera: None,
            camera_is_fixed: false,
            light: LightParams::DEFAULT,
            keys: vec![],
            springs: vec![],
            drops: vec![],
        }
    }
}

impl PaneSpec {
    /// The effect that the settings are for.
    pub fn effect(&self) -> Effect {
        Effect::ALL.into_iter().find(|effect| effect.schema() == self.settings.schema()).unwrap_or(Effect::ClickWave)
    }

    /// Such as `water` or `water:classic`.
    pub fn label(&self) -> String {
        match (self.settings.schema().effect, self.settings.preset_name()) {
            (effect, "default") => effect.into(),
            (effect, preset) => format!("{effect}:{preset}"),
        }
    }

    /// Chooses a scenery by name.
    pub fn set_scenery(&mut self, name: &str) -> Result<()> {
        let names = self.effect().sceneries();
        let what = format!("{} scenery", self.settings.schema().effect);
        self.scenery = Some(names[find_name(&what, name, names.iter().copied())?]);
        Ok(())
    }

    /// The scenery that was chosen, or else the one that suits the preset.
    pub fn scenery_name(&self) -> &'static str {
        let names = self.effect().sceneries();
        let suited = match self.settings.preset_name() {
            "classic" => "basin",
            "storm" if self.effect() == Effect::Coast => "rocks",
            "storm" => "ocean",
            preset => preset,
        };
        self.scenery.or(names.iter().find(|name| **name == suited).or(names.first()).copied()).unwrap_or_default()
    }

    /// Whether a user's picture fills this pane.
    pub fn is_flat(&self) -> bool {
        !self.effect().is_water() && matches!(self.scenery, None | Some("flat"))
    }

    /// Whether this is water with nothing round it, over transparency or over the user's picture.
    pub fn is_alone(&self) -> bool {
        self.scenery == Some("none")
    }

    pub(crate) fn place_of_water(&self) -> Place {
        match self.scenery_name() {
            "basin" => Place::Basin,
            "pool" => Place::Pool,
            "lake" => Place::Lake,
            "ocean" => Place::Ocean,
            "beach" => Place::Beach,
            "rocks" => Place::Rocks,
            "waterfall" => Place::Waterfall,
            "river" => Place::River,
            "stream" => Place::Stream,
            "dam-break" => Place::Dam,
            "flood" => Place::Flood,
            "none" => Place::Nowhere,
            _ => Place::Lagoon,
        }
    }

    /// Creates the pane.
    pub fn create(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        inputs: &Inputs,
        defaults: &dyn BuiltIn,
    ) -> Result<Box<dyn Pane>> {
        let flat = Canvas::flat_target();
        let sky = || inputs.sky.clone().map_or_else(|| defaults.sky(), Ok);
        let normal_map = || inputs.normal_map.clone().map_or_else(|| defaults.normal_map(), Ok);
        let picture = || inputs.image.clone().map_or_else(|| defaults.pebbles(), Ok);
        let scene_target = Canvas::scene_target(device);
        let furnish = |mut scenery: Scenery| {
            if let Some(image) = &inputs.image {
                scenery.set_floor(image);
            }
            if let Some(camera) = self.camera {
                scenery.start_from(camera);
            }
            scenery
        };
        let scenery =
            |place: Place| Scenery::new(device, &scene_target, place, &sky()?, &defaults.pebbles()?).map(furnish);

        let mut pane: Box<dyn Pane> = match (self.effect(), &inputs.image) {
            (Effect::ClickWave, _) if self.is_flat() => {
                Box::new(WavePane::new(device, &flat, (&picture()?).into(), inputs)?)
            }
            (Effect::ClickWave, _) => {
                let (geometry, spin) =
                    if self.scenery == Some("cube") { (Geometry::cube(), CUBE_SPIN) } else { (Geometry::quad(), 0.0) };
                // The stamp has an up and a left, which shows how each face lies.
                let picture = inputs.image.clone().map_or_else(|| defaults.sprite(), Ok)?;
                let wave = WavePane::new(device, &scene_target, (&picture).into(), inputs)?;
                Box::new(MeshWavePane::new(wave, scenery(Place::Terrace)?, &geometry, spin)?)
            }
            (Effect::GrabRipple, Some(image)) => Box::new(BendPane::new(device, &flat, image.into())?),
            (Effect::GrabRipple, None) => Box::new(SceneBendPane::new(device, scenery(Place::Plaza)?)?),
            (Effect::TouchRipple, Some(image)) => Box::new(TouchPane::flat(device, &flat, image.into())?),
            (Effect::TouchRipple, None) => Box::new(TouchPane::as_sprite(device, &flat, (&defaults.sprite()?).into())?),
            (Effect::Water, _) => {
                let water = WaterPane::new(device, queue, scenery(self.place_of_water())?, &normal_map()?)?;
                match inputs.image.as_ref().filter(|_| self.is_alone()) {
                    Some(plate) => Box::new(PlatePane::new(device, water, plate.into())?),
                    None => Box::new(water),
                }
            }
            (Effect::Pond, _) => Box::new(PondPane::new(device, queue, scenery(Place::Pond)?, &normal_map()?)?),
            (Effect::Flow, _) => {
                let params = self.settings.to_params()?;
                let scenery = match FlowPane::own_land(inputs, &params)? {
                    Some(land) => {
                        furnish(Scenery::on_land(device, &scene_target, &land, &sky()?, &defaults.pebbles()?)?)
                    }
                    None => scenery(self.place_of_water())?,
                };
                Box::new(FlowPane::new(
                    WaterPane::new(device, queue, scenery, &normal_map()?)?,
                    params,
                    inputs,
                    &self.springs,
                )?)
            }
            (Effect::Coast, _) => {
                let params = self.settings.to_params()?;
                let level = self.at(0.0)?.settings.to_params::<SurfParams>()?.sea_level;
                let scenery = match CoastPane::own_land(inputs, &params)? {
                    Some(land) => {
                        furnish(Scenery::on_coast(device, &scene_target, &land, level, &sky()?, &defaults.pebbles()?)?)
                    }
                    None => scenery(self.place_of_water())?,
                };
                Box::new(CoastPane::new(
                    WaterPane::new(device, queue, scenery, &normal_map()?)?,
                    &params,
                    &self.springs,
                )?)
            }
        };
        self.tune(&mut *pane).map(|()| pane)
    }

    /// Whether pointer events move the camera.
    pub fn camera_follows_pointer(&self) -> bool {
        !self.camera_is_fixed && self.keys_of(CAMERA).is_none()
    }

    /// Whether a pane that was made from `old` needs no more than [`tune`](Self::tune) to show this.
    pub fn can_tune(&self, old: &Self) -> bool {
        let keeps_camera = self.camera == old.camera && self.camera_follows_pointer() == old.camera_follows_pointer();
        let sets_camera = self.keys_of(CAMERA).is_some() || self.camera_is_fixed && self.camera.is_some();
        (self.label(), self.scenery, &self.springs) == (old.label(), old.scenery, &old.springs)
            && (keeps_camera || sets_camera)
            && (!self.effect().has_land() || self.has_same(old, |name| OF_THE_LAND.contains(&name)))
    }

    /// Whether a flow or surf that was run with `old` is where it would be with this.
    pub fn has_flow_of(&self, old: &Self) -> bool {
        match self.effect() {
            Effect::Flow => self.has_same(old, |name| RiverParams::OF_THE_FLOW.contains(&name)),
            _ => self.has_same(old, |name| !OF_THE_LOOK.contains(&name)),
        }
    }

    /// Of the parameters that `matter`, with their keys.
    fn has_same(&self, old: &Self, matter: impl Fn(&str) -> bool) -> bool {
        let mut pairs = self.settings.iter().zip(old.settings.iter()).filter(|((spec, _), _)| matter(spec.name));
        pairs.all(|((spec, value), (_, other))| value == other && self.keys_of(spec.name) == old.keys_of(spec.name))
    }

    /// Gives a pane the values that can change while it runs.
    pub fn tune(&self, pane: &mut dyn Pane) -> Result<()> {
        if let Some(scenery) = pane.scenery() {
            scenery.light = self.light;
            if let Some(camera) = self.camera.filter(|_| !self.camera_follows_pointer()) {
                scenery.start_from(camera);
            }
        }
        pane.set_drops(&self.drops);
        pane.set_params(&self.settings)
    }
}
