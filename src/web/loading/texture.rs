//! From an encoded image to a texture, by whichever way gives the right texels in this browser.

use std::cell::Cell;

use js_sys::{Array, Uint8Array, Uint8ClampedArray};
use web_sys::{ImageBitmap, ImageData};

use crate::format::error::{Code, Result};
use crate::format::image::{Format, Traits};
use crate::load::Decoding;
use crate::scene::texturing::Usage;
use crate::web::io::blob::join;
use crate::web::js::Js;
use crate::web::protocol::core::CoreJob;
use crate::web::protocol::extras::ExtrasJob;
use crate::web::protocol::{Decoded, Delivery, Encoded, Texels};
use crate::web::render::{Gl, GpuTexture, UploadError, uploaded_texel};
use crate::web::session::{Session, Weight};
use crate::web::worker::image::{bitmap, unsupported};

/// A PNG of one pixel, which is white and fully clear.
const CLEAR_WHITE: &[u8] = include_bytes!("clear-white.png");

thread_local! {
    static DELIVERY: Cell<Delivery> = const { Cell::new(Delivery::Moved) };
    static KEEPS_CLEAR_TEXELS: Cell<Option<bool>> = const { Cell::new(None) };
}

/// Decodes and uploads an image. Gives nothing if the GPU does not take it.
pub async fn make(
    gl: &Gl,
    image: &Encoded,
    decoding: Decoding,
) -> Result<Option<(GpuTexture, Traits)>> {
    loop {
        let mut decoded = decode(image.clone(), decoding, DELIVERY.get()).await?;
        let needs_clear_texels = decoded.traits.has_alpha && decoding.usage.ignores_alpha;
        if needs_clear_texels
            && image.header.format == Format::Web
            && !keeps_clear_texels(gl).await?
            && let Ok(exact) = decode_ourselves(image.clone(), decoding).await
        {
            decoded = exact;
        }
        let Decoded { texels, traits } = decoded;
        let texture = GpuTexture::upload(gl, &texels, decoding.usage.storage(traits)).await;
        if let Texels::Bitmap(_, bitmap) = &texels {
            bitmap.close();
        }
        match (texture, texels) {
            (Err(UploadError::OutOfMemory), _) => {
                let message =
                    "The graphics card's memory ran out. Save the textures at a smaller size.";
                return Err(Code::TooLarge.because(message));
            }
            (Err(_), Texels::Bitmap(Delivery::Moved, _)) => DELIVERY.set(Delivery::Copied),
            (texture, _) => return Ok(texture.ok().map(|texture| (texture, traits))),
        }
    }
}

/// An image as a square.
pub async fn thumbnail(image: Encoded, side: u32) -> Result<ImageBitmap> {
    let decoding = Decoding {
        size: [side.max(1); 2],
        usage: Usage { ignores_alpha: true, ..Usage::default() },
    };
    match decode(image, decoding, Delivery::Copied).await?.texels {
        Texels::Bitmap(_, bitmap) => Ok(bitmap.0),
        Texels::Rgba([width, _], bytes) => {
            let pixels =
                ImageData::new_with_js_u8_clamped_array(&Uint8ClampedArray::new(&bytes), width);
            bitmap(&pixels.map_err(|_| unsupported())?.into(), None, true).await
        }
    }
}

/// In the module that has the image's format.
async fn decode(image: Encoded, decoding: Decoding, delivery: Delivery) -> Result<Decoded> {
    if image.header.format != Format::Web {
        return decode_ourselves(image, decoding).await;
    }
    Session::open(Weight::Light).call(|to| CoreJob::Decode(image, decoding, delivery, to)).await
}

async fn decode_ourselves(image: Encoded, decoding: Decoding) -> Result<Decoded> {
    Session::open(Weight::Heavy).call(|to| ExtrasJob::Decode(image, decoding, to)).await
}

/// WebKit's bitmaps do not, even when asked to.
async fn keeps_clear_texels(gl: &Gl) -> Result<bool> {
    if KEEPS_CLEAR_TEXELS.get().is_none() && !gl.is_context_lost() {
        let bitmap =
            bitmap(&join(&Array::of1(&Uint8Array::from(CLEAR_WHITE))), None, false).await?;
        let [red, ..] = uploaded_texel(gl, &Texels::Bitmap(Delivery::Moved, Js(bitmap)));
        KEEPS_CLEAR_TEXELS.set(Some(red == u8::MAX));
    }
    Ok(KEEPS_CLEAR_TEXELS.get() != Some(false))
}
