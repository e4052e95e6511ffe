//! A copy on the CPU of a patch that is only on the GPU. It is a frame or two late, as nothing may wait for the GPU.

use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2};
use half::f16;
use minamo_core::{Result, Target};
use minamo_renderer::gpu::{self, Bindings, Pipelines, Prepared, ReadbackRing, Recipe, slot};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, TextureFormat, TextureUsages, TextureView};

use super::patch::Patch;
use minamo_renderer::Texels;

/// A larger patch is read at this size.
const MAX_SIDE: u32 = 512;

const FORMAT: TextureFormat = TextureFormat::Rg16Float;

pub fn pipelines(device: &Device) -> Pipelines {
    Pipelines::new(device, &[slot::TEXTURE, slot::SAMPLER])
}

/// A patch at one moment.
#[derive(Debug, Clone)]
pub struct Snapshot {
    pub time: Duration,
    pub texels: Texels,
}

/// What was asked for. Its middle is where the water's `origin` would be 0, since that may move before the answer.
struct Request {
    time: Duration,
    center: glam::DVec2,
    extent: Vec2,
    size: UVec2,
}

type Answer = (Request, Arc<[[f16; 2]]>);

#[derive(Default)]
pub struct PatchReader {
    /// The newest answer, and one of an earlier time.
    answers: [Option<Answer>; 2],
    /// The view that was last asked for.
    pub asked: Option<TextureView>,
    copy: Option<TextureView>,
    requests: ReadbackRing<Request>,
    bindings: Bindings,
}

impl PatchReader {
    /// The newest answer and the one before it, as they lie while the water has this `origin`.
    pub fn snapshots(&self, origin: glam::DVec2) -> [Option<Snapshot>; 2] {
        self.answers.each_ref().map(|answer| {
            let (Request { time, center, extent, size }, values) = answer.as_ref()?;
            let texels =
                Texels { center: (center - origin).as_vec2(), extent: *extent, size: *size, values: values.clone() };
            Some(Snapshot { time: *time, texels })
        })
    }

    /// Takes in what has arrived.
    pub fn receive(&mut self) -> Result<()> {
        while let Some((request, values)) = self.requests.take(|_, values: &[[f16; 2]]| Arc::from(values))? {
            let time = request.time;
            let [latest, earlier] = &mut self.answers;
            let before = latest.replace((request, values));
            if before.as_ref().is_some_and(|(before, _)| before.time != time) {
                *earlier = before.filter(|(before, _)| before.time < time);
            }
        }
        Ok(())
    }

    /// Asks for `patch` as it is now.
    pub fn request(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut CommandEncoder,
        patch: &Patch,
        origin: glam::DVec2,
        time: Duration,
    ) -> Result<()> {
        if !self.requests.has_room() {
            return Ok(());
        }
        let size_of = |view: &TextureView| UVec2::new(view.texture().width(), view.texture().height());
        let size = size_of(&patch.view).min(UVec2::splat(MAX_SIDE));
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let create = || gpu::texture(&pipelines.device, &gpu::describe("a patch's copy", size.into(), FORMAT, usage));
        let copy = self.copy.take().filter(|copy| size_of(copy) == size).map_or_else(create, Ok)?;
        let copy = &*self.copy.insert(copy);

        let pipeline = pipelines.get(minamo_shaders::WATER_PATCH_READER, &Target::new(FORMAT), &Recipe::covering())?;
        let group = self.bindings.get(&pipelines.layout, &[View(&patch.view), Sampler(&pipelines.samplers.flat)])?;
        Prepared { pipeline, group }.fill(encoder, copy);
        self.asked = Some(patch.view.clone());
        let request = Request { time, center: patch.center.as_dvec2() + origin, extent: patch.size, size };
        self.requests.request_texture(&pipelines.device, encoder, copy.texture(), request)
    }
}
