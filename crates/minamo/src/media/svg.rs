use std::path::Path;

use anyhow::{Context, Result, anyhow};
use minamo_renderer::{Image, Pixels};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, fontdb};

/// The longest side that a drawing gets, however narrow it is beside the frame.
const MAX_SIDE: f32 = 16_384.0;

/// Draws the file at `path` large enough to cover `frame`, or with none, at its own size.
pub fn rasterise(bytes: &[u8], path: &Path, frame: Option<[u32; 2]>) -> Result<Image> {
    let options = usvg::Options { resources_dir: path.parent().map(Into::into), ..Default::default() };
    let resolvers = usvg::Resolvers { font: &usvg::FontdbResolver::new(fonts), ..Default::default() };
    let tree = usvg::Tree::from_data(bytes, &options, &resolvers)
        .map_err(|error| anyhow!("the drawing is damaged or cut short ({error})"))?;

    let own = glam::vec2(tree.size().width(), tree.size().height());
    let scale = frame.map_or(1.0, |frame| (glam::UVec2::from(frame).as_vec2() / own).max_element());
    let size = (own * scale.min(MAX_SIDE / own.max_element())).round().max(glam::Vec2::ONE);
    let mut pixmap = Pixmap::new(size.x as u32, size.y as u32).context("the drawing is too large")?;
    resvg::render(&tree, Transform::from_scale(size.x / own.x, size.y / own.y), &mut pixmap.as_mut());

    let straight = pixmap.pixels().iter().map(|pixel| pixel.demultiply());
    let pixels = straight.map(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]).collect();
    Ok(Image::new(pixmap.width(), pixmap.height(), Pixels::Srgb(pixels))?)
}

/// The system's fonts. Text whose font is missing gets the serif one, and would vanish if that were missing too.
fn fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    if fonts.query(&fontdb::Query { families: &[fontdb::Family::Serif], ..Default::default() }).is_none() {
        fonts
            .load_font_data(egui::FontDefinitions::default().font_data["Ubuntu-Light"].font.as_ref().as_ref().to_vec());
        fonts.set_serif_family("Ubuntu");
    }
    fonts
}
