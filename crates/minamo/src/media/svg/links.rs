//! The pictures within a drawing. It may come from a stranger, so it reads only beside or below itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use minamo_renderer::decode::{self, Content};
use resvg::usvg::{FontResolver, ImageKind};

use crate::media::{Kind, heif};

/// The picture that the drawing at `from` links.
pub fn follow(link: &str, from: Option<&Path>, font: &dyn FontResolver) -> Result<ImageKind> {
    let file = locate(link, from.context("as in a browser, a drawing within another may link no files")?)?;
    picture(&decode::read(&file)?, Some(&file), font)
}

fn locate(link: &str, drawing: &Path) -> Result<PathBuf> {
    const OUTSIDE: &str = "a drawing may read only files beside or below itself; move that one there, or embed it";
    let url = link.split(['?', '#']).next().unwrap_or(link);
    let path = ["file://localhost", "file://", "file:"].iter().find_map(|scheme| url.strip_prefix(scheme));
    let path = percent_encoding::percent_decode_str(path.unwrap_or(url)).decode_utf8()?.replace('\\', "/");
    // Windows would ask another machine about `//host/file`.
    ensure!(!path.contains("://") && !path.starts_with("//"), OUTSIDE);
    // A URL puts a slash before a drive's letter.
    let path = path.strip_prefix('/').filter(|rest| Path::new(rest).is_absolute()).unwrap_or(&path);

    let folder = std::path::absolute(drawing)?.parent().context("the drawing has no folder")?.canonicalize()?;
    let file = folder.join(path).canonicalize()?;
    ensure!(file.starts_with(&folder), OUTSIDE);
    ensure!(file.is_file(), "that is a folder or a device, not a file");
    Ok(file)
}

/// Decoded as any other input is, since resvg knows fewer formats, and no profile or orientation.
pub fn picture(bytes: &[u8], name: Option<&Path>, font: &dyn FontResolver) -> Result<ImageKind> {
    let image = match Kind::of_contents(bytes, name) {
        Kind::Heic => heif::decode_heic(bytes, Content::Color)?,
        Kind::Avif => heif::decode_avif(bytes, Content::Color)?,
        kind if kind == Kind::Svg || super::is_zipped(bytes) => {
            return super::parse(bytes, None, font).map(ImageKind::SVG);
        }
        _ => decode::decode(bytes, name, Content::Color)?,
    };
    let ([width, height], mut file) = (image.size(), vec![]);
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.to_srgb().as_flattened())?;
    writer.finish()?;
    Ok(ImageKind::PNG(Arc::new(file)))
}
