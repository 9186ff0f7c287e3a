//! UVs address stored pixels, but browsers turn an image as its EXIF data says.

use super::{next_jpeg_segment, png_chunks};

/// Takes the EXIF data out of a JPEG, PNG or WebP file, and tells whether there was any.
pub fn blank_orientation(bytes: &mut Vec<u8>) -> bool {
    match bytes[..] {
        [0xFF, 0xD8, ..] => blank_jpeg(bytes),
        [0x89, b'P', b'N', b'G', ..] => {
            let exif = png_chunks(bytes).find(|(kind, _)| kind == b"eXIf").map(|(_, range)| range);
            exif.map(|range| bytes.drain(range)).is_some()
        }
        _ if bytes.get(8..16) == Some(b"WEBPVP8X") && bytes.len() > WEBP_FLAGS => {
            let had_exif = bytes[WEBP_FLAGS] & WEBP_HAS_EXIF != 0;
            bytes[WEBP_FLAGS] &= !WEBP_HAS_EXIF;
            had_exif
        }
        _ => false,
    }
}

const WEBP_FLAGS: usize = 20;
const WEBP_HAS_EXIF: u8 = 0x08;

/// Turns each APP1 segment into a comment.
fn blank_jpeg(bytes: &mut [u8]) -> bool {
    const APP1: u8 = 0xE1;
    const COMMENT: u8 = 0xFE;
    let (mut at, mut changed) = (0, false);
    while let Some(next) = next_jpeg_segment(bytes, at) {
        at = next;
        if bytes[at + 1] == APP1 {
            (bytes[at + 1], changed) = (COMMENT, true);
        }
    }
    changed
}
