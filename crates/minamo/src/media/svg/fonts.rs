//! The fonts of a drawing's text.

use resvg::usvg::fontdb::{Database, Family, Query};

/// The usual faces of Windows, macOS and Linux. The last of each comes with the program, so that no text vanishes.
const SERIF: [&str; 7] =
    ["Times New Roman", "Times", "Liberation Serif", "Noto Serif", "DejaVu Serif", "FreeSerif", "Ubuntu"];
const SANS: [&str; 7] = ["Arial", "Helvetica", "Liberation Sans", "Noto Sans", "DejaVu Sans", "FreeSans", "Ubuntu"];
const MONO: [&str; 7] =
    ["Consolas", "Menlo", "Liberation Mono", "Noto Sans Mono", "DejaVu Sans Mono", "FreeMono", "Hack"];

/// fontdb gives each generic family a name without looking whether that font is installed.
pub fn of_the_system() -> Database {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let built_in = egui::FontDefinitions::default().font_data;
    for name in ["Ubuntu-Light", "Hack"] {
        fonts.load_font_data(built_in[name].font.as_ref().as_ref().to_vec());
    }
    let is_installed =
        |name: &&str| fonts.query(&Query { families: &[Family::Name(name)], ..Default::default() }).is_some();
    let [serif, sans, mono] = [SERIF, SANS, MONO].map(|names| names.into_iter().find(is_installed).unwrap_or_default());
    let cursive =
        ["Comic Sans MS", "Apple Chancery", "Comic Neue", "Z003"].into_iter().find(is_installed).unwrap_or(sans);
    let fantasy = ["Impact", "Papyrus"].into_iter().find(is_installed).unwrap_or(sans);
    fonts.set_serif_family(serif);
    fonts.set_sans_serif_family(sans);
    fonts.set_monospace_family(mono);
    fonts.set_cursive_family(cursive);
    fonts.set_fantasy_family(fantasy);
    fonts
}
