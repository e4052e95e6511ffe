//! Makes the files in `assets/files`. With names as arguments, it makes only those.

mod noise;
mod normal_map;
mod paint;
mod pebbles;
mod sky;
mod sprite;

use std::path::Path;

fn main() -> image::ImageResult<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("files");
    let names: Vec<String> = std::env::args().skip(1).collect();
    let wanted = |name: &str| names.is_empty() || names.iter().any(|given| given == name);
    if wanted("pebbles") {
        pebbles::make().save_jpeg(&folder.join("pebbles.jpg"))?;
    }
    if wanted("sprite") {
        sprite::make().to_srgb().save(folder.join("sprite.png"))?;
    }
    if wanted("normal_map") {
        normal_map::make().save(folder.join("normal_map.png"))?;
    }
    if wanted("sky") {
        let sky = sky::make();
        sky.to_linear().save(folder.join("sky.hdr"))?;
        sky.halved().save_jpeg(&folder.join("small_sky.jpg"))?;
    }
    Ok(())
}
