use minamo_core::{Encoding, Inspect, Result, Target};
use wgpu::{BindingResource, BindingType, Device, TextureView};

use super::{checked, shader};
use crate::Picture;

/// The kinds of binding, for [`Layout::new`].
pub mod slot {
    use wgpu::{BindingType, BufferBindingType, TextureSampleType, TextureViewDimension};

    /// A texture of any kind.
    pub const fn texture(sample_type: TextureSampleType, view_dimension: TextureViewDimension) -> BindingType {
        BindingType::Texture { sample_type, view_dimension, multisampled: false }
    }

    /// A buffer of any kind.
    pub const fn buffer(ty: BufferBindingType, has_dynamic_offset: bool) -> BindingType {
        BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }
    }

    /// A 2D texture that a compute shader writes.
    pub const fn storage_texture(format: wgpu::TextureFormat) -> BindingType {
        let (access, view_dimension) = (wgpu::StorageTextureAccess::WriteOnly, TextureViewDimension::D2);
        BindingType::StorageTexture { access, format, view_dimension }
    }

    /// The slot for a type in WGSL, or for `uniform`.
    pub fn of(kind: &str) -> BindingType {
        use TextureViewDimension::{D2, D2Array};
        match kind {
            "uniform" => UNIFORM,
            "sampler" => SAMPLER,
            "sampler_comparison" => BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            "texture_2d<f32>" => TEXTURE,
            "texture_2d<u32>" => INTEGERS,
            "texture_2d_array<f32>" => texture(TextureSampleType::Float { filterable: true }, D2Array),
            "texture_cube<f32>" => CUBE,
            "texture_depth_2d" => texture(TextureSampleType::Depth, D2),
            "texture_depth_2d_array" => texture(TextureSampleType::Depth, D2Array),
            _ => unreachable!("one of Minamo's shaders binds a {kind}"),
        }
    }

    /// A uniform buffer.
    pub const UNIFORM: BindingType = buffer(BufferBindingType::Uniform, false);
    /// A filtering sampler.
    pub const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    /// A filterable 2D texture.
    pub const TEXTURE: BindingType = texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
    /// A filterable cubemap.
    pub const CUBE: BindingType = texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::Cube);
    /// A float texture that is only loaded from.
    pub const FLOATS: BindingType = texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);
    /// An unsigned integer texture.
    pub const INTEGERS: BindingType = texture(TextureSampleType::Uint, TextureViewDimension::D2);
}

/// The layout of a pipeline with one bind group.
#[derive(Clone)]
pub struct Layout {
    device: Device,
    first: u32,
    group: wgpu::BindGroupLayout,
    pipeline: wgpu::PipelineLayout,
}

impl Layout {
    /// Bindings 0, 1, 2 and so on, for a render pipeline.
    pub fn new(device: &Device, slots: &[BindingType]) -> Self {
        Self::with(device, wgpu::ShaderStages::VERTEX_FRAGMENT, 0, slots)
    }

    /// Bindings from `first` on, for these stages.
    pub fn with(device: &Device, visibility: wgpu::ShaderStages, first: u32, slots: &[BindingType]) -> Self {
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (first..).zip(slots).map(entry).collect();
        let group =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&group)], ..Default::default() };
        Self { device: device.clone(), first, pipeline: device.create_pipeline_layout(&descriptor), group }
    }

    /// Binds `resources` in order. A view of the wrong kind is an error.
    pub fn bind(&self, resources: &[BindingResource<'_>]) -> Result<wgpu::BindGroup> {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (self.first..).zip(resources.iter().cloned()).map(entry).collect();
        let advice = "give a sky a view with dimension Cube, and every other input one with dimension D2";
        checked(&self.device, advice, || {
            self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.group,
                entries: &entries,
            })
        })
    }

    /// A compute pipeline, with `values` for the shader's overrides. Its workgroup memory is not zeroed.
    pub fn compute(&self, source: &str, entry: &str, values: &[(&str, u32)]) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&self.pipeline),
            module: &shader(&self.device, entry, &minamo_shaders::bake(source, values)),
            entry_point: Some(entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }

    /// A two-sided render pipeline for `target`.
    pub fn render(&self, source: &str, target: &Target, recipe: &Recipe<'_>) -> Result<wgpu::RenderPipeline> {
        let mut values: Vec<_> = recipe.switches.iter().map(|&(name, on)| (name, u32::from(on))).collect();
        values.extend((recipe.inspect != Inspect::Off).then_some(("INSPECT", recipe.inspect as u32)));
        let module = &shader(&self.device, "minamo", &minamo_shaders::bake(source, &values));
        let buffers: Vec<_> = recipe.buffers.iter().cloned().map(Some).collect();
        let times =
            |dst_factor| wgpu::BlendComponent { src_factor: wgpu::BlendFactor::Zero, dst_factor, ..Default::default() };
        let blend = match recipe.blend {
            Blend::Replace => None,
            Blend::Over => Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            Blend::Mix => {
                let mix = wgpu::BlendComponent {
                    src_factor: wgpu::BlendFactor::Constant,
                    dst_factor: wgpu::BlendFactor::OneMinusConstant,
                    ..Default::default()
                };
                Some(wgpu::BlendState { color: mix, alpha: mix })
            }
            Blend::Multiply => {
                Some(wgpu::BlendState { color: times(wgpu::BlendFactor::Src), alpha: times(wgpu::BlendFactor::One) })
            }
        };
        let targets =
            [Some(wgpu::ColorTargetState { format: target.format, blend, write_mask: wgpu::ColorWrites::ALL })];
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some("minamo"),
            layout: Some(&self.pipeline),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(recipe.vertex),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            fragment: recipe.fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: Default::default(),
            depth_stencil: target.depth.map(|depth| wgpu::DepthStencilState {
                format: depth.format,
                depth_write_enabled: Some(recipe.depth == DepthUse::Write),
                depth_compare: Some(match recipe.depth {
                    DepthUse::Ignore => wgpu::CompareFunction::Always,
                    DepthUse::Test | DepthUse::Write => depth.compare,
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        };
        let advice = "this device cannot draw into the target; try another format or sample count";
        checked(&self.device, advice, || self.device.create_render_pipeline(&descriptor))
    }
}

/// What a pipeline does with the target's depth, if it has any.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DepthUse {
    /// Draws over everything.
    Ignore,
    /// Hides behind nearer things.
    Test,
    /// Hides behind nearer things, and hides further ones.
    Write,
}

/// How a pipeline's output meets what is in the target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blend {
    /// It replaces it.
    Replace,
    /// It is premultiplied, and lies over it.
    Over,
    /// It is mixed with it, by the pass's blend constant.
    Mix,
    /// It scales its colour.
    Multiply,
}

/// What differs between render pipelines.
#[derive(Clone)]
pub struct Recipe<'a> {
    /// The vertex entry point.
    pub vertex: &'static str,
    /// The fragment entry point; none draws only depth.
    pub fragment: Option<&'static str>,
    /// The vertex buffers.
    pub buffers: &'a [wgpu::VertexBufferLayout<'a>],
    /// The shader's `override` flags.
    pub switches: &'a [(&'a str, bool)],
    /// What happens with colour.
    pub blend: Blend,
    /// What happens with depth.
    pub depth: DepthUse,
    /// Sets the shader's `INSPECT` override.
    pub inspect: Inspect,
    /// The picture that the shader looks up, for [`Pipelines`](super::Pipelines).
    pub picture: Option<&'a Picture>,
    /// Whether the shader only moves that picture's colours. Encoded ones then reach an encoded target undecoded.
    pub keeps_colors: bool,
}

impl Default for Recipe<'_> {
    fn default() -> Self {
        let (vertex, fragment) = ("vertex", Some("fragment"));
        Self {
            vertex,
            fragment,
            buffers: &[],
            switches: &[],
            blend: Blend::Over,
            depth: DepthUse::Ignore,
            inspect: Inspect::Off,
            picture: None,
            keeps_colors: false,
        }
    }
}

impl Recipe<'_> {
    /// One triangle that replaces the whole target, for a shader that imports `covering.wesl`.
    pub fn covering() -> Self {
        Self { vertex: "covering_vertex", blend: Blend::Replace, ..Default::default() }
    }
}

/// The switch that makes a shader encode its output, for a target that needs it.
pub fn encode_switch(target: &Target) -> (&'static str, bool) {
    ("ENCODE", target.encoding == Encoding::Srgb)
}

/// A colour attachment that is cleared to `clear`, or else kept.
pub fn attachment(view: &TextureView, clear: Option<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    let ops =
        wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear), store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// Begins a pass with one colour attachment and no depth.
pub fn pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: wgpu::RenderPassColorAttachment<'_>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() })
}
