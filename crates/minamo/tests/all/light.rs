//! Light on its way from a file to a file.

use image::{Rgb, Rgb32FImage, Rgba, Rgba32FImage, RgbaImage};
use minamo_core::{linear_to_srgb, srgb_to_linear};
use minamo_testkit::check;

use crate::command::Folder;

#[test]
fn a_flame_keeps_its_light_and_gains_no_cover() {
    let folder = Folder::new();
    let stripes = [[0.5, 0.25, 0.1, 0.0], [0.0, 0.0, 0.0, 1.0], [40.0, 8.0, 0.0, 0.0], [0.0; 4], [0.1, 0.2, 0.3, 0.5]];
    let flame = Rgba32FImage::from_fn(35, 8, |x, _| Rgba(stripes[x as usize / 7]));
    flame.save(folder.path("flame.exr")).unwrap();
    for target in ["click-wave", "grab-ripple:shockwave", "touch-ripple"] {
        folder.run(&format!("render {target} --image flame.exr --no-touches -o out.exr"));
        let out = image::open(folder.path("out.exr")).unwrap().into_rgba32f();
        for (found, given) in out.pixels().zip(flame.pixels()) {
            let is_near = found.0.iter().zip(given.0).all(|(a, b)| (a - b).abs() < 0.002 * b.max(1.0));
            assert!(is_near, "{target}: {found:?} is not {given:?}");
        }
        assert_eq!([out[(3, 4)][3], out[(17, 4)][3]], [0.0; 2], "{target}");
    }
    // A ripple mixes neighbours, which makes nothing brighter than they are.
    folder.run("render touch-ripple --image flame.exr --size 3500x80 --set shading=0 -o out.exr");
    check!(image::open(folder.path("out.exr")).unwrap().into_rgba32f().iter().copied().fold(0.0, f32::max), < 40.1);

    folder.run("render touch-ripple --image flame.exr --no-touches -o out.png");
    assert!(folder.open("out.png")[(3, 4)].0.iter().zip([255, 188, 124, 128]).all(|(a, b)| a.abs_diff(b) <= 1));
}

#[test]
fn a_dark_gradient_has_no_bands_and_its_dither_stands_still() {
    let folder = Folder::new();
    let level = |x: u32| 10.0 + x as f32 / 64.0;
    let ramp = Rgb32FImage::from_fn(256, 128, |x, _| Rgb([srgb_to_linear(level(x) / 255.0); 3]));
    ramp.save(folder.path("ramp.exr")).unwrap();
    folder.run("render touch-ripple --image ramp.exr --no-touches --duration 1 --fps 2 -o %d.png");
    let out = folder.open("0.png");
    for x in 0..256 {
        // Rounding alone is out by up to half a level.
        let mean = (0..128).map(|y| f32::from(out[(x, y)][1])).sum::<f32>() / 128.0;
        check!((mean - level(x)).abs(), < 0.2, "column {x}");
    }
    assert!(out == folder.open("1.png"));

    // So it is with a 3D scene's light: rounding alone would follow the EXR pixel for pixel.
    let night = "render water:ocean --no-props --exposure -5 --size 96x54";
    ["night.png", "night.exr"].iter().for_each(|out| drop(folder.run(&format!("{night} -o {out}"))));
    let light = image::open(folder.path("night.exr")).unwrap().into_rgb32f();
    let night = folder.open("night.png");
    let errors = night.pixels().zip(light.pixels()).map(|(a, b)| f32::from(a[2]) - 255.0 * linear_to_srgb(b[2]));
    check!(errors.filter(|error| (0.6..0.9).contains(&error.abs())).count(), > 96 * 54 / 20);
}

#[test]
fn every_level_of_eight_bits_comes_out_as_it_went_in() {
    let folder = Folder::new();
    let levels = RgbaImage::from_fn(256, 64, |x, _| Rgba([x as u8, 255 - x as u8, (x * 7) as u8, 255]));
    levels.save(folder.path("levels.png")).unwrap();
    for target in ["click-wave", "grab-ripple:shockwave", "touch-ripple"] {
        folder.run(&format!("render {target} --image levels.png --no-touches -o out.png"));
        let out = folder.open("out.png");
        assert_eq!(out.pixels().zip(levels.pixels()).find(|(found, given)| found != given), None, "{target}");
    }
}
