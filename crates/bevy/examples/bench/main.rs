//! Our side of the comparisons with other Bevy water: the sea's time a frame, and heights beside bevy_water's.
//! `scripts/bevy bench` runs this and bevy-aqua's side. Give `sea` or `queries` to run only that.

mod queries;
mod scene;

use bevy::prelude::*;
use bevy_minamo::*;

/// wgpu 30's way.
fn read_mapped(buffer: &wgpu::Buffer) -> Vec<u8> {
    buffer.get_mapped_range(..).expect("a mapped buffer").to_vec()
}

fn main() {
    let only = std::env::args().nth(1);
    if only.as_deref() != Some("sea") {
        queries::report();
    }
    if only.as_deref() != Some("queries") {
        let add_sea = |world: &mut World, _| _ = world.spawn(Water(WaterParams::from_wind(14.0, 60_000.0)));
        scene::report("minamo", |app| _ = app.add_plugins(MinamoPlugin), add_sea);
    }
}
