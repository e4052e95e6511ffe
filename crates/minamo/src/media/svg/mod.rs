//! SVG drawings. What resvg would leave out in silence is an error here.

mod fonts;
mod links;

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use minamo_renderer::{Image, Pixels};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontResolver, ImageHrefResolver, ImageKind, roxmltree};

/// The longest side that a drawing gets, however narrow it is beside the frame.
const MAX_SIDE: f32 = 16_384.0;

/// The most pixels that a drawing gets when no frame asks for more. Its own units may be anything, as on a map.
const MAX_OWN_PIXELS: f32 = 3840.0 * 2160.0;

/// Draws the file at `path` large enough to cover `frame`, or with none, at its own size.
pub fn rasterise(bytes: &[u8], path: &Path, frame: Option<[u32; 2]>) -> Result<Image> {
    let tree = parse(bytes, Some(path), &usvg::FontdbResolver::new(fonts::of_the_system))?;

    let own = glam::vec2(tree.size().width(), tree.size().height());
    let unframed = ((MAX_OWN_PIXELS / own.x).sqrt() / own.y.sqrt()).min(1.0);
    let scale = frame.map_or(unframed, |frame| (glam::UVec2::from(frame).as_vec2() / own).max_element());
    let size = (own * scale.min(MAX_SIDE / own.max_element())).round().max(glam::Vec2::ONE);
    let mut pixmap = Pixmap::new(size.x as u32, size.y as u32).context("the drawing is too large")?;
    resvg::render(&tree, Transform::from_scale(size.x / own.x, size.y / own.y), &mut pixmap.as_mut());

    let straight = pixmap.pixels().iter().map(|pixel| pixel.demultiply());
    let pixels = straight.map(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]).collect();
    Ok(Image::new(pixmap.width(), pixmap.height(), Pixels::Srgb(pixels))?)
}

/// A drawing within another has no `path`.
fn parse(bytes: &[u8], path: Option<&Path>, font: &dyn FontResolver) -> Result<usvg::Tree> {
    let bytes: Cow<'_, [u8]> =
        if is_zipped(bytes) { usvg::decompress_svgz(bytes).map_err(damaged)?.into() } else { bytes.into() };
    let text = text_of(&bytes)?;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&text, options).map_err(damaged)?;
    document.descendants().try_for_each(check_is_drawable)?;

    // A resolver can only say that it has no picture, so the first reason is kept aside.
    let failure = OnceLock::new();
    let note = |picture: Result<ImageKind>| picture.map_err(|error| failure.set(error)).ok();
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, bytes: Arc<Vec<u8>>, _, _| {
            note(links::picture(&bytes, None, font).context("it embeds a picture"))
        }),
        resolve_string: Box::new(|link, _, _| match link.trim() {
            "" => None,
            link => note(links::follow(link, path, font).with_context(|| format!("it links `{link}`"))),
        }),
    };
    let tree = usvg::Tree::from_xmltree(&document, &Default::default(), &usvg::Resolvers { image_href, font });
    failure.into_inner().map_or(tree.map_err(damaged), Err)
}

fn is_zipped(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

fn damaged(cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("the drawing is damaged or cut short ({cause})")
}

/// XML tells its encoding by a byte order mark, or else in its declaration.
fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let declaration = bytes.strip_prefix(b"<?xml").and_then(|rest| rest.split(|byte| *byte == b'>').next());
    let declaration = String::from_utf8_lossy(declaration.unwrap_or_default());
    let label = declaration.split_once("encoding").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    let declared =
        label.and_then(|label| Encoding::for_label(label.as_bytes())).map_or(UTF_8, Encoding::output_encoding);
    let (text, encoding, has_errors) = declared.decode(bytes);
    ensure!(!has_errors, "its text is not valid {}; save it as UTF-8", encoding.name());
    Ok(text)
}

fn check_is_drawable(node: roxmltree::Node<'_, '_>) -> Result<()> {
    if node.has_tag_name("use")
        && let Some(link) =
            node.attributes().find(|attribute| attribute.name() == "href").map(|href| href.value().trim())
    {
        ensure!(
            link.is_empty() || link.starts_with('#'),
            "it links `{link}`: `use` cannot take shapes from another file"
        );
    }

    // HTML within a drawing is never drawn.
    if node.ancestors().any(|node| node.has_tag_name("foreignObject")) {
        return Ok(());
    }
    let sheet = node.text().filter(|_| node.has_tag_name("style"));
    let rules = sheet.into_iter().chain(node.attribute("style")).flat_map(|css| css.split([';', '{', '}']));
    let attributes = node.attributes().map(|attribute| (attribute.name(), attribute.value()));
    for (property, value) in rules.filter_map(|rule| rule.split_once(':')).chain(attributes) {
        // Elsewhere, as in a font's name or the page's background, a variable leaves the shapes as they should be.
        const SHAPING: [&str; 8] = ["fill", "stroke", "color", "stop-", "flood-", "opacity", "transform", "font-size"];
        let property = property.trim();
        if value.contains("var(") && SHAPING.iter().any(|start| property.starts_with(start)) {
            bail!("CSS's var() is not supported; put a plain value in `{property}: {}`", value.trim());
        }
    }
    Ok(())
}
