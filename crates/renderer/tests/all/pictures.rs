//! Picture files as people have them.

use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, imageops};
use minamo_renderer::{Image, Pixels};
use minamo_testkit::{assert_fails, check};

fn encode(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(vec![]);
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png_with(image: &RgbImage, add: impl FnOnce(&mut PngEncoder<&mut Vec<u8>>)) -> Image {
    let mut bytes = vec![];
    let mut encoder = PngEncoder::new(&mut bytes);
    add(&mut encoder);
    encoder.write_image(image, image.width(), image.height(), image::ExtendedColorType::Rgb8).unwrap();
    Image::decode(&bytes).unwrap()
}

#[test]
fn all_eight_orientations_come_out_upright() {
    let upright = RgbImage::from_fn(3, 2, |x, y| Rgb([x as u8 * 100, y as u8 * 200, 7]));
    let (mirrored, quarter) = (imageops::flip_horizontal(&upright), imageops::rotate270(&upright));
    let stored = [
        upright.clone(),
        mirrored.clone(),
        imageops::rotate180(&upright),
        imageops::flip_vertical(&upright),
        imageops::rotate270(&mirrored),
        quarter,
        imageops::rotate90(&mirrored),
        imageops::rotate90(&upright),
    ];
    for (orientation, stored) in (1..).zip(stored) {
        let exif =
            [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0".as_slice(), &[orientation, 0, 0, 0, 0, 0, 0, 0]].concat();
        assert_eq!(
            png_with(&stored, |encoder| encoder.set_exif_metadata(exif).unwrap()),
            png_with(&upright, |_| ()),
            "{orientation}"
        );
    }
}

#[test]
fn colour_profiles_are_converted() {
    // sRGB's red, as each space has it.
    for (profile, red) in
        [(moxcms::ColorProfile::new_display_p3(), [234, 51, 35]), (moxcms::ColorProfile::new_adobe_rgb(), [219, 0, 0])]
    {
        let image = png_with(&RgbImage::from_pixel(1, 1, Rgb(red)), |encoder| {
            encoder.set_icc_profile(profile.encode().unwrap()).unwrap()
        });
        let [r, g, b, _] = image.to_srgb()[0];
        assert!(r > 252 && g < 6 && b < 6, "{r} {g} {b}");
    }
}

#[test]
fn every_depth_and_format_opens_and_a_damaged_one_says_so() {
    let grey = DynamicImage::from(RgbImage::from_fn(17, 9, |x, _| Rgb([x as u8 * 8 + 40; 3])));
    let forms = [
        (grey.to_luma8().into(), ImageFormat::Png),
        (grey.to_luma_alpha16().into(), ImageFormat::Png),
        (grey.to_rgb16().into(), ImageFormat::Png),
        (grey.to_luma8().into(), ImageFormat::Jpeg),
        (grey.clone(), ImageFormat::WebP),
        (grey.clone(), ImageFormat::Gif),
        (grey.clone(), ImageFormat::Bmp),
        (grey.to_rgb16().into(), ImageFormat::Tiff),
    ];
    for (image, format) in forms {
        let bytes = encode(&image, format);
        check!(Image::decode(&bytes).unwrap().to_srgb()[10][1].abs_diff(120), <= 2, "{format:?}");
        assert_fails(Image::decode(&bytes[..bytes.len() - 20]), "damaged or cut short");
    }
    let folder = tempfile::tempdir().unwrap();
    grey.save(folder.path().join("a.TGA")).unwrap();
    assert_eq!(Image::open(folder.path().join("a.TGA")).unwrap().to_srgb()[10][1], 120);
    let rgbe = Image::decode(b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x82").unwrap();
    assert_eq!(rgbe.pixels(), &Pixels::Linear(vec![[2.0, 1.0, 0.5, 1.0]]));
    assert_fails(Image::decode(&[]), "empty");
    assert_fails(Image::decode(b"<svg></svg>"), "no PNG");
    assert_fails(Image::decode(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 90000 +X 90000\n"), "268 megapixels");
}

#[track_caller]
fn assert_color(image: &Image, expected: [u8; 3]) {
    let found = image.to_srgb()[0];
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 3), "{found:?} is not {expected:?}");
}

#[test]
fn a_png_is_read_by_its_highest_colour_chunk() {
    let file = |color: [u8; 3], chunks: &[(&[u8; 4], &[u8])]| {
        let mut bytes = vec![];
        let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().unwrap();
        chunks.iter().for_each(|(name, body)| writer.write_chunk(png::chunk::ChunkType(**name), body).unwrap());
        writer.write_image_data(&color).and_then(|()| writer.finish()).unwrap();
        bytes
    };
    let (linear, usual) = ((b"gAMA", &100_000_u32.to_be_bytes()[..]), (b"gAMA", &45_455_u32.to_be_bytes()[..]));
    let p3 = [31270_u32, 32900, 68000, 32000, 26500, 69000, 15000, 6000].map(u32::to_be_bytes).concat();
    let cases = [
        (file([46, 128, 255], &[linear]), [118, 188, 255]),
        (file([10, 20, 30], &[usual]), [10, 20, 30]),
        (file([46, 128, 255], &[(b"sRGB", &[0]), linear]), [46, 128, 255]),
        (file([234, 51, 35], &[usual, (b"cHRM", &p3)]), [255, 0, 0]),
        (file([234, 51, 35], &[(b"cICP", &[12, 13, 0, 1]), linear]), [255, 0, 0]),
        (file([148; 3], &[(b"cICP", &[9, 16, 0, 1])]), [255; 3]),
    ];
    cases.iter().for_each(|(bytes, expected)| assert_color(&Image::decode(bytes).unwrap(), *expected));
    assert_color(&Image::decode_data(&cases[0].0).unwrap(), [46, 128, 255]);
}

#[test]
fn inks_are_mixed_by_their_profile() {
    use moxcms::{ColorProfile, DataColorSpace, LutDataType, LutStore, LutType, LutWarehouse, ProfileClass};
    // A press whose cyan alone prints a grey of L* 50, and on which every other mixture is white.
    let corner = |index: u8| [if index == 0b1000 { 0x7f80 } else { 0xff00 }, 0x8000, 0x8000];
    let straight =
        |channels: usize| LutStore::Store16((0..=255).map(|level| level * 257).cycle().take(256 * channels).collect());
    let mut press = ColorProfile::default();
    (press.color_space, press.pcs, press.profile_class) =
        (DataColorSpace::Cmyk, DataColorSpace::Lab, ProfileClass::OutputDevice);
    press.lut_a_to_b_perceptual = Some(LutWarehouse::Lut(LutDataType {
        num_input_channels: 4,
        num_output_channels: 3,
        num_clut_grid_points: 2,
        matrix: moxcms::Matrix3d::IDENTITY,
        num_input_table_entries: 256,
        num_output_table_entries: 256,
        input_table: straight(4),
        clut_table: LutStore::Store16((0..16).flat_map(corner).collect()),
        output_table: straight(3),
        lut_type: LutType::Lut16,
    }));
    let (profile, cyan) = (press.encode().unwrap(), [255, 0, 0, 0].repeat(64));

    for layout in [jpeg_encoder::ColorType::Cmyk, jpeg_encoder::ColorType::CmykAsYcck] {
        let mut jpeg = vec![];
        let mut encoder = jpeg_encoder::Encoder::new(&mut jpeg, 100);
        encoder.add_icc_profile(&profile).and_then(|()| encoder.encode(&cyan, 8, 8, layout)).unwrap();
        assert_color(&Image::decode(&jpeg).unwrap(), [119; 3]);
    }
    let mut file = std::io::Cursor::new(vec![]);
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    let mut page = encoder.new_image::<tiff::encoder::colortype::CMYK8>(8, 8).unwrap();
    page.encoder().write_tag(tiff::tags::Tag::IccProfile, &profile[..]).unwrap();
    page.write_data(&cyan).unwrap();
    assert_color(&Image::decode(file.get_ref()).unwrap(), [119; 3]);
}

#[test]
fn an_exr_shows_its_finished_picture_whatever_its_channels_are_called() {
    use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, WritableImage};
    let open = |channels: &[(&str, f32)]| {
        let channel = |&(name, value): &(&str, f32)| AnyChannel::new(name, FlatSamples::F32(vec![value]));
        let mut file = std::io::Cursor::new(vec![]);
        let image =
            exr::prelude::Image::from_channels((1, 1), AnyChannels::sort(channels.iter().map(channel).collect()));
        image.write().to_buffered(&mut file).unwrap();
        Image::decode(file.get_ref()).map(|image| image.pixels().clone())
    };
    let layers = [("View.Albedo.R", 9.0), ("View.Albedo.G", 9.0), ("View.Albedo.B", 9.0), ("View.Normal.Y", 9.0)];
    let finished =
        [("View.Combined.R", 1.0), ("View.Combined.G", 0.5), ("View.Combined.B", 0.25), ("View.Combined.A", 0.5)];
    let cases = [
        (vec![("Y", 0.18)], [0.18, 0.18, 0.18, 1.0]),
        (vec![("Y", 0.25), ("A", 0.5)], [0.5; 4]),
        (vec![("G", 3.0)], [3.0, 3.0, 3.0, 1.0]),
        ([layers, finished].concat(), [2.0, 1.0, 0.5, 0.5]),
        ([&finished[..], &[("R", 0.1), ("G", 0.2), ("B", 0.3)]].concat(), [0.1, 0.2, 0.3, 1.0]),
    ];
    for (channels, expected) in cases {
        assert_eq!(open(&channels).unwrap(), Pixels::Linear(vec![expected]), "{channels:?}");
    }
    assert_fails(open(&[("u", 0.0), ("v", 0.0)]), "no red, green and blue");
}

#[test]
fn an_exr_is_read_by_its_primaries_and_its_pixels_shape() {
    use exr::prelude::{SpecificChannels, Vec2, WritableImage, attribute::Chromaticities};
    let open = |color: (f32, f32, f32), points: Option<[(f32, f32); 4]>, pixel_aspect: f32| {
        let columns = SpecificChannels::rgb(|Vec2(x, _)| if x < 2 { color } else { (0.0, 0.0, 0.0) });
        let (mut image, mut file) = (exr::prelude::Image::from_channels((4, 4), columns), std::io::Cursor::new(vec![]));
        let points = points.map(|points| points.map(Vec2::from));
        image.attributes.chromaticities =
            points.map(|[red, green, blue, white]| Chromaticities { red, green, blue, white });
        image.attributes.pixel_aspect = pixel_aspect;
        image.write().to_buffered(&mut file).unwrap();
        Image::decode(file.get_ref())
    };
    // Half of sRGB's red, in XYZ and in ACES.
    let xyz = [(1.0, 0.0), (0.0, 1.0), (0.0, 0.0), (1.0 / 3.0, 1.0 / 3.0)];
    let aces = [(0.7347, 0.2653), (0.0, 1.0), (0.0001, -0.077), (0.32168, 0.33767)];
    assert_color(&open((0.2062, 0.1063, 0.00967), Some(xyz), 1.0).unwrap(), [188, 0, 0]);
    assert_color(&open((0.21982, 0.04489, 0.00877), Some(aces), 1.0).unwrap(), [188, 0, 0]);

    let wide = open((4.0, 0.0, 0.0), None, 2.0).unwrap();
    let Pixels::Linear(pixels) = wide.pixels() else { panic!("an EXR is linear") };
    assert_eq!(wide.size(), [8, 4]);
    assert_eq!(pixels[..8].iter().map(|pixel| pixel[0]).collect::<Vec<_>>(), [4.0, 4.0, 4.0, 3.0, 1.0, 0.0, 0.0, 0.0]);
    assert_eq!(open((1.0, 0.0, 0.0), None, 0.5).unwrap().size(), [4, 8]);
}

/// One row of two pixels. Each of `strips` is a plane, and `tags` are the bits, the photometric code, and any others.
fn tiff_of<K: tiff::encoder::TiffKind>(
    strips: &[&[u8]],
    bits: &[u16],
    photometric: u16,
    tags: &[(tiff::tags::Tag, &[u16])],
) -> Vec<u8> {
    use tiff::tags::Tag;
    let mut file = std::io::Cursor::new(vec![]);
    let mut encoder = tiff::encoder::TiffEncoder::<_, K>::new_generic(&mut file).unwrap();
    let mut page = encoder.image_directory().unwrap();
    let offsets: Vec<u16> = strips.iter().map(|strip| page.write_data(*strip).unwrap() as u16).collect();
    let lengths: Vec<u16> = strips.iter().map(|strip| strip.len() as u16).collect();
    let usual: [(Tag, &[u16]); 8] = [
        (Tag::ImageWidth, &[2]),
        (Tag::ImageLength, &[1]),
        (Tag::BitsPerSample, bits),
        (Tag::SamplesPerPixel, &[bits.len() as u16]),
        (Tag::PhotometricInterpretation, &[photometric]),
        (Tag::PlanarConfiguration, &[strips.len().min(2) as u16]),
        (Tag::StripOffsets, &offsets),
        (Tag::StripByteCounts, &lengths),
    ];
    usual.iter().chain(tags).for_each(|(tag, values)| page.write_tag(*tag, *values).unwrap());
    page.finish().unwrap();
    file.into_inner()
}

#[test]
fn a_tiff_opens_with_a_palette_in_grey_premultiplied_or_big() {
    use tiff::encoder::{TiffKindBig, TiffKindStandard};
    use tiff::tags::Tag;
    let (red, blue) = ([200, 0, 0, 255], [0, 0, 100, 255]);
    let palette = |bits: u16| {
        let mut map = vec![0; 3 << bits];
        (map[1], map[(2 << bits) + 2]) = (200 * 257, 100 * 256);
        map
    };
    let (premultiplied, straight) = ((Tag::ExtraSamples, &[1][..]), (Tag::ExtraSamples, &[2][..]));
    let deep = [0x8080_u16, 0xffff, 0x3333, 0x3333].map(u16::to_ne_bytes).concat();
    for tiff in [tiff_of::<TiffKindStandard>, tiff_of::<TiffKindBig>] {
        let cases = [
            (tiff(&[&[200, 0, 0, 0, 0, 100]], &[8; 3], 2, &[]), [red, blue]),
            (tiff(&[&[200, 0, 0, 0, 0, 100]], &[8; 3], 2, &[(Tag::Orientation, &[2])]), [blue, red]),
            (tiff(&[&[1, 2]], &[8], 3, &[(Tag::ColorMap, &palette(8))]), [red, blue]),
            (tiff(&[&[0x12]], &[4], 3, &[(Tag::ColorMap, &palette(4))]), [red, blue]),
            (tiff(&[&[0x40]], &[1], 0, &[]), [[255; 4], [0, 0, 0, 255]]),
            (tiff(&[&[90, 255, 30, 51]], &[8; 2], 1, &[straight]), [[90, 90, 90, 255], [30, 30, 30, 51]]),
            (tiff(&[&[90, 30], &[255, 51]], &[8; 2], 1, &[premultiplied]), [[90, 90, 90, 255], [150, 150, 150, 51]]),
            (tiff(&[&deep], &[16; 2], 1, &[premultiplied]), [[128, 128, 128, 255], [255, 255, 255, 51]]),
            (tiff(&[&[40, 20, 0, 51, 0, 0, 0, 0]], &[8; 4], 2, &[premultiplied]), [[200, 100, 0, 51], [0; 4]]),
        ];
        for (index, (file, expected)) in cases.iter().enumerate() {
            assert_eq!(
                Image::decode(file).map(|image| image.to_srgb().to_vec()).ok(),
                Some(expected.to_vec()),
                "{index}"
            );
        }
        assert_fails(Image::decode(&tiff(&[&[1, 2]], &[8], 3, &[(Tag::ColorMap, &palette(4))])), "palette");
        assert_fails(Image::decode(&tiff(&[&[0; 6]], &[8; 3], 8, &[])), "CIELab");
    }
}
