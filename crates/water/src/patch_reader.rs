//! A copy of a patch on the CPU, for queries. It is a frame or two late, as nothing may wait for the GPU.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};
use half::f16;
use minamo_core::{Result, Target};
use minamo_renderer::gpu::{self, Bindings, Blend, Pipelines, Prepared, Readback, Recipe, slot};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, TextureFormat, TextureUsages, TextureView};

use crate::Patch;

/// A larger patch is read at this size.
const MAX_SIDE: u32 = 512;

/// Enough for a fresh copy in every frame.
const IN_FLIGHT: usize = 3;

pub fn pipelines(device: &Device) -> Pipelines {
    Pipelines::new(device, &[slot::TEXTURE, slot::SAMPLER])
}

/// A patch's red and green at one moment.
#[derive(Debug)]
pub struct Snapshot {
    pub time: Duration,
    uv_from_world: Vec4,
    size: UVec2,
    texels: Vec<[f16; 2]>,
}

impl Snapshot {
    pub fn uv(&self, at: Vec2) -> Vec2 {
        at * self.uv_from_world.xy() + self.uv_from_world.zw()
    }

    /// The length of a texel along x and z.
    pub fn texel(&self) -> Vec2 {
        1.0 / (self.uv_from_world.xy() * self.size.as_vec2())
    }

    /// As a bilinear sampler gives it.
    pub fn at(&self, at: Vec2) -> Vec2 {
        let place = (self.uv(at) * self.size.as_vec2() - 0.5).max(Vec2::ZERO).min((self.size - 1).as_vec2());
        let (stride, share) = (self.texels.len() / self.size.y as usize, place.fract());
        let texel = |step: UVec2| {
            let cell = (place.as_uvec2() + step).min(self.size - 1);
            Vec2::from(self.texels[cell.y as usize * stride + cell.x as usize].map(f16::to_f32))
        };
        texel(UVec2::ZERO)
            .lerp(texel(UVec2::X), share.x)
            .lerp(texel(UVec2::Y).lerp(texel(UVec2::ONE), share.x), share.y)
    }
}

#[derive(Default)]
pub struct PatchReader {
    pub latest: Option<Arc<Snapshot>>,
    /// The one before it, of an earlier time.
    pub earlier: Option<Arc<Snapshot>>,
    copy: Option<TextureView>,
    /// Oldest first. Their snapshots have no texels yet.
    requests: VecDeque<(Readback, Snapshot)>,
    spare: Vec<Readback>,
    bindings: Bindings,
}

impl PatchReader {
    /// Takes in what has arrived, and asks for `patch` as it is now. With none, it forgets everything.
    pub fn update(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut CommandEncoder,
        patch: Option<&Patch>,
        time: Duration,
    ) -> Result<()> {
        let Some(patch) = patch else {
            *self = Self::default();
            return Ok(());
        };
        self.receive()?;
        let size = UVec2::new(patch.view.texture().width(), patch.view.texture().height()).min(UVec2::splat(MAX_SIDE));
        let copy = match self
            .copy
            .take()
            .filter(|copy| [copy.texture().width(), copy.texture().height()] == size.to_array())
        {
            Some(copy) => copy,
            None => {
                (self.requests, self.spare) = Default::default();
                let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
                gpu::texture(
                    &pipelines.device,
                    &gpu::describe("a patch's copy", size.into(), TextureFormat::Rg16Float, usage),
                )?
            }
        };
        let copy = &*self.copy.insert(copy);
        if self.requests.len() < IN_FLIGHT {
            let recipe = Recipe { blend: Blend::Replace, ..Default::default() };
            let pipeline =
                pipelines.get(minamo_shaders::WATER_PATCH_READER, &Target::new(TextureFormat::Rg16Float), &recipe)?;
            let group =
                self.bindings.get(&pipelines.layout, &[View(&patch.view), Sampler(&pipelines.samplers.flat)])?;
            Prepared { pipeline, group }.fill(encoder, copy);
            let bytes = Readback::row_pitch(copy.texture(), size.x) * size.y as usize;
            let mut readback = self.spare.pop().map_or_else(|| Readback::new(&pipelines.device, bytes), Ok)?;
            readback.request_texture(encoder, copy.texture());
            self.requests
                .push_back((readback, Snapshot { time, uv_from_world: patch.uv_from_world(), size, texels: vec![] }));
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<()> {
        while let Some((readback, _)) = self.requests.front_mut()
            && let Some(texels) = readback.take(<[[f16; 2]]>::to_vec)?
            && let Some((readback, snapshot)) = self.requests.pop_front()
        {
            self.spare.push(readback);
            let before = self.latest.replace(Arc::new(Snapshot { texels, ..snapshot }));
            if before.as_ref().is_some_and(|before| before.time != snapshot.time) {
                self.earlier = before.filter(|before| before.time < snapshot.time);
            }
        }
        Ok(())
    }
}
