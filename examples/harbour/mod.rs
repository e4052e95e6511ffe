//! A small renderer of plain wgpu, with nothing of Minamo in it. It stands for a user's own.

// Each of the two examples that use it leaves some of it unused.
#![allow(dead_code)]

pub mod shapes;

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat3, Mat4, Vec3, Vec4};
use shapes::{Corner, Shape};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindingResource, BufferUsages, CommandEncoder, Device, RenderPass, TextureFormat, TextureView};

pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// In physical units. Colours are those of a white surface that faces the light.
#[derive(Clone, Default)]
pub struct Light {
    pub exposure: f32,
    pub sun: Vec3,
    pub sun_color: Vec3,
    pub sky_brightness: f32,
    pub fog: f32,
    pub fog_color: Vec3,
    pub lamps: Vec<Vec3>,
    pub lamp_color: Vec3,
}

impl Light {
    /// Under a sky that is drawn as it is.
    pub fn day(sun: Vec3, sun_color: Vec3) -> Self {
        Self { exposure: 1.0, sun, sun_color, sky_brightness: 1.0, ..Default::default() }
    }
}

/// Colour with 4x MSAA, its resolve, and reversed depth.
pub struct Attachments {
    pub color: TextureView,
    pub resolved: TextureView,
    pub depth: TextureView,
}

fn texture(
    device: &Device,
    [width, height, layers]: [u32; 3],
    format: TextureFormat,
    sample_count: u32,
) -> TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}

/// Clears the attachments if there is a `far` depth to clear to.
pub fn begin<'a>(
    encoder: &'a mut CommandEncoder,
    color: Option<(&TextureView, Option<&TextureView>)>,
    depth: Option<&TextureView>,
    far: Option<f32>,
) -> RenderPass<'a> {
    use wgpu::LoadOp::{Clear, Load};
    let (store, load) = (wgpu::StoreOp::Store, far.map_or(Load, |_| Clear(wgpu::Color::TRANSPARENT)));
    let color = color.map(|(view, resolve_target)| wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target,
        ops: wgpu::Operations { load, store },
    });
    let depth_ops = Some(wgpu::Operations { load: far.map_or(Load, Clear), store });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &Vec::from_iter(color.map(Some)),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

impl Attachments {
    pub fn new(device: &Device, width: u32, height: u32) -> Self {
        let [color, resolved, depth] = [(HDR, 4), (HDR, 1), (DEPTH, 4)]
            .map(|(format, samples)| texture(device, [width, height, 1], format, samples));
        Self { color, resolved, depth }
    }

    /// Makes them again if they are not of the screen's size.
    pub fn fit(&mut self, device: &Device, screen: &TextureView) {
        let size = screen.texture().size();
        if self.color.texture().size() != size {
            *self = Self::new(device, size.width, size.height);
        }
    }

    pub fn begin<'a>(&self, encoder: &'a mut CommandEncoder, clear: bool) -> RenderPass<'a> {
        begin(encoder, Some((&self.color, Some(&self.resolved))), Some(&self.depth), clear.then_some(0.0))
    }
}

pub struct Renderer {
    pub light: Light,
    pub sky: TextureView,
    /// Each mesh, by its index, where it stands.
    pub things: Vec<(usize, Mat4)>,
    /// A layer for each cascade.
    pub shadow_map: TextureView,
    pub cascades: [Mat4; 2],
    device: Device,
    meshes: Vec<wgpu::Buffer>,
    /// For shadows, solids and the sky.
    pipelines: [wgpu::RenderPipeline; 3],
    samplers: [wgpu::Sampler; 2],
}

fn pipeline(
    device: &Device,
    module: &wgpu::ShaderModule,
    vertex: &str,
    fragment: Option<&str>,
) -> wgpu::RenderPipeline {
    let layout = |size: usize, step_mode, attributes| {
        Some(wgpu::VertexBufferLayout { array_stride: size as u64, step_mode, attributes })
    };
    let corner = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x4];
    let pose = wgpu::vertex_attr_array![2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4];
    let buffers = &[
        layout(size_of::<Corner>(), wgpu::VertexStepMode::Vertex, &corner[..]),
        layout(size_of::<Mat4>(), wgpu::VertexStepMode::Instance, &pose[..]),
    ];
    let (targets, is_shadow) = (&[Some(HDR.into())], fragment.is_none());
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers,
        },
        fragment: fragment.map(|entry| wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(if is_shadow {
                wgpu::CompareFunction::Less
            } else {
                wgpu::CompareFunction::GreaterEqual
            }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: if is_shadow { 1 } else { 4 }, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

fn upload<T: bytemuck::Pod>(device: &Device, data: &[T], usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer_init(&BufferInitDescriptor { label: None, contents: bytemuck::cast_slice(data), usage })
}

impl Renderer {
    pub fn new(device: &Device, sky: &TextureView, shapes: &[Shape]) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
        let entries = [("vertex", None), ("vertex", Some("fragment")), ("sky_vertex", Some("sky_fragment"))];
        let (mag_filter, min_filter, mipmap_filter) =
            (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear);
        let sampler = |compare| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                mipmap_filter,
                compare,
                ..Default::default()
            })
        };
        Self {
            light: Light::default(),
            sky: sky.clone(),
            things: vec![],
            shadow_map: texture(device, [2048, 2048, 2], DEPTH, 1),
            cascades: [Mat4::IDENTITY; 2],
            device: device.clone(),
            meshes: shapes.iter().map(|shape| upload(device, &shape.0, BufferUsages::VERTEX)).collect(),
            pipelines: entries.map(|(vertex, fragment)| pipeline(device, &module, vertex, fragment)),
            samplers: [None, Some(wgpu::CompareFunction::LessEqual)].map(sampler),
        }
    }

    pub fn cast_shadows(&mut self, encoder: &mut CommandEncoder, around: Vec3) {
        let from_sun = look_at_mat4(around + self.light.sun * 100.0, around, Vec3::Y);
        let projections = [14.0, 70.0].map(|reach| directx::orthographic(-reach, reach, -reach, reach, 0.0, 200.0));
        self.cascades = projections.map(|projection| projection * from_sun);
        for (base_array_layer, projection) in (0..).zip(projections) {
            let (dimension, array_layer_count) = (Some(wgpu::TextureViewDimension::D2), Some(1));
            let layer = self.shadow_map.texture().create_view(&wgpu::TextureViewDescriptor {
                dimension,
                base_array_layer,
                array_layer_count,
                ..Default::default()
            });
            self.draw_with(0, &mut begin(encoder, None, Some(&layer), Some(1.0)), from_sun, projection);
        }
    }

    pub fn draw(&self, pass: &mut RenderPass<'_>, view: Mat4, projection: Mat4) {
        self.draw_solids(pass, view, projection);
        self.draw_sky(pass, view, projection);
    }

    pub fn draw_solids(&self, pass: &mut RenderPass<'_>, view: Mat4, projection: Mat4) {
        self.draw_with(1, pass, view, projection);
    }

    /// After the solids.
    pub fn draw_sky(&self, pass: &mut RenderPass<'_>, view: Mat4, projection: Mat4) {
        self.draw_with(2, pass, view, projection);
    }

    fn draw_with(&self, index: usize, pass: &mut RenderPass<'_>, view: Mat4, projection: Mat4) {
        let (light, mut lamps) = (&self.light, [Vec4::ZERO; 20]);
        lamps.iter_mut().zip(&light.lamps).for_each(|(slot, at)| *slot = at.extend(1.0));
        let to_direction = Mat4::from_mat3(Mat3::from_mat4(view).transpose()) * projection.inverse();
        let numbers = [
            view.inverse().w_axis.with_w(light.exposure),
            light.sun.extend(light.sky_brightness),
            light.sun_color.extend(light.fog),
            light.fog_color.extend(f32::from_bits(light.lamps.len() as u32)),
            light.lamp_color.extend(0.0),
        ];
        let matrices = [projection * view, to_direction, self.cascades[0], self.cascades[1]];
        let frame = upload(
            &self.device,
            &[bytemuck::cast_slice(&matrices), &lamps[..], &numbers].concat(),
            BufferUsages::UNIFORM,
        );
        let [trilinear, comparer] = self.samplers.each_ref().map(BindingResource::Sampler);
        let [sky, shadows] = [&self.sky, &self.shadow_map].map(BindingResource::TextureView);
        let resources =
            [frame.as_entire_binding(), sky, trilinear, shadows, comparer].into_iter().take([1, 5, 3][index]);
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let layout = &self.pipelines[index].get_bind_group_layout(0);
        pass.set_pipeline(&self.pipelines[index]);
        pass.set_bind_group(
            0,
            &self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries }),
            &[],
        );
        if index == 2 {
            return pass.draw(0..3, 0..1);
        }
        let poses =
            upload(&self.device, &Vec::from_iter(self.things.iter().map(|(_, pose)| *pose)), BufferUsages::VERTEX);
        pass.set_vertex_buffer(1, poses.slice(..));
        for (instance, (mesh, _)) in (0..).zip(&self.things) {
            pass.set_vertex_buffer(0, self.meshes[*mesh].slice(..));
            pass.draw(0..(self.meshes[*mesh].size() as usize / size_of::<Corner>()) as u32, instance..instance + 1);
        }
    }
}
