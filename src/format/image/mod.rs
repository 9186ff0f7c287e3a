//! Images: what their headers say, and decoders for the formats that browsers lack.

#[cfg(feature = "extras")]
mod dds;
#[cfg(feature = "extras")]
mod decode;
mod exif;
mod traits;

#[cfg(feature = "extras")]
pub use decode::{Pixels, decode};
pub use exif::blank_orientation;
use imagesize::ImageType;
pub use traits::{SAMPLE_SIDE, Traits};

/// Who decodes an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// Its format.
    pub format: Format,
    /// Its width and height in pixels.
    pub size: [u32; 2],
    /// False where the file cannot hold transparency, so that nobody need look for it.
    pub may_have_alpha: bool,
}

/// Reads an image's header by content and not by name. Gives nothing if `bytes` stop short of its end.
pub fn header(bytes: &[u8]) -> Option<Header> {
    if bytes.starts_with(b"DDS ") {
        let size = [word_at(bytes, 16)?, word_at(bytes, 12)?];
        return Some(Header { format: Format::Dds, size, may_have_alpha: true });
    }
    // TGA has no signature, but no other format starts with these values.
    if let [_, 0 | 1, 1..=3 | 9..=11, .., a, b, c, d, 8 | 15 | 16 | 24 | 32] = *bytes.get(..17)?
        && !bytes.starts_with(&[0, 0, 1, 0])
    {
        let size = [[a, b], [c, d]].map(|side| u16::from_le_bytes(side).into());
        return Some(Header { format: Format::Tga, size, may_have_alpha: true });
    }
    let (format, may_have_alpha) = match imagesize::image_type(bytes).ok()? {
        ImageType::Tiff => (Format::Tiff, true),
        ImageType::Jpeg => (Format::Web, false),
        ImageType::Png => {
            const COLOUR_TYPE: usize = 25;
            png_chunks(bytes).find(|(kind, _)| kind == b"IDAT")?;
            (
                Format::Web,
                bytes.get(COLOUR_TYPE)? & 4 != 0
                    || png_chunks(bytes).any(|(kind, _)| kind == b"tRNS"),
            )
        }
        _ => (Format::Web, true),
    };
    let size = imagesize::blob_size(bytes).ok()?;
    // A BMP that is stored top down has a negative height.
    let size = [size.width, size.height].map(|side| (side as i32).unsigned_abs());
    Some(Header { format, size, may_have_alpha })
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
