//! An image's format and size, by its content and not its name.

use imagesize::ImageType;
use memchr::memmem;

use super::{Format, Header, next_jpeg_segment, png_chunks, word_at};

/// Reads an image's header. Gives nothing if `bytes` stop short of its end.
pub fn header(bytes: &[u8]) -> Option<Header> {
    let halves = |at| word_at(bytes, at).map(|word| [word & 0xFFFF, word >> 16]);
    let (format, size, may_have_alpha) = match bytes.first_chunk::<17>()? {
        [0xFF, 0xD8, ..] => (Format::Web, jpeg_size(bytes)?, false),
        [b'D', b'D', b'S', b' ', ..] => {
            (Format::Dds, [word_at(bytes, 16)?, word_at(bytes, 12)?], true)
        }
        // The oldest BMP has a short header, which `imagesize` misreads.
        [b'B', b'M', .., 12, 0, 0] => (Format::Web, halves(18)?, true),
        // TGA has no signature, but of other formats only ICO starts with these values.
        [_, 0 | 1, 1..=3 | 9..=11, .., 8 | 15 | 16 | 24 | 32]
            if !bytes.starts_with(b"\0\0\x01\0") =>
        {
            (Format::Tga, halves(12)?, true)
        }
        _ => return with_library(bytes),
    };
    Some(Header { format, size, may_have_alpha })
}

/// Whether the file that starts with `head` is worth reading on for its header.
pub fn may_be_image(head: &[u8]) -> bool {
    head.starts_with(b"\xFF\xD8") || imagesize::image_type(head).is_ok() || header(head).is_some()
}

/// Whether a file starts as a PNG does.
pub fn is_png(head: &[u8]) -> bool {
    head.starts_with(b"\x89PNG")
}

/// Whether a PNG lacks its end. Some browsers would show the missing rows as clear, and say nothing.
pub fn is_cut_short(tail: &[u8]) -> bool {
    memmem::rfind(tail, b"IEND").is_none()
}

fn with_library(bytes: &[u8]) -> Option<Header> {
    let (format, may_have_alpha) = match imagesize::image_type(bytes).ok()? {
        ImageType::Tiff => (Format::Tiff, true),
        ImageType::Png => (Format::Web, png_may_have_alpha(bytes)?),
        // Until the pixels start, a turn or a larger size may yet come.
        ImageType::Heif(_) if memmem::find(bytes, b"mdat").is_none() => return None,
        _ => (Format::Web, true),
    };
    let size = imagesize::blob_size(bytes).ok()?;
    // A BMP that is stored top down has a negative height.
    let size = [size.width, size.height].map(|side| (side as i32).unsigned_abs());
    Some(Header { format, size, may_have_alpha })
}

fn png_may_have_alpha(bytes: &[u8]) -> Option<bool> {
    const COLOUR_TYPE: usize = 25;
    png_chunks(bytes).find(|(kind, _)| kind == b"IDAT")?;
    Some(bytes.get(COLOUR_TYPE)? & 4 != 0 || png_chunks(bytes).any(|(kind, _)| kind == b"tRNS"))
}

/// `imagesize` refuses padding between segments, which browsers step over.
fn jpeg_size(bytes: &[u8]) -> Option<[u32; 2]> {
    let starts_frame = |marker| marker & 0xF0 == 0xC0 && !matches!(marker, 0xC4 | 0xC8 | 0xCC);
    let mut at = next_jpeg_segment(bytes, 0)?;
    while !starts_frame(bytes[at + 1]) {
        at = next_jpeg_segment(bytes, at)?;
    }
    let height_and_width = word_at(bytes, at + 5)?.swap_bytes();
    Some([height_and_width & 0xFFFF, height_and_width >> 16])
}
