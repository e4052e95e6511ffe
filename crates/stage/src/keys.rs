//! Keyframes for a pane's numbers and colours, its light and its camera.

use glam::{Vec3, Vec4};
use minamo_core::{Color, Error, Kind, Params, Result, Settings, Spec, Value};
use minamo_scenery::{LightParams, Orbit};

use crate::{Effect, PaneSpec};

/// The name of the camera's keys.
pub const CAMERA: &str = "camera";

/// A `time_scale` of 0 means "automatic", and water with no `flow_speed` has another pattern. Keys stop here instead.
const STANDSTILL: f32 = 1e-4;

/// Values at times, eased between them.
#[derive(Debug, Clone, PartialEq)]
pub struct Keys {
    /// A parameter of the effect or of the light, or `camera`.
    pub name: &'static str,
    /// Seconds and values, in order. There is at least one.
    points: Vec<(f64, Vec4)>,
}

impl Keys {
    /// When the keys are.
    pub fn times(&self) -> impl Iterator<Item = f64> {
        self.points.iter().map(|(time, _)| *time)
    }

    /// The first value plus each later change, times what `share` makes of that change's start and end.
    fn sum(&self, share: impl Fn(f64, f64) -> f64) -> Vec4 {
        let changes = self.points.windows(2).map(|pair| (pair[1].1 - pair[0].1) * share(pair[0].0, pair[1].0) as f32);
        let (least, most) =
            self.points.iter().fold((Vec4::MAX, Vec4::MIN), |(a, b), (_, value)| (a.min(*value), b.max(*value)));
        (self.points[0].1 + changes.sum::<Vec4>()).clamp(least, most)
    }

    fn at(&self, seconds: f64) -> Vec4 {
        self.sum(|start, end| {
            let t = ((seconds - start) / (end - start)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        })
    }

    /// The mean of [`at`](Self::at) from 0 to `seconds`.
    fn mean_until(&self, seconds: f64) -> Vec4 {
        self.sum(|start, end| {
            let t = ((seconds - start) / (end - start)).clamp(0.0, 1.0);
            (t.powi(3) * (1.0 - t / 2.0) * (end - start) + (seconds - end).max(0.0)) / seconds.max(1e-9)
        })
    }
}

impl PaneSpec {
    /// Moves one key to a hundredth of a second. It stops short of its neighbours, so that none is lost.
    pub fn move_key(&mut self, name: &str, index: usize, seconds: f64) {
        let Some(Keys { points, .. }) = self.keys.iter_mut().find(|keys| keys.name == name) else { return };
        let hundredths = |index: usize| points.get(index).map(|(time, _)| (time * 100.0).round());
        let least = index.checked_sub(1).and_then(hundredths).map_or(0.0, |before| before + 1.0);
        let most = hundredths(index + 1).unwrap_or(1e11) - 1.0;
        if let Some((time, _)) = points.get_mut(index).filter(|_| least <= most) {
            *time = (seconds * 100.0).round().clamp(least, most) / 100.0;
        }
    }

    /// Removes one key. With the last gone, the plain value holds again.
    pub fn remove_key(&mut self, name: &str, index: usize) {
        for keys in self.keys.iter_mut().filter(|keys| keys.name == name && index < keys.points.len()) {
            keys.points.remove(index);
        }
        self.keys.retain(|keys| !keys.points.is_empty());
    }
}

fn numbers_of(value: Value) -> Vec4 {
    match value {
        Value::Number(number) => Vec4::X * number,
        Value::Color(color) => color.0.into(),
        _ => Vec4::ZERO,
    }
}

fn numbers_of_camera(orbit: Orbit) -> Vec4 {
    Vec4::new(orbit.yaw, orbit.pitch, orbit.distance, 0.0)
}

fn value_of(spec: &Spec, numbers: Vec4) -> Value {
    if spec.kind == Kind::Color { Value::Color(Color(numbers.into())) } else { Value::Number(numbers.x) }
}

impl PaneSpec {
    fn spec(&self, name: &str) -> Result<&'static Spec> {
        let find = |schema: &'static minamo_core::Schema| schema.find(name).map(|index| &schema.specs[index]);
        find(self.settings.schema()).or_else(|unknown| find(LightParams::SCHEMA).map_err(|_| unknown))
    }

    /// Refuses a parameter that cannot be eased.
    pub fn check_keyable(&self, spec: &Spec) -> Result<()> {
        let reason = match (spec.kind, self.effect(), spec.name) {
            (_, Effect::ClickWave, "tilt" | "horizon" | "size" | "rate")
            | (_, Effect::Flow | Effect::Coast, "size" | "terrain_height" | "height_scale")
            | (_, Effect::Coast, "reach" | "cell") => "a new value starts the water afresh",
            (Kind::Number | Kind::Color, ..) => return Ok(()),
            _ => "it has no values between its own",
        };
        Err(Error::Value(format!("`{}` cannot be keyed, as {reason}", spec.name)))
    }

    /// Reads `VALUE@SECONDS:VALUE@SECONDS`, for a parameter of the effect or of the light, or for `camera`.
    pub fn set_keys(&mut self, name: &str, text: &str) -> Result<()> {
        let spec = (!name.eq_ignore_ascii_case(CAMERA)).then(|| self.spec(name)).transpose()?;
        spec.iter().try_for_each(|spec| self.check_keyable(spec))?;
        let read = |key: &str| {
            let parts = key
                .rsplit_once('@')
                .and_then(|(value, time)| Some((value.trim(), time.trim().trim_end_matches('s').parse().ok()?)));
            let (value, time) = parts
                .filter(|(_, time)| (0.0..1e9).contains(time))
                .ok_or_else(|| Error::Value(format!("a key is VALUE@SECONDS, from 0 seconds on, not `{key}`")))?;
            let camera = || Orbit::parse(value).map(numbers_of_camera);
            Ok((
                time,
                spec.map_or_else(camera, |spec| {
                    spec.parse(value).and_then(|value| spec.check(value).map(|()| numbers_of(value)))
                })?,
            ))
        };
        let points: Vec<(f64, Vec4)> = text.split(':').map(read).collect::<Result<_>>()?;
        if !points.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(Error::Value(format!("each key of `{name}` must be later than the one before")));
        }
        self.replace_keys(Keys { name: spec.map_or(CAMERA, |spec| spec.name), points });
        Ok(())
    }

    /// Adds a key, or replaces the one at that hundredth of a second.
    pub fn set_key(&mut self, spec: &Spec, seconds: f64, value: Value) {
        self.add_key(spec.name, seconds, numbers_of(value));
    }

    /// The same for the camera.
    pub fn set_camera_key(&mut self, seconds: f64, camera: Orbit) {
        self.add_key(CAMERA, seconds, numbers_of_camera(camera));
    }

    /// Puts the camera here: at this time if it has keys, and else for good.
    pub fn frame(&mut self, seconds: f64, camera: Orbit) {
        match self.keys_of(CAMERA) {
            Some(_) => self.set_camera_key(seconds, camera),
            None => (self.camera, self.camera_is_fixed) = (Some(camera.at_height(0.0)), true),
        }
    }

    fn add_key(&mut self, name: &'static str, seconds: f64, numbers: Vec4) {
        let mut points = self.keys_of(name).map(|keys| keys.points.clone()).unwrap_or_default();
        // A typed key may lie between the hundredths that new keys go on.
        let typed = points.iter().map(|(time, _)| *time).find(|time| (time - seconds).abs() < 1e-4);
        let seconds = typed.unwrap_or((seconds * 100.0).round() / 100.0);
        points.retain(|(time, _)| *time != seconds);
        points.insert(points.partition_point(|(time, _)| *time < seconds), (seconds, numbers));
        self.replace_keys(Keys { name, points });
    }

    fn replace_keys(&mut self, keys: Keys) {
        self.light.sun_from_sky &= !["sun_angle", "sun_height"].contains(&keys.name);
        self.remove_keys(keys.name);
        self.keys.insert(self.keys.partition_point(|other| other.name < keys.name), keys);
    }

    /// Leaves a parameter, or `camera`, at its plain value.
    pub fn remove_keys(&mut self, name: &str) {
        let name = self.spec(name).map_or(name, |spec| spec.name);
        self.keys.retain(|keys| keys.name != name);
    }

    /// The keys of this name, if it has any.
    pub fn keys_of(&self, name: &str) -> Option<&Keys> {
        self.keys.iter().find(|keys| keys.name == name)
    }

    /// The keys of the effect's own parameters, which belong to a preset.
    pub fn parameter_keys(&self) -> impl Iterator<Item = &Keys> {
        self.keys.iter().filter(|keys| self.settings.schema().find(keys.name).is_ok())
    }

    /// Takes the parameters and the keys of `preset`. For the same effect, the scene round them stays.
    pub fn take_preset(&mut self, preset: &Self) {
        if self.effect() != preset.effect() {
            *self = preset.settings.clone().into();
        }
        self.settings = preset.settings.clone();
        self.keys.retain(|keys| preset.settings.schema().find(keys.name).is_err());
        preset.keys.iter().for_each(|keys| self.replace_keys(keys.clone()));
    }

    /// A keyed parameter's value at a time.
    pub fn keyed_value(&self, spec: &Spec, seconds: f64) -> Option<Value> {
        self.keys_of(spec.name).map(|keys| value_of(spec, keys.at(seconds)))
    }

    /// The text that [`set_keys`](Self::set_keys) reads.
    pub fn keys_text(&self, keys: &Keys) -> String {
        let key = |(time, value): &(f64, Vec4)| match self.spec(keys.name) {
            Ok(spec) => format!("{}@{time}", spec.text(value_of(spec, *value))),
            Err(_) => format!("{},{},{}@{time}", value.x, value.y, value.z),
        };
        keys.points.iter().map(key).collect::<Vec<_>>().join(":")
    }

    /// Whether the effect multiplies this parameter by the time to get a phase.
    pub fn is_pace(&self, name: &str) -> bool {
        matches!((self.effect(), name), (Effect::Water, "wave_speed" | "normal_speed") | (Effect::GrabRipple, "speed"))
    }

    /// The effect's parameters, each at its mean from 0 to `seconds`.
    pub fn means_until(&self, seconds: f64) -> Result<Settings> {
        let mut means = self.settings.clone();
        for keys in self.parameter_keys() {
            means.set_value(keys.name, value_of(self.spec(keys.name)?, keys.mean_until(seconds)))?;
        }
        Ok(means)
    }

    /// What to draw at a time. A pace gets its mean so far, which times the time is the way that it has come.
    pub fn at(&self, seconds: f64) -> Result<Self> {
        let mut pane = self.clone();
        let mut light = Settings::from_params(&self.light);
        for keys in &self.keys {
            let mut numbers = if self.is_pace(keys.name) { keys.mean_until(seconds) } else { keys.at(seconds) };
            if matches!(keys.name, "time_scale" | "flow_speed") {
                numbers.x = numbers.x.max(STANDSTILL);
            }
            if keys.name == CAMERA {
                let Vec3 { x, y, z } = numbers.truncate();
                pane.camera = Some(Orbit::new(x, y, z));
            } else {
                let settings =
                    if pane.settings.schema().find(keys.name).is_ok() { &mut pane.settings } else { &mut light };
                settings.set_value(keys.name, value_of(self.spec(keys.name)?, numbers))?;
            }
        }
        Ok(Self { light: light.to_params()?, ..pane })
    }
}
