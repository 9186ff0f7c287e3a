//! Reads images' headers, and decodes them ready for the GPU.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, ImageBitmap, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use super::protocol::{Encoded, done};
use super::wire::Message;
use crate::format::error::{Code, Error, Result};
use crate::format::image::{self, SAMPLE_SIDE, Traits};
use crate::format::limits;
use crate::load::Decoding;
use crate::prelude::*;
use crate::scene::texturing::Storage;
use crate::web::io::file::Contents;
use crate::web::io::stream::{read_all, slice};
use crate::web::js;
use crate::web::waiting::settle;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = createImageBitmap)]
    fn create_image_bitmap(source: &JsValue, options: &JsValue) -> JsValue;
}

/// Enough for the header of nearly any image but a TIFF, whose header may come last.
const USUAL_HEAD_BYTES: u64 = 256 << 10;

fn unsupported() -> Error {
    Code::NotObj.because("The image cannot be decoded.")
}

pub async fn probe(contents: Contents) -> Result<Message> {
    let within_limit = |size| limits::IMAGE_BYTES.check(size);
    let mut blob = if contents.is_deflated {
        contents.bytes().into_blob(&within_limit).await?
    } else {
        contents.blob
    };
    within_limit(blob.size() as u64)?;
    let mut length = USUAL_HEAD_BYTES;
    let (mut head, header) = loop {
        let head = read_all(&slice(&blob, 0, length)).await?;
        match image::header(&head) {
            Some(header) if !header.size.contains(&0) => break (head, header),
            None if cfg!(not(feature = "extras")) && image::needs_library(&head) => {
                return Ok(done());
            }
            None if head.len() as u64 == length => length = limits::IMAGE_BYTES.most + 1,
            _ => return Err(unsupported()),
        }
    };
    let rest = slice(&blob, head.len() as u64, blob.size() as u64);
    if image::blank_orientation(&mut head) {
        blob = Blob::new_with_u8_array_sequence(&Array::of2(&Uint8Array::from(&head[..]), &rest))
            .unwrap_throw();
    }
    Ok(done().with(&Encoded { blob, header }))
}

pub async fn decode(encoded: Encoded, Decoding { size, usage }: Decoding) -> Result<Message> {
    let header = encoded.header;
    #[cfg(feature = "extras")]
    let source = source(&encoded).await?;
    #[cfg(not(feature = "extras"))]
    let source = encoded.blob;
    let mut image = bitmap(&source, (size != header.size).then_some(size), false)
        .await
        .ok_or_else(unsupported)?;
    let needs_look =
        header.may_have_alpha || usage.as_relief || size.iter().all(|&side| side <= SAMPLE_SIDE);
    let traits = if needs_look {
        Traits::of(
            &read_pixels(&image, size.map(|side| side.min(SAMPLE_SIDE)))
                .map_err(|_| unsupported())?,
            size,
        )
    } else {
        Traits::default()
    };
    if usage.storage(traits) == Storage::Premultiplied {
        let premultiplied = bitmap(&image, None, true).await.ok_or_else(unsupported)?;
        core::mem::replace(&mut image, premultiplied).close();
    }
    Ok(done().with(&image).with(&traits))
}

/// What the browser makes a bitmap from: the encoded image, or the pixels of a format that it lacks.
#[cfg(feature = "extras")]
async fn source(encoded: &Encoded) -> Result<JsValue> {
    if encoded.header.format != image::Format::Web {
        let pixels = image::decode(&read_all(&encoded.blob).await?).ok_or_else(unsupported)?;
        return Ok(js::image_data(&Uint8Array::from(&pixels.rgba[..]), pixels.size[0]).into());
    }
    Ok(encoded.blob.clone().into())
}

#[cfg(feature = "extras")]
pub async fn pixels(encoded: &Encoded) -> Result<image::Pixels> {
    /// Every browser's canvas may be this large.
    const LONGEST_SIDE: u32 = 4096;
    if let Some(pixels) = image::decode(&read_all(&encoded.blob).await?) {
        return Ok(pixels);
    }
    let size = encoded.header.size.map(|side| side.min(LONGEST_SIDE));
    let image = bitmap(&encoded.blob, None, false).await.ok_or_else(unsupported)?;
    Ok(image::Pixels { size, rgba: read_pixels(&image, size).map_err(|_| unsupported())? })
}

#[cfg(feature = "extras")]
pub async fn encode_png(pixels: &image::Pixels) -> Result<Blob> {
    let encode = || {
        let context = canvas(pixels.size)?;
        context.put_image_data(
            &js::image_data(&Uint8Array::from(&pixels.rgba[..]), pixels.size[0]),
            0.0,
            0.0,
        )?;
        context.canvas().convert_to_blob()
    };
    settle(encode().map_err(|_| unsupported())?.into()).await.ok_or_else(unsupported)
}

/// The pixels as they are stored, with no colour management, since some images hold data.
fn bitmap(
    source: &JsValue,
    new_size: Option<[u32; 2]>,
    premultiplies: bool,
) -> impl Future<Output = Option<ImageBitmap>> + use<> {
    let options = js::object! {
        "premultiplyAlpha": if premultiplies { "premultiply" } else { "none" },
        "colorSpaceConversion": "none",
        "resizeWidth": new_size.map(|size| size[0]),
        "resizeHeight": new_size.map(|size| size[1]),
        "resizeQuality": "medium",
    };
    settle(create_image_bitmap(source, &options))
}

fn canvas(
    [width, height]: [u32; 2],
) -> core::result::Result<OffscreenCanvasRenderingContext2d, JsValue> {
    let options = js::object! { "willReadFrequently": true };
    let context =
        OffscreenCanvas::new(width, height)?.get_context_with_context_options("2d", &options)?;
    Ok(context.ok_or(JsValue::NULL)?.unchecked_into())
}

/// An image's pixels, scaled to `size`.
fn read_pixels(
    image: &ImageBitmap,
    size @ [width, height]: [u32; 2],
) -> core::result::Result<Vec<u8>, JsValue> {
    let context = canvas(size)?;
    // Every pixel must count, or a small hole would go unseen.
    js::Record(context.clone().into()).with("imageSmoothingQuality", "medium");
    context.draw_image_with_image_bitmap_and_dw_and_dh(
        image,
        0.0,
        0.0,
        width.into(),
        height.into(),
    )?;
    Ok(context.get_image_data(0.0, 0.0, width.into(), height.into())?.data().0)
}
