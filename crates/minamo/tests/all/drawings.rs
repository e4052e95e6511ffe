//! SVG files, and what they may link.

use image::{Rgba, RgbaImage};
use minamo::export::Export;
use minamo::player::{Output, Player};
use minamo::scene::Scene;
use minamo_testkit::{assert_fails, check};

use crate::command::Folder;

const RED: [u8; 4] = [200, 30, 40, 255];
const RENDER: &str = "render touch-ripple --no-touches -o out.png --image art/a.svg";

fn svg(shapes: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 200 40'>{shapes}</svg>")
}

fn linking(link: &str) -> String {
    svg(&format!("<image href='{link}' width='200' height='40' preserveAspectRatio='none'/>"))
}

impl Folder {
    fn write_art(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path("art/below")).unwrap();
        std::fs::write(self.path("art").join(name), bytes).unwrap();
    }

    fn draw(&self, drawing: impl AsRef<[u8]>) -> RgbaImage {
        self.write_art("a.svg", drawing);
        self.run(RENDER);
        self.open("out.png")
    }

    #[track_caller]
    fn refuses_drawing(&self, drawing: impl AsRef<[u8]>, words: &str) {
        self.write_art("a.svg", drawing);
        self.refuses(RENDER, 1, words);
    }
}

#[test]
#[cfg(unix)]
fn a_drawing_reads_nothing_outside_its_folder() {
    let folder = Folder::new();
    folder.write_art("below/inner.svg", linking("../../in.png"));
    std::os::unix::fs::symlink("../in.png", folder.path("art/alias.png")).unwrap();
    std::os::unix::fs::symlink("..", folder.path("art/up")).unwrap();
    let private = folder.path("in.png").display().to_string();
    let url = format!("file://{private}");
    for link in ["../in.png", "below/../../in.png", "%2e%2e/in.png", "alias.png", "up/in.png", &private, &url] {
        let filtered =
            format!("<filter id='f'><feImage href='{link}'/></filter><rect width='9' height='9' filter='url(#f)'/>");
        for drawing in [linking(link), svg(&filtered)] {
            folder.refuses_drawing(drawing, &format!("it links `{link}`: a drawing may read only files beside"));
        }
    }
    folder.refuses_drawing(linking("below/inner.svg"), "it links `../../in.png`");
    let embedded = linking(&private).replace('<', "%3C").replace('\'', "%27");
    folder.refuses_drawing(linking(&format!("data:image/svg+xml,{embedded}")), &format!("it links `{private}`"));
    assert!(!folder.path("out.png").exists());
}

#[test]
fn a_link_beside_or_below_shows_and_a_broken_one_is_an_error() {
    let folder = Folder::new();
    folder.write_art("inner.svg", svg("<rect width='200' height='40' fill='#c81e28'/>"));
    for name in ["my photo é.png", "below/scan.tif"] {
        RgbaImage::from_pixel(4, 4, Rgba(RED)).save(folder.path("art").join(name)).unwrap();
    }
    let url = format!("file://{}", folder.path("art/below/scan.tif").display());
    for link in ["my%20photo%20%C3%A9.png", "my photo é.png", "below/scan.tif?2", "below/../inner.svg", &url] {
        assert_eq!(folder.draw(linking(link))[(100, 20)].0, RED, "{link}");
    }

    folder.write_art("cut.png", &std::fs::read(folder.path("in.png")).unwrap()[..200]);
    for link in ["lost.png", "cut.png", "below", "a.svg", "https://example.invalid/a.png"] {
        folder.refuses_drawing(linking(link), &format!("it links `{link}`"));
    }
    folder.refuses_drawing(linking("data:image/png;base64,AAAA"), "it embeds a picture");
    folder.refuses_drawing(svg("<use href='inner.svg#shape'/>"), "it links `inner.svg#shape`");
}

#[test]
fn a_drawing_is_read_in_its_own_encoding() {
    let folder = Folder::new();
    let text = svg("<text y='30' font-size='30'>été</text>");
    let latin: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = folder.draw(&text);
    assert!(folder.draw([&b"<?xml version='1.0' encoding='ISO-8859-1'?>"[..], &latin].concat()) == expected);
    assert!(folder.draw(wide) == expected);
    folder.refuses_drawing(latin, "not valid UTF-8");
}

#[test]
fn each_generic_font_is_a_face_of_its_kind() {
    let folder = Folder::new();
    let write = |font: &str, text: &str| folder.draw(svg(&format!("<text y='30' style='font:{font}'>{text}</text>")));
    let ink = |picture: RgbaImage| picture.pixels().filter(|pixel| pixel[3] > 128).count();
    let end = |font: &str, text: &str| {
        write(font, text).enumerate_pixels().filter(|(.., pixel)| pixel[3] > 128).map(|(x, ..)| x).max().unwrap()
    };
    assert_eq!(end("30px monospace", "iii|"), end("30px monospace", "MMM|"));
    check!(end("30px sans-serif", "iii|") + 30, < end("30px sans-serif", "MMM|"));

    let plain = ink(write("30px sans-serif", "IIIII")) as f32;
    assert!(write("30px serif", "IIIII") != write("30px sans-serif", "IIIII"));
    check!(ink(write("bold 30px sans-serif", "IIIII")) as f32, > 1.2 * plain);
}

#[test]
fn a_css_variable_is_refused_where_it_would_change_the_shapes() {
    let folder = Folder::new();
    for shapes in
        ["<style>:root{--c:red} rect{fill:var(--c)}</style>", "<g style='stroke: var(--c)'/>", "<g fill='var(--c)'/>"]
    {
        folder.refuses_drawing(svg(shapes), "var() is not supported");
    }
    let harmless = "<rect width='200' height='40' fill='#c81e28' style='background-color:var(--page)'/>";
    assert_eq!(folder.draw(svg(harmless))[(9, 9)].0, RED);
}

#[test]
fn a_drawing_in_large_units_gets_the_pixels_of_a_4k_frame() {
    let map =
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 6400 3600'><rect width='3200' height='3600'/></svg>";
    let out = Folder::new().draw(map);
    assert_eq!((out.dimensions(), out[(1919, 9)][3], out[(1920, 9)][3]), ((3840, 2160), 255, 0));
}

#[test]
fn a_frame_is_within_the_limit_wherever_its_size_comes_from() {
    let mut scene = Scene::from_targets(&["touch-ripple".into()]).unwrap();
    scene.size = Some([16_384, 8_193]);
    let (folder, mut export) = (Folder::new(), Export::default());
    export.out = Some(folder.path("in.png/out.png"));
    let mut player = Player::new(&crate::gpu().0, Output::Straight);
    player.load(&scene).unwrap();
    assert_fails(export.run(&mut player, &scene, &|_, _| ()), "134 megapixels");
}
