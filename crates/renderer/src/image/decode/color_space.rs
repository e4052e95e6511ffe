//! What a file's numbers mean, and the way from them to sRGB or to linear light.

use std::io::Cursor;

use glam::{Mat3, Vec3};
use image::{DynamicImage, ImageDecoder};
use minamo_core::{Result, srgb_to_linear};
use moxcms::{Chromaticity, ColorPrimaries, ColorProfile, DataColorSpace, Layout};

use super::Content;
use crate::{Image, Pixels, parallel};

/// The brightness in nits that becomes 1: diffuse white, as BT.2408 has it.
const HDR_WHITE: f32 = 203.0;

/// From CIE XYZ, whose numbers are absolute, so that its nominal white is not made the screen's.
const FROM_XYZ: Mat3 = Mat3::from_cols(
    Vec3::new(3.240_97, -0.969_244, 0.055_63),
    Vec3::new(-1.537_383, 1.875_968, -0.203_977),
    Vec3::new(-0.498_611, 0.041_555, 1.056_972),
);

/// Pixels that a thread converts at a time.
const RUN: usize = 4096;

/// What a file's numbers mean.
#[derive(Clone)]
pub enum ColorSpace {
    /// They are no colour. Eight bits of each are kept.
    Numbers,
    /// What a file that says nothing has.
    Srgb,
    /// An ICC profile says.
    Profile(Box<ColorProfile>),
    /// A curve leads to linear light, and then a matrix to sRGB's primaries.
    Described(Curve, Mat3),
}

/// From encoded values to linear light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Curve {
    Srgb,
    Power(f32),
    Pq,
    Hlg,
}

impl ColorSpace {
    /// The space of the file that `decoder` has begun to read.
    pub fn of(file: &[u8], decoder: &mut impl ImageDecoder) -> Self {
        let profile = decoder.icc_profile().ok().flatten().map(|bytes| Self::from_icc(&bytes));
        let mut png = png::Decoder::new_with_limits(Cursor::new(file), png::Limits { bytes: usize::MAX });
        png.set_ignore_iccp_chunk(true);
        let Ok(png) = png.read_info() else { return profile.unwrap_or(Self::Srgb) };
        // PNG ranks its chunks in this order.
        let info = png.info();
        let coded = info.coding_independent_code_points;
        let coded = coded.map(|codes| Self::from_codes(codes.color_primaries, codes.transfer_function));
        coded.or(profile).or(info.srgb.map(|_| Self::Srgb)).unwrap_or_else(|| {
            // Programs write 1 / 2.2 to mean sRGB.
            let gamma = info.gama_chunk.map(|gamma| gamma.into_value());
            let gamma = gamma.filter(|gamma| *gamma > 0.0 && (gamma - 1.0 / 2.2).abs() > 0.01);
            let matrix = info.chrm_chunk.map_or(Mat3::IDENTITY, |chunk| {
                let points = [chunk.red, chunk.green, chunk.blue, chunk.white];
                matrix_to_srgb(points.map(|(x, y)| [x.into_value(), y.into_value()]))
            });
            Self::described(gamma.map_or(Curve::Srgb, |gamma| Curve::Power(1.0 / gamma)), matrix)
        })
    }

    /// As in viewers, a profile that cannot be read leaves the colours as they are.
    pub fn from_icc(profile: &[u8]) -> Self {
        ColorProfile::new_from_slice(profile).map_or(Self::Srgb, |profile| Self::Profile(profile.into()))
    }

    /// From the code points of H.273, which video, HEIC, AVIF and PNG's `cICP` share.
    pub fn from_codes(primaries: u8, transfer: u8) -> Self {
        let curve = match transfer {
            4 => Curve::Power(2.2),
            5 => Curve::Power(2.8),
            8 => Curve::Power(1.0),
            16 => Curve::Pq,
            18 => Curve::Hlg,
            // Players show television's curve as they do sRGB's.
            _ => Curve::Srgb,
        };
        let (mut profile, usual) = (ColorProfile::new_srgb(), ColorProfile::new_srgb().cicp);
        if let Some((color_primaries, usual)) = primaries.try_into().ok().zip(usual) {
            profile.update_rgb_colorimetry_from_cicp(moxcms::CicpProfile { color_primaries, ..usual });
        }
        const XYZ: u8 = 10;
        Self::described(curve, if primaries == XYZ { FROM_XYZ } else { matrix_of(&profile) })
    }

    fn described(curve: Curve, matrix: Mat3) -> Self {
        let is_srgb = curve == Curve::Srgb && matrix.abs_diff_eq(Mat3::IDENTITY, 2e-3);
        if is_srgb { Self::Srgb } else { Self::Described(curve, matrix) }
    }

    /// This space for colour, and none for numbers.
    pub fn if_color(self, content: Content) -> Self {
        if content == Content::Color { self } else { Self::Numbers }
    }

    /// Whether it holds light brighter than white.
    pub fn is_hdr(&self) -> bool {
        matches!(self, Self::Described(Curve::Pq | Curve::Hlg, _))
    }

    /// Samples of eight bits become sRGB bytes, and deeper ones linear light.
    pub fn convert(&self, samples: DynamicImage) -> Result<Image> {
        let (width, height, color) = (samples.width(), samples.height(), samples.color());
        let is_deep = color.bytes_per_pixel() > color.channel_count();
        let pixels = match (samples, self) {
            (DynamicImage::ImageRgb32F(rgb), _) => Pixels::Linear(with_alpha(&rgb, 1.0)),
            (DynamicImage::ImageRgba32F(rgba), _) => Pixels::Linear(in_fours(rgba.into_raw())),
            (samples, Self::Numbers) => Pixels::Srgb(bytes_of(samples)),
            (samples, Self::Described(curve, matrix)) => {
                let light = Pixels::Linear(to_linear(&in_fours(samples.into_rgba16().into_raw()), *curve, *matrix));
                match is_deep || self.is_hdr() {
                    true => light,
                    false => Pixels::Srgb(Image::new(width, height, light)?.to_srgb().into_owned()),
                }
            }
            (samples, _) if is_deep => {
                let mut pixels = in_fours(samples.into_rgba16().into_raw());
                self.apply_profile(&mut pixels, ColorProfile::create_transform_16bit);
                Pixels::Linear(to_linear(&pixels, Curve::Srgb, Mat3::IDENTITY))
            }
            (samples, _) => {
                let mut pixels = bytes_of(samples);
                self.apply_profile(&mut pixels, ColorProfile::create_transform_8bit);
                Pixels::Srgb(pixels)
            }
        };
        Image::new(width, height, pixels)
    }

    fn apply_profile<T: Copy + Default + Send>(&self, pixels: &mut [[T; 4]], create: CreateTransform<T>) {
        let Self::Profile(profile) = self else { return };
        let layout = match profile.color_space {
            DataColorSpace::Rgb => Layout::Rgba,
            DataColorSpace::Gray => Layout::GrayAlpha,
            _ => return,
        };
        let Ok(transform) = create(profile, layout, &ColorProfile::new_srgb(), Layout::Rgba, Default::default()) else {
            return;
        };
        parallel::for_each_chunk(pixels, RUN, |_, pixels| {
            let source: Vec<T> = match layout {
                Layout::GrayAlpha => pixels.iter().flat_map(|pixel| [pixel[0], pixel[3]]).collect(),
                _ => pixels.as_flattened().into(),
            };
            let _ = transform.transform(&source, pixels.as_flattened_mut());
        });
    }
}

type Transform<T> = std::sync::Arc<dyn moxcms::TransformExecutor<T> + Send + Sync>;
type CreateTransform<T> = fn(
    &ColorProfile,
    Layout,
    &ColorProfile,
    Layout,
    moxcms::TransformOptions,
) -> Result<Transform<T>, moxcms::CmsError>;

impl Curve {
    /// For HLG this is the scene's light, not yet the display's.
    fn decode(self, value: f32) -> f32 {
        match self {
            Self::Srgb => srgb_to_linear(value),
            Self::Power(exponent) => value.powf(exponent),
            // The constants of these two are BT.2100's.
            Self::Pq => {
                let root = value.powf(1.0 / 78.84375);
                let share = (root - 0.835_937_5).max(0.0) / (18.851_563 - 18.6875 * root);
                share.powf(1.0 / 0.159_301_76) * 10_000.0 / HDR_WHITE
            }
            Self::Hlg if value <= 0.5 => value * value / 3.0,
            Self::Hlg => (((value - 0.559_910_7) / 0.178_832_77).exp() + 0.284_668_92) / 12.0,
        }
    }
}

fn to_linear(samples: &[[u16; 4]], curve: Curve, matrix: Mat3) -> Vec<[f32; 4]> {
    const BT2020_LUMA: Vec3 = Vec3::new(0.2627, 0.678, 0.0593);
    let table: Vec<f32> = (0..=u16::MAX).map(|sample| curve.decode(f32::from(sample) / 65535.0)).collect();
    let mut pixels = bytemuck::zeroed_vec(samples.len());
    parallel::for_each_chunk(&mut pixels, RUN, |index, pixels: &mut [[f32; 4]]| {
        for (pixel, &[r, g, b, a]) in pixels.iter_mut().zip(&samples[index * RUN..]) {
            let mut light = Vec3::from([r, g, b].map(|sample| table[usize::from(sample)]));
            if curve == Curve::Hlg {
                // As a display of 1,000 nits shows it, with a gamma of 1.2.
                light *= light.dot(BT2020_LUMA).powf(0.2) * 1000.0 / HDR_WHITE;
            }
            *pixel = (matrix * light).extend(f32::from(a) / 65535.0).into();
        }
    });
    pixels
}

/// From linear light whose red, green, blue and white lie at these x and y, to sRGB's. Nonsense changes nothing.
pub fn matrix_to_srgb(points: [[f32; 2]; 4]) -> Mat3 {
    if points[..3] == [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]] {
        return FROM_XYZ;
    }
    let [red, green, blue, white] = points.map(|[x, y]| Chromaticity::new(x, y));
    let mut source = ColorProfile::new_srgb();
    source.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
    matrix_of(&source)
}

fn matrix_of(source: &ColorProfile) -> Mat3 {
    let rows = source.transform_matrix(&ColorProfile::new_srgb()).v;
    let matrix = glam::DMat3::from_cols_array_2d(&rows).transpose().as_mat3();
    if matrix.is_finite() && matrix.determinant().abs() > 0.01 { matrix } else { Mat3::IDENTITY }
}

fn bytes_of(samples: DynamicImage) -> Vec<[u8; 4]> {
    match samples {
        DynamicImage::ImageRgb8(rgb) => with_alpha(&rgb, u8::MAX),
        samples => in_fours(samples.into_rgba8().into_raw()),
    }
}

fn in_fours<T: bytemuck::Pod>(samples: Vec<T>) -> Vec<[T; 4]> {
    bytemuck::allocation::try_cast_vec(samples).unwrap_or_else(|(_, samples)| samples.as_chunks().0.into())
}

/// On every core: for a photograph, one thread takes nearly as long over this as over decoding.
fn with_alpha<T: bytemuck::Pod + Send + Sync>(rgb: &[T], alpha: T) -> Vec<[T; 4]> {
    let rgb = rgb.as_chunks::<3>().0;
    let mut pixels = bytemuck::zeroed_vec(rgb.len());
    parallel::for_each_chunk(&mut pixels, RUN, |index, pixels| {
        pixels.iter_mut().zip(&rgb[index * RUN..]).for_each(|(pixel, &[r, g, b])| *pixel = [r, g, b, alpha]);
    });
    pixels
}
