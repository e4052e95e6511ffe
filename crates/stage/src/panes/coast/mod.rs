//! A sea that breaks on land: a scenery's, or the user's own.

mod params;
mod state;

use std::time::Duration;

use glam::{Mat4, Vec3};
use minamo_core::{Error, Result, Settings, Target};
use minamo_flow::{Coast, Land};
use minamo_scenery::Scenery;

pub use self::params::SurfParams;
use super::WaterPane;
use crate::{DropSpec, Frame, HeightMap, Inputs, Pane, SpringSpec};

/// The surf of a coast, drawn by water.
pub struct CoastPane {
    scene: WaterPane,
    land: Land,
    has_springs: bool,
}

impl CoastPane {
    /// The land of the user's terrain, if there is one.
    pub fn own_land(inputs: &Inputs, params: &SurfParams) -> Result<Option<Land>> {
        inputs.land(params.size, params.terrain_height, params.height_scale)
    }

    /// The scenery of `scene` has a coast.
    pub fn new(mut scene: WaterPane, params: &SurfParams, springs: &[SpringSpec]) -> Result<Self> {
        let land =
            scene.scenery.coast().ok_or_else(|| Error::Value("coast needs a scenery with a shore".into()))?.clone();
        let mut coast =
            Coast::new(scene.water.device(), land.clone(), params.coast(&land, scene.scenery.place().is_none()))?;
        for spring in springs {
            coast.add_spring(land.place_of(spring.uv), spring.rate)?;
        }
        scene.coast = Some(coast);
        Ok(Self { scene, land, has_springs: !springs.is_empty() })
    }
}

impl Pane for CoastPane {
    fn scenery(&mut self) -> Option<&mut Scenery> {
        self.scene.scenery()
    }

    fn target(&self) -> Target {
        self.scene.target()
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.scene.draw(frame)
    }

    fn skip(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.scene.skip(frame)
    }

    fn set_params(&mut self, settings: &Settings) -> Result<()> {
        let params: SurfParams = settings.to_params()?;
        let WaterPane { water, scenery, coast, .. } = &mut self.scene;
        water.params = params.water();
        water.mean_params = None;
        water.transform = Mat4::from_translation(Vec3::Y * params.sea_level);
        coast.iter_mut().for_each(|coast| coast.params = params.coast(&self.land, scenery.place().is_none()));
        let at = self.land.place_of([params.look_u, params.look_v]);
        scenery.focus = Vec3::new(at.x, self.land.height_at(at).max(params.sea_level) + params.look_height, at.y);
        Ok(())
    }

    fn set_mean_params(&mut self, means: &Settings) -> Result<()> {
        self.scene.water.mean_params = Some(means.to_params::<SurfParams>()?.water());
        Ok(())
    }

    fn set_drops(&mut self, drops: &[DropSpec]) {
        self.scene.set_drops(drops);
    }

    fn rewind(&mut self) {
        self.scene.rewind();
    }

    fn never_forgets(&self) -> bool {
        self.has_springs
    }

    fn never_repeats(&self) -> bool {
        true
    }

    fn memory(&self) -> Duration {
        self.scene.memory()
    }

    fn is_hdr(&self) -> bool {
        true
    }

    fn heights(&self, encoder: &mut wgpu::CommandEncoder, _: [u32; 2]) -> Result<Option<HeightMap>> {
        let Some((coast, field)) = self.scene.coast.as_ref().zip(self.scene.water.field.as_ref()) else {
            return Ok(None);
        };
        let (land, field, waves) = (self.land.clone(), field.without_textures(), self.scene.water.waves().clone());
        Ok(Some(HeightMap::Coast(
            coast.save(encoder)?,
            Box::new(move |surf| state::whole(&land, surf, &field, &waves)),
        )))
    }
}
