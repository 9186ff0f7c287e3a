//! Images as pixels in wasm memory: where the browser's decoder will not do, and for export.

use super::image::{self as browser, unsupported};
use crate::format::error::Result;
use crate::format::image::{self, Pixels, Traits};
use crate::load::Decoding;
use crate::scene::texturing::Storage;
use crate::web::io::blob::read_all;
use crate::web::js::Js;
use crate::web::protocol::{Decoded, Encoded, Texels};

/// Every browser's canvas may be this large.
const LONGEST_CANVAS_SIDE: u32 = 4096;

pub async fn decode(encoded: &Encoded, Decoding { size, usage }: Decoding) -> Result<Decoded> {
    let mut pixels = image::decode(&read_all(&encoded.blob).await?).ok_or_else(unsupported)?;
    let traits = Traits::of(&pixels.rgba, size);
    if usage.storage(traits) == Storage::Premultiplied {
        pixels.premultiply();
    }
    Ok(Decoded { texels: Texels::Rgba(size, Js(pixels.scaled(size).rgba[..].into())), traits })
}

/// The pixels of an image of any format.
pub async fn pixels(encoded: &Encoded) -> Result<Pixels> {
    if let Some(pixels) = image::decode(&read_all(&encoded.blob).await?) {
        return Ok(pixels);
    }
    let size = encoded.header.size.map(|side| side.min(LONGEST_CANVAS_SIDE));
    let bitmap = browser::bitmap(&encoded.blob, None, false).await?;
    Ok(Pixels { size, rgba: browser::read_pixels(&bitmap, size).map_err(|_| unsupported())? })
}
