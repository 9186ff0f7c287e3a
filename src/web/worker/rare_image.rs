//! Images as pixels in wasm memory: for formats that browsers lack, and for export.

use js_sys::Uint8ClampedArray;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::ImageData;

use super::image::{self as browser, unsupported};
use crate::format::error::Result;
use crate::format::image::{self, Pixels};
use crate::load::Decoding;
use crate::web::io::blob::read_all;
use crate::web::protocol::{Decoded, Encoded};

/// Every browser's canvas may be this large.
const LONGEST_CANVAS_SIDE: u32 = 4096;

fn image_data(Pixels { size, rgba }: Pixels) -> Result<ImageData> {
    ImageData::new_with_js_u8_clamped_array(&Uint8ClampedArray::from(&rgba[..]), size[0])
        .map_err(|_| unsupported())
}

pub async fn decode(encoded: &Encoded, decoding: Decoding) -> Result<Decoded> {
    let pixels = image::decode(&read_all(&encoded.blob).await?).ok_or_else(unsupported)?;
    browser::decode(&image_data(pixels)?.into(), encoded.header, decoding).await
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

pub async fn encode_png(pixels: Pixels) -> Result<Vec<u8>> {
    let (size, image) = (pixels.size, image_data(pixels)?);
    let encode = async || {
        let context = browser::canvas(size)?;
        context.put_image_data(&image, 0.0, 0.0)?;
        JsFuture::from(context.canvas().convert_to_blob()?).await
    };
    let png: JsValue = encode().await.map_err(|_| unsupported())?;
    read_all(png.unchecked_ref()).await
}
