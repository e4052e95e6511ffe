//! Water in a renderer of plain wgpu and winit, with HDR, 4x MSAA and reversed Z. A click ripples the finished frame.

mod plain_window;

use std::time::Instant;

use anyhow::Result;
use minamo_touch_ripple::TouchRipple;
use minamo_water::{Backdrop, Camera, Green, Image, Sky, Target, Water, WaterParams};
use plain_window::{Host, Program};
use wgpu::{TextureFormat, TextureUsages, TextureView};
use winit::event::{ElementState, WindowEvent};

const HDR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// The host's own scene: a sky, and a chequered floor that slopes up out of the water.
const SCENE: &str = "
    @group(0) @binding(0) var<uniform> world_from_clip: mat4x4f;
    struct Corner { @builtin(position) position: vec4f, @location(0) ndc: vec2f }
    struct Pixel { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }

    @vertex fn vertex(@builtin(vertex_index) i: u32) -> Corner {
        let ndc = vec2f(f32(i & 1u), f32(i >> 1u)) * 4.0 - 1.0;
        return Corner(vec4f(ndc, 0.0, 1.0), ndc);
    }

    @fragment fn fragment(in: Corner) -> Pixel {
        let far = world_from_clip * vec4f(in.ndc, 0.0, 1.0);
        let floor_plane = vec4f(0.16, 1.0, 0.0, 0.7);
        let depth = -dot(floor_plane, far) / dot(floor_plane, world_from_clip[2]);
        let hit = far + world_from_clip[2] * depth;
        let at = hit.xz / hit.w;
        if depth <= 0.0 || length(at) > 9.0 {
            return Pixel(vec4f(mix(vec3f(0.7, 0.8, 0.9), vec3f(0.1, 0.3, 0.8), saturate(normalize(far.xyz).y * 3.0)), 1.0), 0.0);
        }
        return Pixel(vec4f(mix(vec3f(0.9, 0.8, 0.6), vec3f(0.6, 0.35, 0.2), f32(i32(floor(at.x) + floor(at.y)) & 1)), 1.0), depth);
    }";

struct Embed {
    water: Water,
    ripple: TouchRipple,
    scene: wgpu::RenderPipeline,
    matrix: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// Multisampled colour, its resolve, and depth.
    attachments: [TextureView; 3],
    pointer: [f32; 2],
    start: Instant,
}

fn attachments(host: &Host) -> [TextureView; 3] {
    [(HDR, 4), (HDR, 1), (DEPTH, 4)].map(|(format, sample_count)| {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: host.config.width, height: host.config.height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        host.device.create_texture(&descriptor).create_view(&Default::default())
    })
}

fn scene_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(SCENE.into()),
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(HDR.into())],
        }),
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: 4, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &TextureView,
    resolve_target: Option<&TextureView>,
    depth: Option<&TextureView>,
    clear: bool,
) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    let ops = wgpu::Operations {
        load: if clear { wgpu::LoadOp::Clear(wgpu::Color::BLACK) } else { wgpu::LoadOp::Load },
        store,
    };
    let depth_ops =
        Some(wgpu::Operations { load: if clear { wgpu::LoadOp::Clear(0.0) } else { wgpu::LoadOp::Load }, store });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

impl Program for Embed {
    fn new(host: &Host) -> Result<Self> {
        let (Host { device, queue, .. }, attachments) = (host, attachments(host));

        let sky = Sky::from_image(device, queue, &Image::decode(minamo_assets::SKY)?)?;
        let normal_map = Image::decode(minamo_assets::NORMAL_MAP)?.upload_normal_map(device, queue, Green::Up)?;
        let mut water = Water::new(device, &Target::new(HDR).samples(4).reversed_depth(DEPTH), &sky.view, &normal_map)?;
        (water.params, water.sun) = (WaterParams { clarity: 1.5, ..WaterParams::DEFAULT }, sky.sun);
        let ripple = TouchRipple::new(device, &Target::new(host.config.format), &attachments[1])?;

        let (scene, usage) = (scene_pipeline(device), wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        let matrix =
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 64, usage, mapped_at_creation: false });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: matrix.as_entire_binding() }];
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &scene.get_bind_group_layout(0),
            entries,
        });
        Ok(Self { water, ripple, scene, matrix, group, attachments, pointer: [0.5; 2], start: Instant::now() })
    }

    fn event(&mut self, host: &Host, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::Resized(_) => {
                self.attachments = attachments(host);
                self.ripple.set_picture(&self.attachments[1])?;
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer =
                    [position.x as f32 / host.config.width as f32, position.y as f32 / host.config.height as f32];
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } => {
                self.ripple.touch(self.pointer, self.start.elapsed())?
            }
            _ => {}
        }
        Ok(())
    }

    fn frame(&mut self, host: &Host, encoder: &mut wgpu::CommandEncoder, screen: &TextureView) -> Result<()> {
        let (time, [color, resolved, depth]) = (self.start.elapsed(), &self.attachments);
        let aspect = host.config.width as f32 / host.config.height as f32;
        let view = glam::camera::rh::view::look_at_mat4(glam::vec3(-1.0, 2.5, 7.0), glam::Vec3::ZERO, glam::Vec3::Y);
        let projection = glam::camera::rh::proj::directx::perspective_infinite_reverse(0.9, aspect, 0.1);
        host.queue.write_buffer(
            &self.matrix,
            0,
            &(projection * view).inverse().to_cols_array().map(f32::to_ne_bytes).concat(),
        );

        let mut pass = begin(encoder, color, None, Some(depth), true);
        pass.set_pipeline(&self.scene);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);

        self.water.camera = Camera::from_columns(&view.to_cols_array(), &projection.to_cols_array());
        self.water.prepare_over(&host.queue, encoder, time, Backdrop::new(color).depth(depth))?;
        self.water.draw(&mut begin(encoder, color, Some(resolved), Some(depth), false));

        // As a post-process, the ripple also carries the HDR frame to the screen.
        self.ripple.prepare(&host.queue, encoder, time)?;
        self.ripple.draw(&mut begin(encoder, screen, None, None, true));
        Ok(())
    }
}

fn main() -> Result<()> {
    plain_window::run::<Embed>()
}
