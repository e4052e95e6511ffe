use std::fmt;

use glam::Vec4;

/// A colour as people pick it: sRGB-encoded red, green and blue, and straight alpha, each from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub struct Color(pub [f32; 4]);

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self([1.0; 4]);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self([r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, 1.0])
    }

    /// The colour in linear light, with straight alpha.
    pub fn linear(&self) -> Vec4 {
        let [r, g, b, a] = self.0;
        Vec4::new(srgb_to_linear(r), srgb_to_linear(g), srgb_to_linear(b), a)
    }

    /// Reads `#rgb`, `#rrggbb` or `#rrggbbaa`, or three or four numbers from 0 to 1 or whole ones up to 255.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let mut channels: Vec<f32> = if text.contains(',') {
            let list = text.trim_matches(['[', ']', '(', ')']).split(',');
            let mut numbers: Vec<f32> = list.map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
            if numbers.iter().take(3).all(|n| n.fract() == 0.0) && numbers.iter().take(3).any(|n| *n > 1.0) {
                // As in CSS, an alpha up to 1 beside bytes is a fraction.
                let bytes = numbers.iter_mut().enumerate().filter(|(index, n)| *index < 3 || **n > 1.0);
                bytes.for_each(|(_, n)| *n /= 255.0);
            }
            numbers
        } else {
            let digits = text.trim_start_matches('#').chars().map(|digit| digit.to_digit(16));
            let digits: Vec<u32> = digits.collect::<Option<_>>()?;
            match digits.len() {
                3 | 4 => digits.iter().map(|digit| (digit * 17) as f32 / 255.0).collect(),
                6 | 8 => digits.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as f32 / 255.0).collect(),
                _ => return None,
            }
        };
        if channels.len() == 3 {
            channels.push(1.0);
        }
        Some(Self(channels.try_into().ok()?))
    }
}

/// Hex where that loses nothing, and otherwise four numbers. [`Color::parse`] reads both.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.0.map(|channel| (channel * 255.0).round() as u8);
        if bytes.map(|byte| f32::from(byte) / 255.0) != self.0 {
            let [r, g, b, a] = self.0;
            return write!(f, "{r},{g},{b},{a}");
        }
        let [r, g, b, a] = bytes;
        write!(f, "#{r:02x}{g:02x}{b:02x}")?;
        if a < 255 { write!(f, "{a:02x}") } else { Ok(()) }
    }
}

/// Decodes one sRGB channel.
pub fn srgb_to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// Encodes one sRGB channel.
pub fn linear_to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
