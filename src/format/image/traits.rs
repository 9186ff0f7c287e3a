//! What an image looks like, which decides how a material uses it.

use serde::{Deserialize, Serialize};

/// Images are judged from a copy of at most this many pixels a side.
pub const SAMPLE_SIDE: u32 = 256;

/// An image this small is pixel art or a palette whatever it shows.
const ALWAYS_CRISP_PIXELS: u32 = 64 * 64;
const MOST_PIXEL_ART_COLOURS: usize = 32;

/// What was seen in an image's pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traits {
    /// Whether any pixel is not opaque.
    pub has_alpha: bool,
    /// Whether its pixels are meant to be seen as squares.
    pub is_pixel_art: bool,
    /// The mean red, green and blue of the pixels that can be seen, from 0 to 1.
    pub mean: [f32; 3],
}

impl Traits {
    /// Judges an image of `size` from the straight RGBA pixels of its sample.
    pub fn of(sample: &[u8], size: [u32; 2]) -> Self {
        let pixels = sample.as_chunks::<4>().0;
        let (mut sums, mut seen) = ([0; 3], 0);
        let mut colours = Vec::new();
        for pixel in pixels.iter().filter(|pixel| pixel[3] > 0) {
            (0..3).for_each(|channel| sums[channel] += u64::from(pixel[channel]));
            seen += 1;
            if colours.len() <= MOST_PIXEL_ART_COLOURS && !colours.contains(pixel) {
                colours.push(*pixel);
            }
        }
        let is_small = size[0] <= SAMPLE_SIDE && size[1] <= SAMPLE_SIDE;
        Self {
            has_alpha: pixels.iter().any(|pixel| pixel[3] < u8::MAX),
            is_pixel_art: is_small
                && (size[0] * size[1] <= ALWAYS_CRISP_PIXELS
                    || colours.len() <= MOST_PIXEL_ART_COLOURS),
            mean: sums.map(|sum| sum as f32 / (255 * u64::max(seen, 1)) as f32),
        }
    }

    /// Whether blue dominates and red and green average alike, as they do in a normal map.
    pub fn is_normal_map(&self) -> bool {
        let [red, green, blue] = self.mean;
        blue > red.max(green) + 0.1 && blue > 0.7 && (red - green).abs() < 0.12
    }

    /// Whether a normal map averages near 188, which is 128 encoded as sRGB.
    pub fn is_srgb_encoded(&self) -> bool {
        self.mean[..2].iter().all(|mean| (mean * 255.0 - 188.0).abs() < 14.0)
    }
}
