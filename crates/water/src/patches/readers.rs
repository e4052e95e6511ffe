//! Which patches are read back, and when.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use minamo_core::Result;
use minamo_renderer::gpu::Pipelines;
use wgpu::CommandEncoder;

use super::patch::Patch;
use super::reader::PatchReader;
use super::ripples::{ReadPatch, Ripples};
use crate::moment::Moment;
use minamo_renderer::Texels;

/// What changes on the GPU is read back for this many updates after a query.
const READING_UPDATES: u32 = 120;

#[derive(Default)]
pub struct Readers {
    pub ripples: Ripples,
    disturbances: Vec<PatchReader>,
    bed: PatchReader,
    flow: PatchReader,
    updates_to_read: AtomicU32,
}

/// The numbers of a bed or a flow map, where that lies now.
fn texels_of(patch: &Patch, reader: &PatchReader) -> Option<Texels> {
    let [latest, _] = reader.snapshots(glam::DVec2::ZERO);
    patch.kept().or_else(|| Some(patch.place(&latest?.texels)))
}

impl Readers {
    pub fn note_query(&self) {
        self.updates_to_read.store(READING_UPDATES, Relaxed);
    }

    pub fn bed(&self, patch: &Patch) -> Option<Texels> {
        texels_of(patch, &self.bed)
    }

    pub fn flow(&self, patch: &Patch) -> Option<Texels> {
        texels_of(patch, &self.flow)
    }

    pub fn update(&mut self, pipelines: &Pipelines, encoder: &mut CommandEncoder, moment: &Moment) -> Result<()> {
        let left = self.updates_to_read.get_mut();
        *left = left.saturating_sub(1);
        let is_queried = *left > 0;

        for (reader, patch) in [(&mut self.bed, &moment.bed), (&mut self.flow, &moment.flow)] {
            let Some(patch) = patch.as_ref().filter(|patch| patch.kept().is_none()) else {
                *reader = PatchReader::default();
                continue;
            };
            reader.receive()?;
            // A new one is read whether or not anything has asked, so that the first query has it too.
            if is_queried || reader.asked.as_ref() != Some(&patch.view) {
                reader.request(pipelines, encoder, patch, moment.origin, moment.time)?;
            }
        }

        self.disturbances.resize_with(if is_queried { moment.disturbances.len() } else { 0 }, Default::default);
        self.ripples = Ripples { patches: vec![], time: moment.time };
        for (reader, patch) in self.disturbances.iter_mut().zip(&moment.disturbances) {
            reader.receive()?;
            reader.request(pipelines, encoder, patch, moment.origin, moment.time)?;
            let [latest, earlier] = reader.snapshots(moment.origin);
            let scale = patch.height_unit() * patch.gain(&moment.params);
            self.ripples.patches.extend(latest.map(|latest| ReadPatch { latest, earlier, scale }));
        }
        Ok(())
    }
}
