//! The default pictures, sky and normal map of Minamo's effects, as the bytes of their files.
//!
//! All are made by this crate's own code: `cargo run --release -p minamo-assets --example make`.

/// A bed of colourful pebbles. A square JPEG that tiles.
pub const PEBBLES: &[u8] = include_bytes!("../files/pebbles.jpg");

/// A postage stamp of a sunset over the sea. A 4:3 PNG with alpha.
pub const SPRITE: &[u8] = include_bytes!("../files/sprite.png");

/// A summer sky with sun and clouds. A 2:1 Radiance HDR panorama.
pub const SKY: &[u8] = include_bytes!("../files/sky.hdr");

/// The same sky, small and without its sun's full brightness, for web pages. A 2:1 JPEG panorama.
pub const SMALL_SKY: &[u8] = include_bytes!("../files/small_sky.jpg");

/// Ripples on water. A tangent-space normal map with green up, as a PNG that tiles.
pub const NORMAL_MAP: &[u8] = include_bytes!("../files/normal_map.png");
