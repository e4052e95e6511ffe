//! Pictures, skies and normal maps as people have them.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use image::{Rgb, RgbImage, imageops};
use minamo_core::Camera;
use minamo_renderer::{Geometry, Image, Sky};
use minamo_testkit::{Host, Rig, Shot, assert_fails, check};

#[test]
fn a_huge_picture_is_scaled_to_fit_and_does_not_alias() {
    let rig = Rig::with_limits(wgpu::Limits::downlevel_webgl2_defaults());
    let stripes = Image::from_fn(5001, 1999, |x, _| if x % 3 == 0 { [255; 4] } else { [0, 0, 0, 255] })
        .unwrap()
        .upload(&rig.device, &rig.queue)
        .unwrap();
    assert_eq!([stripes.texture().width(), stripes.texture().height()], [2048, 819]);
    let canvas = rig.canvas([130, 52]);
    assert!(
        rig.frame(&canvas, |encoder| rig.paint(encoder, &canvas, &stripes))
            .pixels
            .iter()
            .all(|color| (color.x - 1.0 / 3.0).abs() < 0.02)
    );
}

/// The sky, in eight directions above and below the horizon.
fn look_around(rig: &Rig, sky: &Sky) -> Shot {
    let canvas = rig.canvas([32; 2]);
    let mut host = Host::new(rig, &canvas.target, vec![]);
    host.sky = Some((sky.view.clone(), 1.0));
    let views = [1.0, -1.0]
        .into_iter()
        .flat_map(|y| [[1.0, 0.2], [-1.0, 0.2], [0.2, 1.0], [0.2, -1.0]].map(|[x, z]| [x, y, z]));
    let pixels = views.flat_map(|eye| {
        let camera = Camera::perspective(eye, Vec3::ZERO, 100.0, 1.0);
        rig.frame(&canvas, |encoder| host.draw(rig, &mut canvas.clear(encoder, wgpu::Color::TRANSPARENT), &camera))
            .pixels
    });
    Shot { size: [32, 256], pixels: pixels.collect() }
}

#[test]
fn every_layout_of_one_sky_gives_the_same_cubemap() {
    let color = |direction: Vec3| {
        Rgb((direction.normalize() * 0.5 + 0.5)
            .map(minamo_core::linear_to_srgb)
            .to_array()
            .map(|c| (c * 255.0).round() as u8))
    };
    // Each face as a camera sees it that turns from the front, -z: right, left, up, down, front, back.
    let views = [
        (Vec3::X, Vec3::Y),
        (Vec3::NEG_X, Vec3::Y),
        (Vec3::Y, Vec3::Z),
        (Vec3::NEG_Y, Vec3::NEG_Z),
        (Vec3::NEG_Z, Vec3::Y),
        (Vec3::Z, Vec3::Y),
    ];
    let faces = views.map(|(ahead, up)| {
        RgbImage::from_fn(64, 64, |x, y| {
            color(ahead + ahead.cross(up) * (x as f32 - 31.5) / 32.0 - up * (y as f32 - 31.5) / 32.0)
        })
    });
    let folder = tempfile::tempdir().unwrap();
    let mut paths = vec![];
    let layouts = [
        ([4, 3], [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]]),
        ([3, 4], [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [1, 3]]),
        ([6, 1], [0, 1, 2, 3, 4, 5].map(|i| [i, 0])),
        ([1, 6], [0, 1, 2, 3, 4, 5].map(|i| [0, i])),
    ];
    for ([columns, rows], cells) in layouts {
        let mut sheet = RgbImage::new(columns * 64, rows * 64);
        for (face, [x, y]) in faces.iter().zip(cells) {
            imageops::replace(
                &mut sheet,
                &if rows == 4 && y == 3 { imageops::rotate180(face) } else { face.clone() },
                x * 64,
                y * 64,
            );
        }
        paths.push(folder.path().join(format!("{columns}x{rows}.png")));
        sheet.save(paths.last().unwrap()).unwrap();
    }
    for names in [
        "posx negx posy negy posz negz",
        "px nx py ny pz nz",
        "Sky_Right Sky_Left Sky_Top Sky_Bottom Sky_Front Sky_Back",
    ] {
        paths.push(folder.path().join(names));
        std::fs::create_dir(paths.last().unwrap()).unwrap();
        names
            .split(' ')
            .zip(&faces)
            .for_each(|(name, face)| face.save(paths.last().unwrap().join(format!("{name}.PNG"))).unwrap());
    }
    let panorama = image::Rgb32FImage::from_fn(256, 128, |x, y| {
        let (turn, drop) = ((x as f32 - 127.5) / 256.0 * TAU, (y as f32 + 0.5) / 128.0 * PI);
        Rgb((Vec3::new(turn.sin() * drop.sin(), drop.cos(), -turn.cos() * drop.sin()) * 0.5 + 0.5).into())
    });
    for name in ["sky.hdr", "sky.exr"] {
        paths.push(folder.path().join(name));
        panorama.save(paths.last().unwrap()).unwrap();
    }

    let rig = Rig::new();
    let expected = look_around(&rig, &rig.direction_sky());
    for path in &paths {
        check!(look_around(&rig, &Sky::open(&rig.device, &rig.queue, path).unwrap()).largest_gap(&expected), < 12.0, "{path:?}");
    }
    let open = |image: Image| Sky::from_image(&rig.device, &rig.queue, &image);
    assert_fails(open(minamo_testkit::pattern(160, 90)), "no known layout");
    assert_fails(open(minamo_testkit::pattern(160, 120)), "corners are not blank");
    faces[0].save(paths[4].join("right.png")).unwrap();
    assert_fails(Sky::open(&rig.device, &rig.queue, &paths[4]), "name the same face");
}

#[test]
fn an_impossible_picture_or_mesh_is_refused() {
    assert_fails(Image::from_fn(0, 4, |_, _| [0; 4]), "1 pixel");
    assert_fails(Image::from_fn(100_000, 100_000, |_, _| [0; 4]), "268 megapixels");
    assert_fails(Geometry::new(&[[0.0; 3]], &[[0.0; 2]], &[0, 0, 5]), "index 5");
}
