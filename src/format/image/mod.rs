//! Images: what their headers say, and decoders for the formats that browsers lack.

#[cfg(feature = "extras")]
mod dds;
#[cfg(feature = "extras")]
mod decode;
mod exif;
mod header;
#[cfg(feature = "extras")]
mod pixels;
#[cfg(feature = "extras")]
mod tiff;
mod traits;

#[cfg(feature = "extras")]
pub use decode::decode;
pub use exif::blank_orientation;
pub use header::{header, is_cut_short, is_png, may_be_image};
#[cfg(feature = "extras")]
pub use pixels::Pixels;
pub use traits::{SAMPLE_SIDE, Traits};

use serde::{Deserialize, Serialize};

/// Who decodes an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    /// The browser, if anyone.
    Web,
    /// Truevision TGA.
    Tga,
    /// DirectDraw Surface.
    Dds,
    /// TIFF.
    Tiff,
}

/// What is known of an image before it is decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// Its format.
    pub format: Format,
    /// Its width and height in pixels.
    pub size: [u32; 2],
    /// False where the file cannot hold transparency, so that nobody need look for it.
    pub may_have_alpha: bool,
}

fn word_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// The type of each chunk of a PNG, and the bytes that the chunk takes.
fn png_chunks(bytes: &[u8]) -> impl Iterator<Item = (&[u8], std::ops::Range<usize>)> {
    let mut at = 8;
    std::iter::from_fn(move || {
        let start = at;
        let length = word_at(bytes, start)?.swap_bytes() as usize;
        at = (start + 12).saturating_add(length).min(bytes.len());
        Some((bytes.get(start + 4..start + 8)?, start..at))
    })
}

/// Where the JPEG segment after the one at `at` starts, if that is before the pixels.
fn next_jpeg_segment(bytes: &[u8], at: usize) -> Option<usize> {
    const START_OF_SCAN: u8 = 0xDA;
    let length = if at == 0 { 0 } else { word_at(bytes, at)?.swap_bytes() & 0xFFFF };
    // Decoders step over fill bytes and any other padding.
    let is_marker = |&at: &usize| bytes[at] == 0xFF && !matches!(bytes[at + 1], 0 | 0xFF);
    let next = (at + 2 + length as usize..bytes.len() - 1).find(is_marker)?;
    (bytes[next + 1] != START_OF_SCAN).then_some(next)
}
