//! From a file's bytes to a mipmapped texture, beside the decoder alone. Each is timed at two sizes, ten times apart.

use std::time::Instant;

use anyhow::Result;
use image::{DynamicImage, ImageFormat, RgbImage};
use minamo_renderer::{Image, Sky};
use serde_json::json;

use super::{Bench, median, microseconds};

pub fn run(bench: &mut Bench) -> Result<()> {
    let (gpu, tile) = (bench.gpu.clone(), image::load_from_memory(minamo_assets::PEBBLES)?.into_rgb8());
    let files = [
        ("JPEG", ImageFormat::Jpeg, [1730, 1154]),
        ("HDR panorama", ImageFormat::Hdr, [1296, 648]),
        ("JPEG", ImageFormat::Jpeg, [5472, 3648]),
        ("HDR panorama", ImageFormat::Hdr, [4096, 2048]),
    ];
    for &(name, format, [width, height]) in bench.either(&files[..], &files[..2]) {
        let tiled = RgbImage::from_fn(width, height, |x, y| *tile.get_pixel(x % tile.width(), y % tile.height()));
        let (tiled, mut file) = (DynamicImage::from(tiled), std::io::Cursor::new(vec![]));
        if format == ImageFormat::Hdr { tiled.into_rgb32f().into() } else { tiled }.write_to(&mut file, format)?;

        let time = |load: &dyn Fn(&[u8]) -> Result<()>| {
            let once = |_| {
                let start = Instant::now();
                gpu.submit(|_| load(file.get_ref()))?;
                gpu.wait().map(|()| microseconds(start))
            };
            (0..bench.either(5, 1)).map(once).collect::<Result<_>>().map(median)
        };
        let ours = time(&|bytes| match format {
            ImageFormat::Hdr => Ok(Sky::from_image(&gpu.device, &gpu.queue, &Image::decode(bytes)?).map(drop)?),
            _ => Ok(Image::decode(bytes)?.upload(&gpu.device, &gpu.queue).map(drop)?),
        })?;
        let decoder = time(&|bytes| Ok(image::load_from_memory(bytes).map(drop)?))?;
        let what = format!("a {width} x {height} {name}");
        bench.report(&what, ours, Some(decoder), json!({ "baseline": "the decoder alone" }))?;
    }
    Ok(())
}
