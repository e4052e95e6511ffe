//! What every view of one water shows.

use std::time::Duration;

use glam::{DVec2, Mat4, Vec2};
use minamo_core::Result;
use wgpu::{CommandEncoder, Queue, TextureView};

use crate::lens_map::LensMap;
use crate::light::sun_finder::SunFinder;
use crate::mesh::Meshes;
use crate::moment::Moment;
use crate::patches::reader::PatchReader;
use crate::patches::readers::Readers;
use crate::sea::Sea;
use crate::shared::Shared;
use crate::textures::Textures;
use crate::{Patch, WaterParams, Waves};

pub struct State {
    pub shared: Shared,
    pub textures: Textures,
    pub meshes: Meshes,
    pub readers: Readers,
    pub waves: Waves,
    pub sea: Option<Sea>,
    pub moment: Option<Moment>,
}

impl State {
    pub fn new(shared: Shared, sky: &TextureView, normal_map: &TextureView) -> Result<Self> {
        Ok(Self {
            textures: Textures::new(&shared, sky, normal_map)?,
            meshes: Meshes::default(),
            readers: Readers::default(),
            waves: Waves::new(&WaterParams::DEFAULT, Mat4::IDENTITY, Duration::ZERO, None),
            sea: None,
            moment: None,
            shared,
        })
    }

    /// Runs the passes that a later moment may be the first to need, on textures that are then thrown away.
    pub fn warm_up(&self, encoder: &mut CommandEncoder) -> Result<()> {
        let Self { shared, textures, .. } = self;
        SunFinder::new(shared.device())?.update(&shared.light.sun_finder, encoder, &textures.sky.view, 0)?;
        LensMap::new(shared.device())?.update(&shared.lens_map, &shared.repeated[0], encoder, &textures.normal_map)?;
        let patch = Patch::new(&shared.no_color, Vec2::ZERO, Vec2::ONE);
        PatchReader::default().request(&shared.patch_reader, encoder, &patch, DVec2::ZERO, Duration::ZERO)
    }

    /// Gives the waves what the CPU has of these.
    pub fn lay_patches(&mut self, bed: Option<&Patch>, flow: Option<&Patch>) {
        self.waves.base.parts.bed = bed.and_then(|bed| self.readers.bed(bed));
        self.waves.base.parts.flow = flow.map(|flow| self.readers.flow(flow));
    }

    /// Brings what is on the GPU to the waves, which are at this moment already. One that is not shown only lays
    /// a sea's foam.
    pub fn update(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        moment: Moment,
        is_shown: bool,
    ) -> Result<()> {
        let Self { shared, waves, .. } = self;
        self.meshes.fit(shared.device(), &moment.params, waves)?;
        self.textures.update(shared, queue, encoder, &moment)?;
        self.readers.update(&shared.patch_reader, encoder, &moment)?;
        let old = self.sea.take();
        if let Some(waves) = waves.spectral() {
            let sea = self.sea.insert(Sea::fit(old, shared.device(), &shared.kernels, moment.params.solver)?);
            sea.update(queue, encoder, waves, moment.time, moment.loop_period, is_shown);
        }
        self.lay_patches(moment.bed.as_ref(), moment.flow.as_ref());
        self.moment = Some(moment);
        Ok(())
    }
}
