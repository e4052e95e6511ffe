//! The command, and what holds across the effects. They are one program, so wgpu is linked once.

mod bad_input;
mod coast;
mod command;
mod controls;
mod declarations;
mod drawings;
mod files;
mod flow;
mod guest;
mod hosts;
mod idle_settings;
mod imports;
mod keys;
mod light;
mod released;
mod resaving;
mod saved;
mod scenes;
mod shots;
mod time;
mod video;
mod views;
mod window;

/// A device for the command's own types, and a rig on it.
fn gpu() -> (minamo::gpu::Gpu, minamo_testkit::Rig) {
    let gpu = minamo::gpu::Gpu::with(&minamo_testkit::ADAPTER, Default::default(), Default::default()).unwrap();
    let rig = minamo_testkit::Rig { device: gpu.device.clone(), queue: gpu.queue.clone() };
    (gpu, rig)
}
