//! An image's format and size, by its content and not its name.

use super::{Format, Header, next_jpeg_segment, png_chunks, word_at};

/// Whether this is TIFF, ICO or JPEG XL, whose headers [`header`] reads only with the `std` feature.
pub fn needs_library(bytes: &[u8]) -> bool {
    const SIGNATURES: [&[u8; 4]; 6] =
        [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"\0\0\x01\0", b"\0\0\0\x0C"];
    bytes
        .first_chunk::<4>()
        .is_some_and(|start| matches!(start, [0xFF, 0x0A, ..]) || SIGNATURES.contains(&start))
}

/// Reads an image's header. Gives nothing if `bytes` stop short of its end.
pub fn header(bytes: &[u8]) -> Option<Header> {
    let halves = |at| word_at(bytes, at).map(|word| [word & 0xFFFF, word >> 16]);
    let (mut format, mut may_have_alpha) = (Format::Web, true);
    let size = match bytes.first_chunk::<17>()? {
        #[cfg(feature = "std")]
        _ if needs_library(bytes) => {
            if matches!(bytes[0], b'I' | b'M') {
                format = Format::Tiff;
            }
            imagesize::blob_size(bytes).map(|size| [size.width as u32, size.height as u32]).ok()?
        }
        [0x89, b'P', b'N', b'G', ..] => {
            may_have_alpha = png_may_have_alpha(bytes)?;
            big_endian_size(bytes, 16)?
        }
        [0xFF, 0xD8, ..] => {
            may_have_alpha = false;
            jpeg_size(bytes)?
        }
        [b'R', .., b'V', b'P', b'8', kind, _] => webp_size(bytes, *kind)?,
        [b'G', b'I', b'F', ..] => halves(6)?,
        // The oldest BMP has a short header, and one that is stored top down has a negative height.
        [b'B', b'M', .., 12, 0, 0] => halves(18)?,
        [b'B', b'M', ..] => [word_at(bytes, 18)?, (word_at(bytes, 22)? as i32).unsigned_abs()],
        [0, 0, _, _, b'f', b't', b'y', b'p', ..] => heif_size(bytes)?,
        [b'D', b'D', b'S', b' ', ..] => {
            format = Format::Dds;
            [word_at(bytes, 16)?, word_at(bytes, 12)?]
        }
        // TGA has no signature, but no other format starts with these values.
        [_, 0 | 1, 1..=3 | 9..=11, .., 8 | 15 | 16 | 24 | 32] if !needs_library(bytes) => {
            format = Format::Tga;
            halves(12)?
        }
        _ => return None,
    };
    Some(Header { format, size, may_have_alpha })
}

fn big_endian_size(bytes: &[u8], at: usize) -> Option<[u32; 2]> {
    Some([word_at(bytes, at)?.swap_bytes(), word_at(bytes, at + 4)?.swap_bytes()])
}

fn png_may_have_alpha(bytes: &[u8]) -> Option<bool> {
    const COLOUR_TYPE: usize = 25;
    let mut may_have_alpha = bytes.get(COLOUR_TYPE)? & 4 != 0;
    for (kind, _) in png_chunks(bytes) {
        may_have_alpha |= kind == b"tRNS";
        if kind == b"IDAT" {
            return Some(may_have_alpha);
        }
    }
    None
}

fn jpeg_size(bytes: &[u8]) -> Option<[u32; 2]> {
    let starts_frame = |marker| marker & 0xF0 == 0xC0 && !matches!(marker, 0xC4 | 0xC8 | 0xCC);
    let mut at = next_jpeg_segment(bytes, 0)?;
    while !starts_frame(bytes[at + 1]) {
        at = next_jpeg_segment(bytes, at)?;
    }
    let height_and_width = word_at(bytes, at + 5)?.swap_bytes();
    Some([height_and_width & 0xFFFF, height_and_width >> 16])
}

/// By the `kind` of the first chunk: extended, lossless or lossy.
fn webp_size(bytes: &[u8], kind: u8) -> Option<[u32; 2]> {
    let bits =
        |at, skipped: u32, count: u32| Some(word_at(bytes, at)? >> skipped & ((1 << count) - 1));
    Some(match kind {
        b'X' => [bits(23, 8, 24)? + 1, bits(26, 8, 24)? + 1],
        b'L' => [bits(21, 0, 14)? + 1, bits(21, 14, 14)? + 1],
        _ => [bits(26, 0, 14)?, bits(26, 16, 14)?],
    })
}

/// AVIF and HEIC list the sizes of their tiles and thumbnails too, so this is the largest, as it is turned.
fn heif_size(bytes: &[u8]) -> Option<[u32; 2]> {
    let (mut at, mut size, mut is_turned) = (0, [0; 2], false);
    let mut end = bytes.len();
    while at < end {
        let mut length = word_at(bytes, at)?.swap_bytes() as usize;
        match &word_at(bytes, at + 4)?.to_le_bytes() {
            // These hold the next, after their own headers.
            b"meta" => {
                (end, length) = (at.checked_add(length).filter(|&end| end <= bytes.len())?, 12)
            }
            b"iprp" | b"ipco" => length = 8,
            b"ispe" => {
                let other = big_endian_size(bytes, at + 12)?;
                size = [size[0].max(other[0]), size[1].max(other[1])];
            }
            b"irot" => is_turned = bytes.get(at + 8)? & 1 == 1,
            _ => {}
        }
        at = at.saturating_add(length.max(8));
    }
    (size[0] > 0).then_some(if is_turned { [size[1], size[0]] } else { size })
}
