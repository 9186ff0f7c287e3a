//! The colours of a TIFF, after the TIFF 6.0 specification. The `tiff` crate gives only its samples.

use std::io::Cursor;

use memchr::memmem;
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::Pixels;
use crate::format::limits;

const PALETTE: u16 = 3;
const ASSOCIATED_ALPHA: u16 = 1;

pub fn decode(bytes: &[u8]) -> Option<Pixels> {
    let mut decoder = open(bytes)?;
    if decoder.get_tag_unsigned(Tag::PhotometricInterpretation).ok() != Some(PALETTE) {
        return read(decoder, None);
    }
    // The crate refuses a palette, but reads the indices if the file calls them greys.
    let entry: [&[u8]; 2] = match bytes[0] {
        b'I' => [b"\x06\x01\x03\0\x01\0\0\0\x03\0", b"\x01\0"],
        _ => [b"\x01\x06\0\x03\0\0\0\x01\0\x03", b"\0\x01"],
    };
    let directory = decoder.ifd_pointer()?.0 as usize;
    let value = directory + memmem::find(bytes.get(directory..)?, entry[0])? + 8;
    let grey = [&bytes[..value], entry[1], &bytes[value + 2..]].concat();
    read(open(&grey)?, Some(&decoder.get_tag_u16_vec(Tag::ColorMap).ok()?))
}

fn open(bytes: &[u8]) -> Option<Decoder<Cursor<&[u8]>>> {
    let mut memory = Limits::default();
    memory.decoding_buffer_size = limits::IMAGE_BYTES.most as usize;
    memory.intermediate_buffer_size = memory.decoding_buffer_size;
    Some(Decoder::new(Cursor::new(bytes)).ok()?.with_limits(memory))
}

/// `palette` has all the reds, then the greens, then the blues.
fn read(mut decoder: Decoder<Cursor<&[u8]>>, palette: Option<&[u16]>) -> Option<Pixels> {
    let (size @ (width, height), kind) = (decoder.dimensions().ok()?, decoder.colortype().ok()?);
    limits::IMAGE_PIXELS.check(u64::from(width) * u64::from(height)).ok()?;
    let extra = decoder.get_tag_u16_vec(Tag::ExtraSamples).unwrap_or_default();
    let mut read = DecodingResult::U8(Vec::new());
    let layout = decoder.read_image_to_buffer(&mut read).ok()?;
    let (bits, channels) = (kind.bit_depth(), usize::from(kind.num_samples()));
    let (width, count) = (width as usize, width as usize * height as usize);
    let row_samples = if layout.planes > 1 { width } else { width * channels };
    let samples = narrowed(read, bits, row_samples).filter(|all| all.len() / channels >= count)?;
    let [pixel_step, channel_step] = if layout.planes > 1 { [1, count] } else { [channels, 1] };

    let grey = |value: u8| match palette {
        Some(palette) => [0, 1, 2].map(|channel| {
            let entry = palette.get(channel * palette.len() / 3 + usize::from(value));
            entry.map_or(0, |entry| (entry >> 8) as u8)
        }),
        None => [value * (u8::MAX / (u8::MAX >> 8_u8.saturating_sub(bits))); 3],
    };
    let mut rgba = Vec::with_capacity(4 * count);
    for pixel in 0..count {
        let sample = |channel: usize| samples[pixel * pixel_step + channel * channel_step];
        let (colour, colours) = match kind {
            ColorType::Gray(_) | ColorType::GrayA(_) | ColorType::Multiband { .. } => {
                (grey(sample(0)), 1)
            }
            ColorType::RGB(_) | ColorType::RGBA(_) => ([0, 1, 2].map(sample), 3),
            ColorType::YCbCr(_) => (from_ycbcr([0, 1, 2].map(sample)), 3),
            ColorType::CMYK(_) | ColorType::CMYKA(_) => {
                let white = |channel| u16::from(!sample(channel));
                ([0, 1, 2].map(|ink| (white(ink) * white(3) / 255) as u8), 4)
            }
            _ => return None,
        };
        let alpha = if channels > colours { sample(colours) } else { u8::MAX };
        let straight = |value: u8| (f32::from(value) * 255.0 / f32::from(alpha) + 0.5) as u8;
        rgba.extend(if extra.first() == Some(&ASSOCIATED_ALPHA) {
            colour.map(straight)
        } else {
            colour
        });
        rgba.push(alpha);
    }
    Some(Pixels { size: size.into(), rgba })
}

/// A byte for each sample. Those of fewer bits keep their values.
fn narrowed(samples: DecodingResult, bits: u8, row_samples: usize) -> Option<Vec<u8>> {
    Some(match (samples, bits) {
        (DecodingResult::U8(samples), 8) => samples,
        (DecodingResult::U8(packed), 1 | 2 | 4) => {
            let width = usize::from(bits);
            let sample = move |row: &[u8], at: usize| (row[at / 8] << (at % 8)) >> (8 - bits);
            let rows = packed.chunks_exact((row_samples * width).div_ceil(8).max(1));
            rows.flat_map(|row| (0..row_samples).map(move |at| sample(row, at * width))).collect()
        }
        (DecodingResult::U16(samples), 16) => {
            samples.iter().map(|value| (value >> 8) as u8).collect()
        }
        (DecodingResult::F32(samples), _) => {
            samples.iter().map(|value| (value * 255.0 + 0.5) as u8).collect()
        }
        _ => return None,
    })
}

/// With the coefficients of Rec. 601 and the full range, which are the defaults.
fn from_ycbcr(samples: [u8; 3]) -> [u8; 3] {
    let [luma, blue, red] = samples.map(f32::from);
    let (blue, red) = (blue - 128.0, red - 128.0);
    [1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue]
        .map(|chroma| (luma + chroma + 0.5) as u8)
}
