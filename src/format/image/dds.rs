//! The top level of a DDS file, after Microsoft's "Programming Guide for DDS".

use super::{Pixels, word_at};

const HEADER_BYTES: usize = 128;
const DX10_HEADER_BYTES: usize = 148;
const HAS_ALPHA: u32 = 0x1;
const HAS_FOUR_CC: u32 = 0x4;
const IS_LUMINANCE: u32 = 0x2_0000;

/// Unpacks one block into sixteen RGBA texels.
type Unpack = fn(&[u8], &mut [u8; 64]);

enum Layout {
    Blocks(usize, Unpack),
    /// Bytes in a texel, and the bits of red, green, blue and alpha.
    Masks(usize, [u32; 4]),
}

const BC1: Layout = Layout::Blocks(8, |block, texels| bcdec_rs::bc1(block, texels, 16));
const BC2: Layout = Layout::Blocks(16, |block, texels| bcdec_rs::bc2(block, texels, 16));
const BC3: Layout = Layout::Blocks(16, |block, texels| bcdec_rs::bc3(block, texels, 16));
const BC4: Layout = Layout::Blocks(8, grey_block);
const BC5: Layout = Layout::Blocks(16, normal_block);
const BC7: Layout = Layout::Blocks(16, |block, texels| bcdec_rs::bc7(block, texels, 16));

fn grey_block(block: &[u8], texels: &mut [u8; 64]) {
    let mut greys = [0; 16];
    bcdec_rs::bc4(block, &mut greys, 4, false);
    *texels = bytemuck::cast(greys.map(|grey| [grey, grey, grey, u8::MAX]));
}

/// Two channels hold a normal's x and y, from which z follows.
fn normal_block(block: &[u8], texels: &mut [u8; 64]) {
    let mut pairs = [[0; 2]; 16];
    bcdec_rs::bc5(block, pairs.as_flattened_mut(), 8, false);
    *texels = bytemuck::cast(pairs.map(|[red, green]| {
        let [x, y] = [red, green].map(|value| f32::from(value) / 127.5 - 1.0);
        let z = (1.0 - x * x - y * y).max(0.0).sqrt();
        [red, green, (z * 127.5 + 128.0) as u8, u8::MAX]
    }));
}

/// The layout of the texels, and where they start.
fn layout(bytes: &[u8]) -> Option<(Layout, usize)> {
    let flags = word_at(bytes, 80)?;
    if flags & HAS_FOUR_CC == 0 {
        let [bits, red, green, blue, alpha] =
            [88, 92, 96, 100, 104].map(|at| word_at(bytes, at).unwrap_or(0));
        let alpha = if flags & HAS_ALPHA == 0 { 0 } else { alpha };
        let masks = if flags & IS_LUMINANCE == 0 {
            [red, green, blue, alpha]
        } else {
            [red, red, red, alpha]
        };
        return matches!(bits, 8 | 16 | 24 | 32)
            .then_some((Layout::Masks(bits as usize / 8, masks), HEADER_BYTES));
    }
    let layout = match bytes.get(84..88)? {
        b"DXT1" => BC1,
        b"DXT2" | b"DXT3" => BC2,
        b"DXT4" | b"DXT5" => BC3,
        b"ATI1" | b"BC4U" => BC4,
        b"ATI2" | b"BC5U" => BC5,
        b"DX10" => return Some((dxgi_layout(word_at(bytes, HEADER_BYTES)?)?, DX10_HEADER_BYTES)),
        _ => return None,
    };
    Some((layout, HEADER_BYTES))
}

fn dxgi_layout(format: u32) -> Option<Layout> {
    Some(match format {
        27..=29 => Layout::Masks(4, [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000]),
        61 => Layout::Masks(1, [0xFF, 0xFF, 0xFF, 0]),
        70..=72 => BC1,
        73..=75 => BC2,
        76..=78 => BC3,
        79 | 80 => BC4,
        82 | 83 => BC5,
        87 | 90 | 91 => Layout::Masks(4, [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000]),
        88 | 92 | 93 => Layout::Masks(4, [0xFF_0000, 0xFF00, 0xFF, 0]),
        97..=99 => BC7,
        _ => return None,
    })
}

pub fn decode(bytes: &[u8], size: [u32; 2]) -> Option<Pixels> {
    let (layout, start) = layout(bytes)?;
    let data = bytes.get(start..)?;
    let [width, height] = size.map(|side| side as usize);
    let rgba = match layout {
        Layout::Masks(texel_bytes, masks) => {
            let texels = data.get(..width * height * texel_bytes)?.chunks_exact(texel_bytes);
            texels.flat_map(|texel| unmask(texel, masks)).collect()
        }
        Layout::Blocks(block_bytes, unpack) => {
            let across = width.div_ceil(4);
            let blocks = data.get(..(across * height.div_ceil(4)).checked_mul(block_bytes)?)?;
            let mut rgba = vec![0; width * height * 4];
            let mut texels = [0; 64];
            for (index, block) in blocks.chunks_exact(block_bytes).enumerate() {
                unpack(block, &mut texels);
                let (x, top) = (index % across * 4, index / across * 4);
                let row_bytes = (width - x).min(4) * 4;
                for (y, row) in (top..height).zip(texels.as_chunks::<16>().0) {
                    rgba[(y * width + x) * 4..][..row_bytes].copy_from_slice(&row[..row_bytes]);
                }
            }
            rgba
        }
    };
    Some(Pixels { size, rgba })
}

fn unmask(texel: &[u8], masks: [u32; 4]) -> [u8; 4] {
    let bits = texel.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
    let channel = |mask: u32| (u64::from(bits & mask) * 255).checked_div(mask.into());
    let [red, green, blue, alpha] = masks.map(channel);
    [red.unwrap_or(0), green.unwrap_or(0), blue.unwrap_or(0), alpha.unwrap_or(255)]
        .map(|value| value as u8)
}
