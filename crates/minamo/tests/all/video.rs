//! Video in and out. `scripts/test-ffmpeg` runs these on the oldest and the newest ffmpeg too.

use image::{Rgba, RgbaImage};
use minamo_testkit::check;

use crate::command::{Folder, assert_refused, succeed};

impl Folder {
    pub fn ffmpeg(&self, line: &str) {
        succeed(&mut self.command("ffmpeg", &format!("-v error -y {line}")));
    }

    /// Whether each tenth of a second of a clip has sound.
    fn sounding(&self, name: &str) -> String {
        self.ffmpeg(&format!("-i {name} -ac 1 -ar 8000 -f s8 sound.raw"));
        let samples = std::fs::read(self.path("sound.raw")).unwrap();
        let is_loud = |tenth: &[u8]| tenth[300..500].iter().any(|sample| (*sample as i8).abs() > 3);
        samples.chunks_exact(800).map(|tenth| if is_loud(tenth) { '#' } else { '.' }).collect()
    }
}

#[test]
fn video_keeps_colour_alpha_timing_and_sound() {
    let folder = Folder::new();
    let probe = |name: &str| {
        succeed(&mut folder.command("ffprobe", &format!("-v error -count_frames -show_streams file:{name}")))
    };
    RgbaImage::from_fn(65, 37, |x, _| Rgba([220, 40, 90, if x < 40 { 255 } else { 0 }]))
        .save(folder.path("flat.png"))
        .unwrap();
    for name in ["-a.mp4", "http:b.webm", "c.mov"] {
        folder.run(&format!(
            "render touch-ripple --image flat.png --no-touches --duration 0.5 --fps 23.976 --out={name}"
        ));
        assert!(
            ["color_space=bt709", "nb_read_frames=12", "r_frame_rate=24000/1001"]
                .iter()
                .all(|fact| probe(name).contains(fact)),
            "{}",
            probe(name)
        );
        folder.run(&format!("render touch-ripple --image={name} --time 0 --out back.png"));
        let (inside, outside) = (folder.open("back.png")[(10, 10)], folder.open("back.png")[(60, 10)]);
        assert!(
            inside.0.iter().zip([220, 40, 90, 255]).all(|(a, b)| a.abs_diff(b) <= 3)
                && (outside[3] == 0) != name.ends_with("mp4"),
            "{name}: {inside:?}"
        );
    }

    succeed(&mut folder.command("ffmpeg", "-v error -f lavfi -i testsrc=size=64x48:rate=25:duration=14 -f lavfi -i sine=duration=14 -pix_fmt yuv420p talk.mp4"));
    folder.run("render touch-ripple --image talk.mp4 --out out.mp4");
    assert!(probe("out.mp4").contains("nb_read_frames=350") && probe("out.mp4").contains("codec_name=aac"));
    folder.run("render touch-ripple --image talk.mp4 --out all/%d.png");
    folder.run("render touch-ripple --image talk.mp4 --frames 331 --out part/%d.png");
    assert!(folder.open("part/331.png") == folder.open("all/331.png"));

    assert_refused(
        folder.minamo("render touch-ripple --size 8x8 --out x.mp4").env("PATH", "").output().unwrap(),
        1,
        "install ffmpeg",
    );
}

#[test]
fn hdr_video_shows_white_as_white_and_keeps_its_highlights() {
    let folder = Folder::new();
    // BT.2408's levels for diffuse white and for a grey card, and then 1,000 nits.
    for (curve, levels) in [("arib-std-b67", [0.75, 0.38, 1.0]), ("smpte2084", [0.58, 0.38, 0.7518])] {
        let bars =
            image::ImageBuffer::from_fn(96, 32, |x, _| image::Rgb([(levels[x as usize / 32] * 65535.0) as u16; 3]));
        bars.save(folder.path("bars.png")).unwrap();
        let tags = format!("setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc={curve}");
        let options = format!("-colorspace bt2020nc -color_primaries bt2020 -color_trc {curve}");
        folder.ffmpeg(&format!(
            "-i bars.png -vf scale=out_color_matrix=bt2020,format=yuv420p10le,{tags} {options} -c:v ffv1 hdr.mkv"
        ));
        for format in ["exr", "png"] {
            folder.run(&format!("render touch-ripple --image hdr.mkv --no-touches -o out.{format}"));
        }
        let light = image::open(folder.path("out.exr")).unwrap().into_rgb32f();
        for (x, nits) in [(16, 203.0), (48, 26.0), (80, 1000.0)] {
            check!((light[(x, 16)][1] * 203.0 / nits - 1.0).abs(), < 0.04, "{curve} at {nits} nits");
        }
        let [white, highlight] = [16, 80].map(|x| folder.open("out.png")[(x, 16)][1]);
        assert!((235..250).contains(&white) && highlight == 255, "{curve}: {white}, {highlight}");
    }
}

#[test]
fn webm_opens_with_no_stated_length_and_with_vp8s_alpha() {
    let folder = Folder::new();
    RgbaImage::from_fn(64, 32, |x, _| Rgba([255, 0, 0, if x < 32 { 255 } else { 0 }]))
        .save(folder.path("half.png"))
        .unwrap();
    folder.ffmpeg("-loop 1 -r 10 -t 1.2 -i half.png -c:v libvpx -pix_fmt yuva420p -auto-alt-ref 0 -live 1 live.webm");
    folder.run("render touch-ripple --image live.webm --no-touches -o frames/%d.png");
    assert_eq!(std::fs::read_dir(folder.path("frames")).unwrap().count(), 12);
    let last = folder.open("frames/11.png");
    assert!(last[(10, 10)][0] > 245 && last[(10, 10)][3] > 250 && last[(50, 10)][3] < 5);
}

#[test]
fn sound_keeps_its_place_beside_the_picture_in_every_repeat() {
    let folder = Folder::new();
    let (picture, sound) = ("-f lavfi -i testsrc=size=64x48:rate=10:duration=2", "-f lavfi -i sine=duration=1");
    folder.ffmpeg(&format!("{picture} -itsoffset 0.5 {sound} -c:a flac late_sound.mkv"));
    folder.ffmpeg(&format!("-itsoffset 0.5 {picture} {sound} -c:a flac late_picture.mkv"));
    folder.ffmpeg(&format!("{picture} {sound} -af pan=5.1(side)|FC=c0 -c:a ac3 surround.mp4"));
    let cases = [
        ("late_sound.mkv --duration 4", "a.mp4", ".....##########..........##########....."),
        ("late_sound.mkv --duration 4 --frames 12-29", "a.mov", "###..........#####"),
        ("late_picture.mkv", "a.mov", "#####..............."),
        ("surround.mp4", "a.webm", "##########.........."),
    ];
    // conda-forge's ffmpeg 4.4 was built without Opus.
    let has_opus = succeed(&mut folder.command("ffmpeg", "-v error -encoders")).contains("libopus");
    for (input, out, expected) in cases.into_iter().filter(|(_, out, _)| has_opus || *out != "a.webm") {
        folder.run(&format!("render touch-ripple --image {input} -o {out}"));
        assert_eq!(folder.sounding(out), expected, "{input}");
    }
}

#[test]
fn a_seek_gives_the_frames_that_playing_does_in_any_container() {
    let folder = Folder::new();
    let (picture, sound) = ("-f lavfi -i testsrc=size=64x48:rate=25:duration=14", "-f lavfi -i sine=duration=15");
    let files = [
        ("a.wmv", "", "-c:v wmv2 -c:a wmav2"),
        ("a.avi", "", "-c:v libx264 -bf 3 -g 40 -pix_fmt yuv420p -c:a pcm_s16le"),
        ("b.avi", "", "-c:v mpeg4 -bf 2 -c:a pcm_s16le"),
        ("a.mkv", "-itsoffset 0.62", "-c:v libx264 -g 30 -pix_fmt yuv420p -c:a flac"),
        ("a.mts", "", "-c:v libx264 -g 100 -pix_fmt yuv420p -c:a ac3 -f mpegts"),
        ("a.mpg", "", "-c:v mpeg2video -bf 2 -c:a mp2"),
    ];
    for (name, delay, codecs) in files {
        folder.ffmpeg(&format!("{delay} {picture} {sound} {codecs} {name}"));
        let render = format!("render touch-ripple --image {name} --no-touches --duration 14");
        folder.run(&format!("{render} -o all/%d.png"));
        folder.run(&format!("{render} --frames 338-341 -o part/%d.png"));
        let frame = |folder_name: &str, index: u32| folder.open(&format!("{folder_name}/{index}.png"));
        assert!((338..=341).all(|index| frame("part", index) == frame("all", index)), "{name}");
        assert!(frame("all", 338) != frame("all", 339) && frame("all", 0) != frame("all", 1), "{name}");
    }
}

#[test]
fn what_phones_save_opens_whole_upright_and_in_its_colours() {
    let folder = Folder::new();
    for name in ["adobe_rgb.heic", "unlabelled.heic", "adobe_rgb.avif", "ten_bit_p3.avif", "tiled_and_turned.avif"] {
        let bytes = std::fs::read(format!("{}/tests/phone/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        std::fs::write(folder.path("photo"), &bytes).unwrap();
        folder.run("render touch-ripple --image photo --no-touches -o out.png");
        let out = folder.open("out.png");
        assert_eq!(out.dimensions(), (192, 128), "{name}");
        let alpha = if name == "unlabelled.heic" { 255 } else { 128 };
        let quarters = [[200, 60, 40, 255], [40, 160, 60, 255], [40, 80, 200, 255], [255, 255, 255, alpha]];
        for (index, expected) in (0..).zip(quarters) {
            let found = out[(48 + index % 2 * 96, 32 + index / 2 * 64)];
            assert!(found.0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 6), "{name}: {found:?}");
        }
        std::fs::write(folder.path("photo"), &bytes[..bytes.len() - 60]).unwrap();
        folder.refuses("render touch-ripple --image photo -o out.png", 1, "damaged or cut short");
    }
}

#[test]
fn a_gif_holds_only_what_changes_and_plays_as_its_frames() {
    use image::AnimationDecoder;
    let folder = Folder::new();
    // The second has transparency, which comes and goes.
    for (target, share) in [("click-wave --set drop_size=0.02", 0.3), ("touch-ripple", 1.0)] {
        let clip = format!("render {target} --size 200x150 --touch 0.3,0.5@0.1 --fps 10 --duration 1");
        ["a.gif", "f%d.png", "one.gif --frames 5-5"]
            .iter()
            .for_each(|out| drop(folder.run(&format!("{clip} -o {out}"))));
        let [all, one] = ["a.gif", "one.gif"].map(|name| std::fs::read(folder.path(name)).unwrap());
        assert!(all.len() as f64 <= share * 10.5 * one.len() as f64, "{} and {}", all.len(), one.len());
        let frames = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(all))
            .unwrap()
            .into_frames()
            .collect_frames()
            .unwrap();
        assert_eq!(frames.len(), 10);
        for (index, frame) in frames.iter().enumerate() {
            let exact = image::open(folder.path(&format!("f{index}.png"))).unwrap().into_rgba8();
            let pairs = || frame.buffer().pixels().zip(exact.pixels());
            assert!(pairs().all(|(shown, exact)| (shown[3] >= 128) == (exact[3] >= 128)));
            let errors =
                pairs().filter(|(shown, _)| shown[3] > 0).map(|(shown, exact)| u32::from(shown[1].abs_diff(exact[1])));
            assert!(errors.sum::<u32>() < 5 * 200 * 150);
        }
    }
}

#[test]
fn the_open_sea_can_do_without_its_buoy() {
    let folder = Folder::new();
    let reds = |option: &str| {
        folder.run(&format!("render water:ocean --size 160x90 {option} -o sea.png"));
        image::open(folder.path("sea.png"))
            .unwrap()
            .into_rgb8()
            .pixels()
            .filter(|pixel| pixel[0] / 2 > pixel[2])
            .count()
    };
    assert!(reds("") > 5 && reds("--no-props") == 0);
}
