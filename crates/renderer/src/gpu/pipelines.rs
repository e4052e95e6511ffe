use std::sync::{Arc, Mutex, PoisonError};

use minamo_core::{Inspect, Result, Target};
use wgpu::{BindingType, ComputePipeline, Device, RenderPipeline};

use super::{Blend, DepthUse, Layout, Recipe, Samplers, encode_switch};

/// Render pipelines of one layout, each compiled when first needed, so a feature that is switched off costs nothing.
/// Clones share them.
#[derive(Clone)]
pub struct Pipelines {
    /// The device that they are on.
    pub device: Device,
    /// Their bind group's layout.
    pub layout: Layout,
    /// For that bind group.
    pub samplers: Samplers,
    made: Arc<Mutex<Vec<(Key, RenderPipeline)>>>,
}

#[derive(PartialEq)]
struct Key {
    /// A bit for each switch.
    switches: u64,
    /// The address of the WGSL.
    source: usize,
    target: Target,
    entries: (&'static str, Option<&'static str>),
    depth: DepthUse,
    blend: Blend,
    inspect: Inspect,
}

impl Pipelines {
    /// None yet, for a bind group of `slots`.
    pub fn new(device: &Device, slots: &[BindingType]) -> Self {
        let (layout, samplers) = (Layout::new(device, slots), Samplers::new(device));
        Self { device: device.clone(), layout, samplers, made: Arc::default() }
    }

    /// How many have been compiled.
    pub fn count(&self) -> usize {
        self.made.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    /// `source` must always get its switches in one order. For a picture, it must import `picture.wesl`.
    pub fn get(&self, source: &'static str, target: &Target, recipe: &Recipe<'_>) -> Result<RenderPipeline> {
        let [decodes, straight, mipmapped] = recipe.picture.map_or([false; 3], |picture| picture.traits(target));
        let (encode, encodes) = encode_switch(target);
        let as_stored = decodes && encodes && recipe.keeps_colors && recipe.inspect == Inspect::Off;
        let shared = [
            (encode, encodes && !as_stored),
            ("PICTURE_ENCODED", decodes && !as_stored),
            ("PICTURE_STRAIGHT_ALPHA", straight),
            ("PICTURE_MIPMAPPED", mipmapped),
        ];
        let Recipe { vertex, fragment, depth, blend, inspect, .. } = *recipe;
        let key = Key {
            switches: recipe.switches.iter().chain(&shared).fold(0, |bits, (_, on)| bits << 1 | u64::from(*on)),
            source: source.as_ptr().addr(),
            target: *target,
            entries: (vertex, fragment),
            depth,
            blend,
            inspect,
        };
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, pipeline)) = made.iter().find(|(made, _)| *made == key) {
            return Ok(pipeline.clone());
        }
        // Those that are off need not be declared.
        let switches = &recipe.switches.iter().chain(&shared).copied().filter(|(_, on)| *on).collect::<Vec<_>>();
        let pipeline = self.layout.render(source, target, &Recipe { switches, ..recipe.clone() })?;
        made.push((key, pipeline.clone()));
        Ok(pipeline)
    }
}

/// Compute pipelines, each compiled when first needed. Clones share them.
#[derive(Clone, Default)]
pub struct Kernels(Arc<Mutex<Vec<(KernelKey, ComputePipeline)>>>);

/// The address of the WGSL, the entry point, and the values of the overrides.
type KernelKey = (usize, &'static str, Vec<u32>);

impl Kernels {
    /// As [`Layout::compute`]. An entry point must always get a like layout, and its values in one order.
    pub fn get(
        &self,
        layout: &Layout,
        source: &'static str,
        entry: &'static str,
        values: &[(&str, u32)],
    ) -> ComputePipeline {
        let made = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (source.as_ptr().addr(), entry, values.iter().map(|(_, value)| *value).collect());
        if let Some((_, pipeline)) = made().iter().find(|(made, _)| *made == key) {
            return pipeline.clone();
        }
        // Unlocked, so that several compile at once.
        let pipeline = layout.compute(source, entry, values);
        made().push((key, pipeline.clone()));
        pipeline
    }
}
