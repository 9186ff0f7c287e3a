//! The browser's own image decoders.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ImageBitmap, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use crate::format::error::{Code, Error};
use crate::web::js;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = createImageBitmap)]
    fn create_image_bitmap(source: &JsValue, options: &JsValue) -> js_sys::Promise;
}

pub fn unsupported() -> Error {
    Code::NotObj.because("The image cannot be decoded.")
}

/// The pixels as they are stored, with no colour management, since some images hold data.
pub async fn bitmap(
    source: &JsValue,
    new_size: Option<[u32; 2]>,
    premultiplies: bool,
) -> Result<ImageBitmap, Error> {
    let options = js::object! {
        "premultiplyAlpha": if premultiplies { "premultiply" } else { "none" },
        "colorSpaceConversion": "none",
        "resizeWidth": new_size.map(|size| size[0]),
        "resizeHeight": new_size.map(|size| size[1]),
        "resizeQuality": "medium",
    };
    let bitmap = JsFuture::from(create_image_bitmap(source, &options)).await;
    bitmap.map(JsValue::unchecked_into).map_err(|_| unsupported())
}

fn canvas([width, height]: [u32; 2]) -> Result<OffscreenCanvasRenderingContext2d, JsValue> {
    let options = js::object! { "willReadFrequently": true };
    let context =
        OffscreenCanvas::new(width, height)?.get_context_with_context_options("2d", &options)?;
    Ok(context.ok_or(JsValue::NULL)?.unchecked_into())
}

/// An image's pixels, scaled to `size`.
pub fn read_pixels(image: &ImageBitmap, size: [u32; 2]) -> Result<Vec<u8>, JsValue> {
    let (context, [width, height]) = (canvas(size)?, size.map(f64::from));
    // Every pixel must count, or a small hole would go unseen.
    js::set(&context, "imageSmoothingQuality", "medium".into());
    context.draw_image_with_image_bitmap_and_dw_and_dh(image, 0.0, 0.0, width, height)?;
    Ok(context.get_image_data(0.0, 0.0, width, height)?.data().0)
}
