//! A decoded image, and what is done to one.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, RgbaImage, imageops};

/// A decoded image.
#[derive(Debug, PartialEq, Eq)]
pub struct Pixels {
    /// Width and height.
    pub size: [u32; 2],
    /// Red, green, blue and straight alpha, with the top row first.
    pub rgba: Vec<u8>,
}

impl Pixels {
    /// Multiplies each colour by its alpha.
    pub fn premultiply(&mut self) {
        for [colour @ .., alpha] in self.rgba.as_chunks_mut::<4>().0 {
            *colour =
                colour.map(|value| ((u16::from(value) * u16::from(*alpha) + 127) / 255) as u8);
        }
    }

    /// The image at another size, where each pixel is the mean of those that it covers.
    pub fn scaled(self, size @ [width, height]: [u32; 2]) -> Self {
        if size == self.size {
            return self;
        }
        let image = RgbaImage::from_raw(self.size[0], self.size[1], self.rgba);
        let image = image.expect("the pixels fill their size");
        Self { size, rgba: imageops::thumbnail(&image, width, height).into_raw() }
    }

    /// The image as a PNG file. A canvas would lose the colour of its clear pixels.
    pub fn to_png(&self) -> Vec<u8> {
        let mut png = Vec::new();
        PngEncoder::new_with_quality(&mut png, CompressionType::Level(2), FilterType::Adaptive)
            .write_image(&self.rgba, self.size[0], self.size[1], ExtendedColorType::Rgba8)
            .expect("the pixels fill their size");
        png
    }
}
