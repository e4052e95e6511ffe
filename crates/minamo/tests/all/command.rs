//! The `minamo` command, run as a user runs it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use image::{AnimationDecoder, Rgba, RgbaImage};
use minamo_testkit::check;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let pattern = minamo_testkit::pattern(97, 61);
        RgbaImage::from_raw(97, 61, pattern.to_srgb().as_flattened().into())
            .unwrap()
            .save(folder.path("in.png"))
            .unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `line` is split at spaces, and `~` stands for a space within a word.
    pub fn command(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(line.split_whitespace().map(|word| word.replace('~', " ")))
            .current_dir(self.0.path())
            .env("XDG_RUNTIME_DIR", self.0.path());
        command
    }

    pub fn minamo(&self, line: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_minamo"), line)
    }

    pub fn run(&self, line: &str) -> String {
        succeed(&mut self.minamo(line))
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, status: i32, words: &str) {
        assert_refused(self.minamo(line).output().unwrap(), status, words);
    }

    pub fn open(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = std::fs::read_dir(self.0.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn assert_refused(output: Output, status: i32, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && message.contains(words), "{}: {message}", output.status);
}

pub fn mean_gap(a: &RgbaImage, b: &RgbaImage) -> f32 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter().zip(b.iter()).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / a.len() as f32
}

pub fn example(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_BIN_EXE_minamo"))
        .with_file_name("examples")
        .join(name)
        .with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "the example {name} is not built; run the tests with --workspace");
    path
}

#[test]
fn a_calm_render_is_the_picture_whatever_its_name_and_size() {
    let folder = Folder::new();
    let cut_out = RgbaImage::from_fn(33, 7, |x, y| Rgba([x as u8 * 7, 200, y as u8 * 30, 40 + x as u8 * 6]));
    for (picture, name) in [(cut_out, "水面 é.JPG"), (RgbaImage::from_pixel(1, 1, Rgba([9, 99, 199, 255])), "dot.dat")]
    {
        picture.save_with_format(folder.path(name), image::ImageFormat::Png).unwrap();
        for target in ["click-wave", "touch-ripple", "grab-ripple:shockwave"] {
            folder.run(&format!("render {target} --image {} --time 0 --out out.png", name.replace(' ', "~")));
            assert!(
                folder.open("out.png").iter().zip(picture.iter()).all(|(a, b)| a.abs_diff(*b) <= 1),
                "{target} on {name}"
            );
        }
    }
}

#[test]
fn a_range_of_frames_equals_those_of_the_whole_clip_and_of_an_animation() {
    let folder = Folder::new();
    let clip = "render click-wave:rain --image in.png --duration 1 --fps 12";
    for rest in ["--out all/%04d.png", "--frames 7-8 --out part/%04d.png", "--out a.apng", "--out a.gif"] {
        folder.run(&format!("{clip} {rest}"));
    }
    folder.run("render click-wave:rain --image in.png --time 0.75 --out still.png");
    assert_eq!(std::fs::read_dir(folder.path("part")).unwrap().count(), 2);
    assert!(
        folder.open("part/0008.png") == folder.open("all/0008.png")
            && folder.open("still.png") == folder.open("all/0009.png")
    );

    let file = |name| std::io::BufReader::new(std::fs::File::open(folder.path(name)).unwrap());
    let apng = image::codecs::png::PngDecoder::new(file("a.apng"))
        .unwrap()
        .apng()
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    let gif = image::codecs::gif::GifDecoder::new(file("a.gif")).unwrap().into_frames().collect_frames().unwrap();
    for (frames, allowed) in [(apng, 0.0), (gif, 3.0)] {
        assert!(
            frames.len() == 12
                && (frames.iter().map(|frame| Duration::from(frame.delay()).as_secs_f32()).sum::<f32>() - 1.0).abs()
                    < 0.005
        );
        // Dithering trades the error of single pixels for a true colour over a few.
        let [written, drawn] =
            [frames[11].buffer(), &folder.open("all/0011.png")].map(|frame| image::imageops::blur(frame, 1.5));
        check!(mean_gap(&written, &drawn), <= allowed);
    }
}

#[test]
fn a_loops_last_step_is_like_any_other_and_the_look_keeps_with_size() {
    let folder = Folder::new();
    folder.run("render click-wave:rain --image in.png --duration 1 --fps 60 --loop --out %d.png");
    let step = |frame: u32| {
        mean_gap(&folder.open(&format!("{frame}.png")), &folder.open(&format!("{}.png", (frame + 1) % 60)))
    };
    assert!(
        (0.8..1.25).contains(&(step(59) / step(58))) && (0.8..1.25).contains(&(step(59) / step(0))),
        "{} {} {}",
        step(58),
        step(59),
        step(0)
    );

    [(400, 1.5), (800, 1.5), (800, 1.4)].into_iter().for_each(|(width, time)| {
        _ = folder
            .run(&format!("render click-wave --size {width}x{} --time {time} --out {width}-{time}.png", width / 2))
    });
    let shrunk = |name| image::imageops::thumbnail(&folder.open(name), 100, 50);
    check!(mean_gap(&shrunk("400-1.5.png"), &shrunk("800-1.5.png")), < mean_gap(&shrunk("800-1.4.png"), &shrunk("800-1.5.png")));
}

#[test]
fn heights_and_normals_are_written_for_other_engines() {
    let folder = Folder::new();
    let red = |name: &str| image::open(folder.path(name)).unwrap().into_rgb32f();
    folder.run("render click-wave:classic --size 64x64 --touch 0.5,0.5@0 --time 1 --out a.exr --height-out h.exr");
    assert!(
        red("h.exr").dimensions() == (256, 256)
            && (red("h.exr").get_pixel(140, 128)[0] - 0.14581).abs() < 1e-4
            && red("a.exr").width() == 64
    );

    folder.run(
        "render water:classic --size 20x10 --time 2 --duration 1 --fps 2 --height-out h%d.exr --normal-out n%d.png",
    );
    let w = |x: f32| ((2.0 * x - 1.0).abs() * 12.0 + 2.5).sin();
    assert!(
        red("h1.exr")
            .enumerate_pixels()
            .all(|(x, y, height)| (height[0] - 0.05 * (w((x as f32 + 0.5) / 20.0) + w((y as f32 + 0.5) / 10.0))).abs()
                < 1e-5)
    );
    assert!(
        folder.open("n1.png").pixels().all(|normal| normal[2] > 240) && folder.open("n1.png") != folder.open("n0.png")
    );
}

#[test]
fn animations_play_on_the_scenes_clock_with_no_ffmpeg() {
    let folder = Folder::new();
    let frames = [(50, 100), (150, 300), (250, 200)]
        .map(|(red, delay)| (RgbaImage::from_pixel(8, 8, Rgba([red, 0, 0, 255])), delay));
    let create = |name: &str| std::fs::File::create(folder.path(name)).unwrap();
    let timed = |(pixels, delay)| image::Frame::from_parts(pixels, 0, 0, image::Delay::from_numer_denom_ms(delay, 1));
    image::codecs::gif::GifEncoder::new(create("blink.gif")).encode_frames(frames.clone().map(timed)).unwrap();

    let mut apng = png::Encoder::new(create("blink.png"), 8, 8);
    apng.set_color(png::ColorType::Rgba);
    apng.set_animated(3, 0).unwrap();
    let mut apng = apng.write_header().unwrap();
    let chunk = |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let mut webp = [&b"WEBP"[..], &chunk(b"VP8X", &[2, 0, 0, 0, 7, 0, 0, 7, 0, 0]), &chunk(b"ANIM", &[0; 6])].concat();
    for (pixels, delay) in &frames {
        apng.set_frame_delay(*delay as u16, 1000).and_then(|()| apng.write_image_data(pixels)).unwrap();
        let mut still = std::io::Cursor::new(vec![]);
        pixels.write_to(&mut still, image::ImageFormat::WebP).unwrap();
        let place = [0, 0, 0, 0, 0, 0, 7, 0, 0, 7, 0, 0, *delay as u8, (delay >> 8) as u8, 0, 2];
        webp.extend(chunk(b"ANMF", &[&place, &still.get_ref()[12..]].concat()));
    }
    apng.finish().unwrap();
    std::fs::write(folder.path("blink.webp"), chunk(b"RIFF", &webp)).unwrap();

    for name in ["blink.gif", "blink.png", "blink.webp"] {
        succeed(
            folder
                .minamo(&format!("render touch-ripple --image {name} --no-touches --duration 0.8 -o %d.png"))
                .env("PATH", ""),
        );
        let reds: Vec<u8> = (0..8).map(|frame| folder.open(&format!("{frame}.png"))[(4, 4)][0]).collect();
        assert_eq!(reds, [50, 150, 150, 150, 250, 250, 50, 150], "{name}");
    }
}

#[test]
fn an_svg_is_drawn_at_the_frames_size_and_sixteen_bits_reach_an_exr() {
    let folder = Folder::new();
    let shapes =
        "<rect width='4' height='4' fill='#c83c28'/><text x='5' y='3.5' font-size='4' font-family='Lost'>M</text>";
    let logo = format!(
        "\u{feff}<?xml version='1.0'?><svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 4'>{shapes}</svg>"
    );
    std::fs::write(folder.path("logo.svg"), logo).unwrap();
    folder.run("render touch-ripple --image logo.svg --no-touches --size 500x200 -o out.png");
    let out = folder.open("out.png");
    assert_eq!((out[(199, 100)].0, out[(200, 100)][3]), ([200, 60, 40, 255], 0));
    check!(out.enumerate_pixels().filter(|(x, _, pixel)| *x > 240 && pixel[3] == 255).count(), > 1000, "the letter");

    let ramp = image::ImageBuffer::from_fn(256, 4, |x, _| image::Rgb([20_000 + 20 * x as u16; 3]));
    for name in ["deep.png", "deep.tif"] {
        ramp.save(folder.path(name)).unwrap();
        folder.run(&format!("render touch-ripple --image {name} --no-touches -o out.exr"));
        let light = image::open(folder.path("out.exr")).unwrap().into_rgb32f();
        for (found, stored) in light.iter().zip(ramp.iter()) {
            check!((found / minamo_core::srgb_to_linear(f32::from(*stored) / 65535.0) - 1.0).abs(), < 0.002, "{name}");
        }
    }
}

#[test]
fn a_scene_file_and_a_preset_file_render_as_their_options_do() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("scenes")).unwrap();
    let scene = "\u{feff}image = '../in.png'\r\nsize = [200, 80]\r\ntime = 1\r\ntouches = ['0.3,0.5@0.2']\r\n[[pane]]\r\neffect = 'click-wave'\r\n[[pane]]\r\neffect = 'Touch-Ripple'\r\nparams.grey = true\r\n";
    std::fs::write(folder.path("scenes/s.toml"), scene).unwrap();
    std::fs::write(folder.path("p.toml"), "effect = 'touch-ripple'\n[params]\ngrey = true").unwrap();
    folder.run("render scenes/s.toml --out a.png");
    for rest in ["touch-ripple --set grey=true", "touch-ripple:p.toml"] {
        folder.run(&format!(
            "render click-wave {rest} --image in.png --size 200x80 --time 1 --touch 0.3,0.5@0.2 --out b.png"
        ));
        assert!(folder.open("a.png") == folder.open("b.png"));
    }
    std::fs::write(folder.path("bad.toml"), "[[pane]]\neffect = 'water'\nscenry = 'lake'").unwrap();
    for path in [r"C:\Users\me\in.png", r"pictures\floor.png"] {
        std::fs::write(folder.path("w.toml"), format!("image = \"{path}\"\n[[pane]]\neffect = 'water'")).unwrap();
        folder.refuses("render w.toml --out a.png", 1, "backslashes");
    }
    folder.refuses(
        "render bad.toml --out a.png",
        1,
        "bad.toml: line 3: there is no key `scenry`; did you mean `scenery`?",
    );
}

#[test]
fn mistakes_get_one_plain_sentence_at_once() {
    let folder = Folder::new();
    std::fs::write(folder.path("empty.png"), "").unwrap();
    let cases = [
        ("watr", 1, "did you mean `water`?"),
        ("water:ocaen", 1, "did you mean `ocean`?"),
        ("water --set fom=1", 1, "did you mean `foam`?"),
        ("water --set foam=inf", 1, "from 0 to 2"),
        ("click-wave --set resolution=99999", 1, "16 to 8192"),
        ("click-wave --image gone.png", 1, "cannot read gone.png"),
        ("click-wave --image empty.png", 1, "empty"),
        ("click-wave --duration 1", 1, "number the name"),
        ("click-wave --duration 99999 --fps 1000", 1, "past the limit"),
        ("click-wave --normal-out ./out.png", 1, "both named"),
        ("touch-ripple --height-out h.exr", 1, "has heights"),
        ("water --size 0x5", 2, "from 1 to 16384"),
        ("water --size 99999x99999", 2, "from 1 to 16384"),
        ("water --time -1", 2, "seconds"),
        ("water --touch nan,0@0", 2, "U,V@T"),
        ("water --drag 0,0@2:1,1@1", 2, "ends before it starts"),
    ];
    cases
        .into_iter()
        .for_each(|(line, status, words)| folder.refuses(&format!("render {line} --out out.png"), status, words));
    assert_refused(folder.minamo("render all --out a.png").env("WGPU_BACKEND", "noop").output().unwrap(), 1, "install");
    assert_eq!(folder.names(), ["empty.png", "in.png"]);
    let params: serde_json::Value = serde_json::from_str(&folder.run("params touch-ripple --json")).unwrap();
    assert!(params[0]["name"] == "duration" && params[0]["unit"] == "s" && params[0]["range"][1] == 30);
}

#[test]
fn every_example_moves() {
    let folder = Folder::new();
    for name in ["click_wave", "click_wave_3d", "grab_ripple", "touch_ripple", "water", "compare"] {
        succeed(&mut folder.command(example(name), "--size 160x90 --duration 2 --fps 1 --out %d.png"));
        check!(mean_gap(&folder.open("0.png"), &folder.open("1.png")), > 0.1, "{name}");
    }
}

#[test]
fn the_light_is_set_by_options_and_kept_in_a_scene() {
    let folder = Folder::new();
    let render = |line: &str| {
        folder.run(&format!("render {line} --size 96x54 -o out.png"));
        folder.open("out.png")
    };
    let usual = render("water");
    let options = ["--sun -60,10", "--sun-strength 0", "--exposure -1.5", "--fog 0.1", "--fov 20"];
    options
        .into_iter()
        .for_each(|option| check!(mean_gap(&render(&format!("water {option}")), &usual), > 4.0, "{option}"));
    let light = "sun_angle = -60\nsun_height = 10\nsun-strength = 0\nexposure = -1.5\nfog = 0.1\nfov = 20";
    std::fs::write(folder.path("s.toml"), format!("[[pane]]\neffect = 'water'\n[pane.light]\n{light}")).unwrap();
    assert!(render("s.toml") == render(&format!("water {}", options.join(" "))));

    let scene = minamo::scene::Scene::from_targets(&[folder.path("s.toml").display().to_string()]).unwrap();
    scene.save(&folder.path("again.toml")).unwrap();
    assert_eq!(
        minamo::scene::Scene::from_targets(&[folder.path("again.toml").display().to_string()]).unwrap().panes,
        scene.panes
    );
    folder.refuses("render water --fov 500 -o out.png", 1, "from 5 to 120");
}

#[test]
fn ripples_that_never_fade_are_replayed_whole_or_refused() {
    let folder = Folder::new();
    let lossless = "render click-wave:classic --set loss=0 --set resolution=32 --size 64x64";
    folder.run(&format!("{lossless} --touch 0.5,0.5@0 --time 900 -o late.png"));
    folder.run(&format!("{lossless} --touch 0.5,0.5@0 --fps 0.1 --duration 910 -o step%d.png"));
    assert!(folder.open("late.png") == folder.open("step90.png"));
    folder.refuses(&format!("{lossless} --time 4000 -o later.png"), 1, "more than an hour");
    folder.refuses(&format!("{lossless} --duration 1 --loop -o loop.gif"), 1, "too long for a seamless loop");
}
