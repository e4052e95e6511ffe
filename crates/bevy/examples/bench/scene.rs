//! The scene of bevy-aqua's `spectral_waves` example at 1080p, and its time on the GPU. Bevy 0.19 builds this too.

use std::time::{Duration, Instant};

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue};
use bevy::render::view::screenshot::{Screenshot, save_to_disk};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;

const WARM_UP: usize = 60;
const COUNTED: usize = 61;

#[derive(Resource, Clone)]
struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
}

fn stamp<const INDEX: u32>(watch: Res<Stopwatch>, mut context: RenderContext) {
    let encoder = context.command_encoder();
    encoder.write_timestamp(&watch.queries, INDEX);
    if INDEX == 1 {
        encoder.resolve_query_set(&watch.queries, 0..2, &watch.resolved, 0);
        encoder.copy_buffer_to_buffer(&watch.resolved, 0, &watch.readback, 0, 16);
    }
}

fn buffer(device: &wgpu::Device, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 16, usage, mapped_at_creation: false })
}

impl Stopwatch {
    /// Times all that a frame draws, by timestamps within its own submit.
    fn install(app: &mut App, device: &wgpu::Device) -> Self {
        use wgpu::BufferUsages as Usage;
        let watch = Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: buffer(device, Usage::QUERY_RESOLVE | Usage::COPY_SRC),
            readback: buffer(device, Usage::COPY_DST | Usage::MAP_READ),
        };
        let stamps = (
            stamp::<0>.before(RenderGraphSystems::Begin),
            stamp::<1>.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit),
        );
        app.sub_app_mut(RenderApp).insert_resource(watch.clone()).add_systems(RenderGraph, stamps);
        watch
    }

    fn ticks(&self, device: &wgpu::Device) -> u64 {
        self.readback.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("timestamps"));
        device.poll(wgpu::PollType::wait_indefinitely()).expect("a finished frame");
        let bytes = crate::read_mapped(&self.readback);
        self.readback.unmap();
        let [start, end] = [0, 8].map(|at| u64::from_le_bytes(bytes[at..at + 8].try_into().expect("eight bytes")));
        end - start
    }
}

/// Work for the GPU between frames. Left idle while an unoptimised Bevy runs, it would slow its clock several times over.
fn ballast(device: &wgpu::Device, queue: &wgpu::Queue) -> impl Fn() + use<> {
    const SOURCE: &str = "@group(0) @binding(0) var<storage, read_write> sink: f32;
        @compute @workgroup_size(256) fn spin(@builtin(global_invocation_id) id: vec3u) {
            var x = f32(id.x);
            for (var i = 0; i < 4096; i++) { x = sin(x); }
            if x > 2.0 { sink = x; }
        }";
    const BETWEEN_FRAMES: Duration = Duration::from_millis(60);
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(SOURCE.into()),
    });
    let (label, layout, entry_point, compilation_options, cache) = Default::default();
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout,
        module,
        entry_point,
        compilation_options,
        cache,
    });
    let sink = buffer(device, wgpu::BufferUsages::STORAGE);
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: sink.as_entire_binding() }];
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label,
        layout: &pipeline.get_bind_group_layout(0),
        entries,
    });
    let (own_device, queue) = (device.clone(), queue.clone());
    let spin = move |rows: u32| {
        let mut encoder = own_device.create_command_encoder(&default());
        let mut pass = encoder.begin_compute_pass(&default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(256, rows, 1);
        drop(pass);
        queue.submit([encoder.finish()]);
    };
    let time_of_a_row = |_| {
        let start = Instant::now();
        spin(64);
        device.poll(wgpu::PollType::wait_indefinitely()).expect("finished ballast");
        start.elapsed() / 64
    };
    let rows = BETWEEN_FRAMES.div_duration_f32((0..50).map(time_of_a_row).min().unwrap_or(BETWEEN_FRAMES)) as u32;
    move || spin(rows + 1)
}

/// The median of a frame in milliseconds. `plugins` are added to the app, and `add_sea` is given the camera.
/// The last frame is saved as `picture`.
pub fn time(
    msaa: Msaa,
    picture: &str,
    plugins: impl FnOnce(&mut App),
    add_sea: impl FnOnce(&mut World, Entity),
) -> f64 {
    let mut app = App::new();
    let defaults = DefaultPlugins.set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    app.add_plugins(
        defaults
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<bevy::log::LogPlugin>()
            .disable::<PipelinedRenderingPlugin>(),
    );
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    plugins(&mut app);
    app.finish();
    app.cleanup();
    let device = app.world().resource::<RenderDevice>().wgpu_device().clone();
    let queue = app.world().resource::<RenderQueue>().clone();
    let (watch, keep_busy) = (Stopwatch::install(&mut app, &device), ballast(&device, &queue));

    let world = app.world_mut();
    let screen = world.add_asset(Image::new_target_texture(1920, 1080, wgpu::TextureFormat::Rgba8UnormSrgb, None));
    let view = Transform::from_xyz(20.0, 5.5, 24.0).looking_at(Vec3::new(0.0, 0.3, 0.0), Vec3::Y);
    let camera = world.spawn((Camera3d::default(), RenderTarget::from(screen.clone()), msaa, view)).id();
    world.insert_resource(ClearColor(Color::srgb(0.48, 0.68, 0.84)));
    let turn = Quat::from_euler(EulerRot::XYZ, -0.8, -0.5, 0.0);
    world.spawn((DirectionalLight { illuminance: 18_000.0, ..default() }, Transform::from_rotation(turn)));
    let post = Mesh3d(world.add_asset(Cylinder::new(0.25, 5.0)));
    let paint = MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::srgb(0.95, 0.32, 0.08)));
    for x in [-9.0, -3.0, 3.0, 9.0] {
        world.spawn((post.clone(), paint.clone(), Transform::from_xyz(x, 1.5, 0.0)));
    }
    add_sea(world, camera);

    let frame = |app: &mut App| {
        keep_busy();
        app.update();
        watch.ticks(&device)
    };
    let mut ticks: Vec<u64> = (0..WARM_UP + COUNTED).map(|_| frame(&mut app)).collect::<Vec<_>>().split_off(WARM_UP);
    app.world_mut().spawn(Screenshot::image(screen)).observe(save_to_disk(std::path::PathBuf::from(picture)));
    (0..8).for_each(|_| _ = frame(&mut app));
    ticks.sort();
    ticks[COUNTED / 2] as f64 * f64::from(queue.get_timestamp_period()) / 1e6
}

/// Prints what a sea adds to the scene, with Bevy's usual MSAA and with none.
pub fn report(name: &str, plugins: impl Fn(&mut App), add_sea: impl Fn(&mut World, Entity)) {
    for msaa in [Msaa::Sample4, Msaa::Off] {
        let picture = format!("{name}.png");
        let (empty, whole) = (time(msaa, &picture, |_| {}, |_, _| {}), time(msaa, &picture, &plugins, &add_sea));
        println!("{name}, {} samples: {:.2} ms, on top of the scene's {empty:.2}", msaa.samples(), whole - empty);
    }
}
