//! What an opened file is for, where the user has not said.

use std::path::Path;

use glam::Vec3;
use minamo_renderer::Pixels;
use minamo_renderer::decode::Content;

use crate::media;
use crate::scene::Role;

const SKY_WORDS: [&str; 7] = ["skybox", "cubemap", "panorama", "equirect", "equirectangular", "hdri", "envmap"];

const TERRAIN_WORDS: [&str; 4] = ["heightmap", "heightfield", "dem", "dtm"];

/// The roles to try, in order. A name only suggests one: cameras name photographs `HDR` and `Panorama` too.
pub fn likely_roles(path: &Path) -> &'static [Role] {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let has = |words: &[&str]| name.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word));
    let holds_light =
        path.extension().is_some_and(|end| ["hdr", "exr"].iter().any(|hdr| end.eq_ignore_ascii_case(hdr)));
    if path.is_dir() {
        &[Role::Sky]
    } else if (name.contains("normal") || has(&["nrm"])) && holds_normals(path) {
        &[Role::NormalMap]
    } else if has(&TERRAIN_WORDS) {
        &[Role::Terrain]
    } else if holds_light || has(&SKY_WORDS) {
        // Any shape but a sky's is refused as one.
        &[Role::Sky, Role::Image]
    } else {
        &[Role::Image]
    }
}

/// Whether its pixels point straight out on average. Some maps leave blue empty.
fn holds_normals(path: &Path) -> bool {
    let Ok(image) = media::open_still(path, Content::Numbers, None) else { return false };
    let (sum, count) = match image.pixels() {
        Pixels::Srgb(all) => {
            (all.iter().map(|[r, g, b, _]| glam::dvec3((*r).into(), (*g).into(), (*b).into()) / 255.0).sum(), all.len())
        }
        Pixels::Linear(all) => {
            (all.iter().map(|pixel| Vec3::from_slice(pixel).as_dvec3()).sum::<glam::DVec3>(), all.len())
        }
    };
    let mean = sum / count as f64;
    (mean.truncate() - 0.5).abs().max_element() < 0.06 && !(0.02..0.7).contains(&mean.z)
}
