//! The host's light, as the water needs to know it.

use glam::{Mat3, Mat4, Vec3, Vec4};
use minamo_core::{Camera, Error, Result, check_finite, check_transform};
use minamo_renderer::check_sampled;
use minamo_shaders::water::light::bindings;
use wgpu::{Device, TextureUsages, TextureView};

/// The most cascades in a [`SunShadow`].
pub const MAX_CASCADES: usize = bindings::MAX_CASCADES as usize;

/// The most lamps that light one view. Of more, those that matter most to its camera are taken.
pub const MAX_LAMPS: usize = bindings::MAX_LAMPS as usize;

/// How the host lights its scene. The default needs nothing from it, and what is left unset costs nothing.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// Multiplies the sun, the sky and the lamps, as it does in the host's own shaders.
    pub exposure: f32,
    /// Multiplies the sky's texels, say to make candelas a square metre of them.
    pub sky_brightness: f32,
    /// Turns a direction in the world into one in the sky's cubemap. It may mirror, but must not scale.
    pub sky_from_world: Mat3,
    /// The fog of the scene, which the water fades into.
    pub fog: Option<Fog>,
    /// Takes glitter, scattered sunlight and caustics out of the shadows.
    pub shadow: Option<SunShadow>,
    /// Point and spot lights.
    pub lamps: Vec<Lamp>,
    /// In place of what `mirror_scene` finds on the screen.
    pub reflection: Option<PlanarReflection>,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            exposure: 1.0,
            sky_brightness: 1.0,
            sky_from_world: Mat3::IDENTITY,
            fog: None,
            shadow: None,
            lamps: vec![],
            reflection: None,
        }
    }
}

/// Fog by distance from the camera.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fog {
    /// Linear, and as it is in the frame: exposure does not change it.
    pub color: Vec3,
    /// How it thickens.
    pub falloff: Falloff,
}

/// The share of a thing's own colour that is left at a distance `d`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Falloff {
    /// From all of it at the first distance to none at the second.
    Linear(f32, f32),
    /// `exp(-density * d)`.
    Exponential(f32),
    /// `exp(-(density * d)²)`.
    ExponentialSquared(f32),
}

impl Fog {
    /// Fog of this linear colour.
    pub fn new(color: impl Into<Vec3>, falloff: Falloff) -> Self {
        Self { color: color.into(), falloff }
    }

    /// As `fog_terms` in the shader has them.
    pub(crate) fn terms(&self) -> Vec4 {
        match self.falloff {
            Falloff::Linear(start, end) => Vec4::new(end, -1.0, 0.0, 0.0) / (end - start),
            Falloff::Exponential(density) => Vec4::new(1.0, 0.0, density, 0.0),
            Falloff::ExponentialSquared(density) => Vec4::new(1.0, 0.0, 0.0, density),
        }
    }
}

/// The host's shadow map for the sun.
#[derive(Debug, Clone, PartialEq)]
pub struct SunShadow {
    /// Any view of a depth texture with `TEXTURE_BINDING`, and a layer for each cascade.
    pub depths: TextureView,
    /// From the world to each cascade's clip space, finest first. A point takes the first that holds it.
    pub cascades: Vec<Mat4>,
    /// The layer of the first cascade.
    pub first_layer: u32,
    /// Whether nearer the sun is greater.
    pub reversed_z: bool,
}

impl SunShadow {
    /// With ordinary depth, from the first layer on.
    pub fn new(depths: &TextureView, cascades: impl Into<Vec<Mat4>>) -> Self {
        Self { depths: depths.clone(), cascades: cascades.into(), first_layer: 0, reversed_z: false }
    }

    pub(crate) fn has_layers(&self) -> bool {
        self.depths.texture().depth_or_array_layers() > 1
    }

    fn validate(&self) -> Result<()> {
        let texture = self.depths.texture();
        let count = self.cascades.len();
        self.cascades.iter().try_for_each(|cascade| check_finite("a cascade's matrix", cascade.as_ref()))?;
        let problem = if !texture.format().has_depth_aspect() || texture.sample_count() > 1 {
            "must be a depth texture with one sample".into()
        } else if !texture.usage().contains(TextureUsages::TEXTURE_BINDING) {
            "lacks a usage; add TextureUsages::TEXTURE_BINDING".into()
        } else if !(1..=MAX_CASCADES).contains(&count) {
            format!("has {count} cascades; give it from 1 to {MAX_CASCADES}")
        } else if self.first_layer as usize + count > texture.depth_or_array_layers() as usize {
            format!("has too few layers for {count} cascades from layer {}", self.first_layer)
        } else {
            return Ok(());
        };
        Err(Error::Texture(format!("the shadow map {problem}")))
    }
}

/// A point or spot light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lamp {
    /// In the world.
    pub position: Vec3,
    /// The linear colour of a white surface that faces it from 1 m. In physical units, that is candelas over π.
    pub color: Vec3,
    /// Of the bulb, which widens its reflection.
    pub radius: f32,
    /// Where its pool of light ends. Its reflection shows from any distance.
    pub range: f32,
    /// Where a spot points, and the angles from there, in radians, between which it fades.
    pub cone: Option<(Vec3, f32, f32)>,
}

impl Lamp {
    /// A bulb 20 cm across that shines every way, for 50 m.
    pub fn point(position: impl Into<Vec3>, color: impl Into<Vec3>) -> Self {
        Self { position: position.into(), color: color.into(), radius: 0.1, range: 50.0, cone: None }
    }

    /// Narrows it to a cone.
    pub fn spot(self, direction: impl Into<Vec3>, inner_angle: f32, outer_angle: f32) -> Self {
        Self { cone: Some((direction.into(), inner_angle, outer_angle)), ..self }
    }

    /// As `cone` in the shader has it.
    pub(crate) fn cone_terms(&self) -> Vec4 {
        self.cone.map_or(Vec4::W, |(direction, inner, outer)| {
            direction.normalize().extend(-outer.cos()) / (inner.cos() - outer.cos()).max(1e-4)
        })
    }
}

/// The host's scene, as it drew it through [`Water::mirror_camera`](crate::Water::mirror_camera).
#[derive(Debug, Clone, PartialEq)]
pub struct PlanarReflection {
    /// Of any size, exposed and fogged as the frame is. The sky shows where it is transparent.
    pub view: TextureView,
    /// The camera that it was drawn with.
    pub camera: Camera,
}

impl Lighting {
    pub(crate) fn sky_gain(&self) -> f32 {
        self.sky_brightness * self.exposure
    }

    /// `sky_from_world`, as a uniform holds it.
    pub(crate) fn sky_columns(&self) -> [Vec4; 3] {
        [0, 1, 2].map(|column| self.sky_from_world.col(column).extend(0.0))
    }

    pub(crate) fn validate(&self, device: &Device) -> Result<()> {
        let at_least_zero =
            |what: &str, numbers: &[f32]| match numbers.iter().all(|number| (0.0..=1e20).contains(number)) {
                true => Ok(()),
                false => Err(Error::Value(format!("{what} must be finite, and 0 or more"))),
            };
        at_least_zero("the exposure and the sky's brightness", &[self.exposure, self.sky_brightness])?;
        if !(self.sky_from_world * self.sky_from_world.transpose()).abs_diff_eq(Mat3::IDENTITY, 0.01) {
            return Err(Error::Value("`sky_from_world` must be a rotation, with no scale".into()));
        }
        if let Some(fog) = &self.fog {
            let terms = fog.terms();
            at_least_zero("the fog's colour", fog.color.as_ref())?;
            at_least_zero("the fog's density, or its end less its start,", &[-terms.y, terms.z, terms.w])?;
            check_finite("the fog's distances", terms.as_ref())?;
        }
        for lamp in &self.lamps {
            check_finite(
                "a lamp's position and cone",
                [lamp.position.extend(0.0), lamp.cone_terms()].map(Into::<[f32; 4]>::into).as_flattened(),
            )?;
            at_least_zero(
                "a lamp's colour, radius and range",
                &[lamp.color.x, lamp.color.y, lamp.color.z, lamp.radius, lamp.range],
            )?;
        }
        if let Some(reflection) = &self.reflection {
            check_sampled(device, "the planar reflection", &reflection.view)?;
            check_transform("the planar reflection's camera", &reflection.camera.view_projection())?;
        }
        self.shadow.iter().try_for_each(SunShadow::validate)
    }
}
