//! TGA, DDS, TIFF, PNG and WebP to pixels.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, Limits};

use super::{Format, Pixels, dds, header, tiff};
use crate::format::limits;

/// Decodes an image that browsers cannot, or a PNG or WebP, whose clear pixels they may blacken.
/// Gives nothing for one that is damaged or of another kind.
pub fn decode(bytes: &[u8]) -> Option<Pixels> {
    let header = header(bytes)?;
    let [width, height] = header.size.map(u64::from);
    limits::IMAGE_PIXELS.check(width * height).ok()?;
    let mut pixels = match header.format {
        Format::Dds => dds::decode(bytes, header.size)?,
        Format::Tga => with_library(bytes, ImageFormat::Tga)?,
        Format::Tiff => tiff::decode(bytes)?,
        Format::Web => return with_library(bytes, image::guess_format(bytes).ok()?),
    };
    // Paint programs save a fourth channel that nobody filled in.
    let texels = pixels.rgba.as_chunks_mut::<4>().0;
    if texels.iter().all(|texel| texel[3] == 0) {
        texels.iter_mut().for_each(|texel| texel[3] = u8::MAX);
    }
    (!pixels.rgba.is_empty()).then_some(pixels)
}

fn with_library(bytes: &[u8], format: ImageFormat) -> Option<Pixels> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut memory = Limits::no_limits();
    memory.max_alloc = Some(limits::IMAGE_BYTES.most);
    reader.limits(memory);
    let image = reader.decode().ok()?.into_rgba8();
    Some(Pixels { size: image.dimensions().into(), rgba: image.into_raw() })
}
