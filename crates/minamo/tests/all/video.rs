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

#[test]
fn a_video_reads_only_itself() {
    let folder = Folder::new();
    folder.ffmpeg("-f lavfi -i testsrc=size=64x48:duration=1 -f lavfi -i sine=duration=1 -c:v mpeg2video private.ts");
    let refuses = |name: &str, bytes: &[u8], words: &str| {
        std::fs::write(folder.path(name), bytes).unwrap();
        for option in ["--image", "--mask"] {
            folder.refuses(&format!("render click-wave --size 8x8 {option} {name} -o out.mp4"), 1, words);
        }
    };
    let hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nprivate.ts\n#EXT-X-ENDLIST\n";
    refuses("hls.mp4", hls.as_bytes(), "links `private.ts`");
    refuses("concat.mp4", b"ffconcat version 1.0\nfile 'private.ts'\n", "links `private.ts`");
    // ffmpeg itself has to refuse one whose entry is not found beforehand.
    refuses("tab.mp4", b"ffconcat version 1.0\nfile\tprivate.ts\n", "holds `concat`");
    // To ffmpeg, this name means 1.png, 2.png and so on.
    std::fs::copy(folder.path("in.png"), folder.path("1.png")).unwrap();
    refuses("%d.png", b"\0\0\0\x10ftypavis\0\0\0\0", "holds `image2`");

    // A reference movie: its one data reference becomes an alias record, with the path in a field of type 2.
    folder.ffmpeg("-i private.ts -an -c:v qtrle whole.mov");
    let mut movie = std::fs::read(folder.path("whole.mov")).unwrap();
    let alias = [&[0; 150][..], b"\0\x02\0\x0a/whole.mov\xff\xff\0\0"].concat();
    let find = |movie: &[u8], name: &str| movie.windows(4).rposition(|word| word == name.as_bytes()).unwrap();
    for name in ["moov", "trak", "mdia", "minf", "dinf", "dref", "url "] {
        let at = find(&movie, name) - 4;
        let length = u32::from_be_bytes(movie[at..at + 4].try_into().unwrap()) + alias.len() as u32;
        movie[at..at + 4].copy_from_slice(&length.to_be_bytes());
    }
    let at = find(&movie, "url ");
    movie.splice(at..at + 8, [&b"alis\0\0\0\0"[..], &alias].concat());
    refuses("reference.mov", &movie, "links `/whole.mov`");
}

#[test]
fn a_lossless_avif_is_exact_and_an_animated_one_keeps_its_alpha() {
    use gamut_core::EncodeImage;
    let folder = Folder::new();
    let (picture, size) =
        (image::open(folder.path("in.png")).unwrap(), gamut_core::Dimensions { width: 97, height: 61 });
    let rgb = picture.to_rgb8();
    let avif = gamut_avif::AvifEncoder::lossless()
        .encode_to_vec(gamut_core::ImageRef::<gamut_core::Rgb8>::new(&rgb, size).unwrap());
    std::fs::write(folder.path("a.avif"), avif.unwrap()).unwrap();
    folder.run("render touch-ripple --image a.avif --no-touches -o out.png");
    assert!(folder.open("out.png") == image::DynamicImage::from(rgb).into_rgba8());

    // Two tracks, as libavif writes them. The cover grows by a quarter in each frame.
    let red = "color=red:s=64x64:r=5:d=0.6,format=yuv420p";
    let cover = "nullsrc=s=64x64:r=5:d=0.6,format=gray,geq=255*lt(X\\,16*N+16)";
    folder.ffmpeg(&format!(
        "-f lavfi -i {red} -f lavfi -i {cover} -map 0 -map 1 -c:v png -brand avis -f mp4 moving.avif"
    ));
    folder.run("render touch-ripple --image moving.avif --no-touches -o %d.png");
    for index in 0..3 {
        let (frame, edge) = (folder.open(&format!("{index}.png")), 16 * index + 16);
        let (inside, outside) = (frame[(edge - 1, 9)], frame[(edge, 9)]);
        assert!(inside[0] > 245 && inside[3] == 255 && outside[3] == 0, "{index}: {inside:?} {outside:?}");
    }
}

#[test]
fn interlaced_video_is_not_combed() {
    let folder = Folder::new();
    let bar = "nullsrc=s=160x96:r=50:d=0.4,format=gray,geq=255*between(X-6*N\\,0\\,20),format=yuv420p";
    for (name, codec) in [("a.mts", "libx264"), ("a.mpg", "mpeg2video -q:v 2")] {
        folder.ffmpeg(&format!(
            "-f lavfi -i {bar} -vf tinterlace=interleave_top,setfield=tff -flags +ildct+ilme -c:v {codec} {name}"
        ));
        folder.run(&format!("render touch-ripple --image {name} --no-touches -o {name}-frames/%d.png"));
        assert_eq!(std::fs::read_dir(folder.path(&format!("{name}-frames"))).unwrap().count(), 10);
        for index in 0..10 {
            let frame = folder.open(&format!("{name}-frames/{index}.png"));
            let teeth = (0..160).filter(|x| frame[(*x, 48)][1].abs_diff(frame[(*x, 49)][1]) > 100).count();
            assert!(teeth == 0 && frame[(12 * index + 10, 48)][1] > 200, "{name}, frame {index}: {teeth} teeth");
        }
    }
}

#[test]
fn a_clip_whose_rate_drifts_keeps_about_its_own_frames() {
    let folder = Folder::new();
    // In ticks of 1/600 s: from 30 a second to 24, and then 30 a second around a pause of two.
    for (times, frames) in [("if(lt(N\\,30)\\,20*N\\,25*N-150)", 88..93), ("20*N+1200*gte(N\\,45)", 149..152)] {
        let timing = format!("settb=1/600,setpts={times} -enc_time_base 1/600 -video_track_timescale 600");
        let mut encode = folder.command("ffmpeg", "-v error -y -f lavfi -i testsrc=size=32x32:rate=600:duration=0.15");
        let options = succeed(&mut folder.command("ffmpeg", "-v error -h full"));
        encode.args([if options.contains("-fps_mode") { "-fps_mode" } else { "-vsync" }, "passthrough"]);
        succeed(encode.args(format!("-vf {timing} -c:v libx264 -bf 0 drift.mov").split(' ')));
        folder.run("render touch-ripple --image drift.mov --no-touches -o frames/%d.png");
        let count = std::fs::read_dir(folder.path("frames")).unwrap().count();
        assert!(frames.contains(&count), "{times}: {count} frames");
        std::fs::remove_dir_all(folder.path("frames")).unwrap();
    }
}

#[test]
fn untagged_video_is_hd_by_its_width_too() {
    let folder = Folder::new();
    // Green of 191, as BT.709 has it.
    folder.ffmpeg("-f lavfi -i nullsrc=s=1280x64:d=0.08,format=yuv420p,geq=133:63:52 -c:v libx264 wide.mp4");
    folder.run("render touch-ripple --image wide.mp4 --no-touches --time 0 -o out.png");
    let found = folder.open("out.png")[(9, 9)];
    assert!(found.0.iter().zip([0, 191, 0]).all(|(a, b)| a.abs_diff(b) <= 3), "{found:?}");
}

#[test]
fn a_moving_stencil_goes_by_alpha_or_by_brightness_throughout() {
    let folder = Folder::new();
    let is_wet = |mask: &str, time: f32| {
        let render = format!("render click-wave --image in.png --time {time}");
        folder.run(&format!("{render} --no-touches -o calm.png"));
        folder.run(&format!("{render} --mask {mask} --touch 0.25,0.5@{} -o out.png", time - 0.2));
        folder.open("out.png") != folder.open("calm.png")
    };
    // Black, and opaque all over in the first second and the last.
    let wipe = "nullsrc=s=32x32:r=1:d=3,format=gbrap,geq=r=0:g=0:b=0:a=255*(1-eq(N\\,1)*gt(X\\,15))";
    for (name, codec) in [("wipe.mov", "qtrle"), ("wipe.png", "apng -f apng")] {
        folder.ffmpeg(&format!("-f lavfi -i {wipe} -c:v {codec} {name}"));
        assert!([0.3, 1.5, 2.7].iter().all(|time| is_wet(name, *time)), "{name}");
    }
    folder.ffmpeg("-f lavfi -i color=black:s=32x32:r=1:d=2 -pix_fmt argb -c:v qtrle opaque.mov");
    assert!(!is_wet("opaque.mov", 0.5));
}
