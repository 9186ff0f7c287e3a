//! Has the browser decode an image, ready for the GPU.

use super::image::{bitmap, read_pixels, unsupported};
use crate::format::error::Result;
use crate::format::image::{SAMPLE_SIDE, Traits};
use crate::load::Decoding;
use crate::web::js::Js;
use crate::web::protocol::{Decoded, Delivery, Encoded, Texels};

pub async fn decode(
    Encoded { blob, header }: Encoded,
    Decoding { size, usage }: Decoding,
    delivery: Delivery,
) -> Result<Decoded> {
    // This changes nothing in an image that turns out opaque. WebKit would do it twice over to a bitmap.
    let premultiplies = header.may_have_alpha && !usage.ignores_alpha;
    let image = bitmap(&blob, (size != header.size).then_some(size), premultiplies).await?;
    let needs_look =
        header.may_have_alpha || usage.needs_mean || size.iter().all(|&side| side <= SAMPLE_SIDE);
    let traits = if needs_look {
        let sample = read_pixels(&image, size.map(|side| side.min(SAMPLE_SIDE)));
        Traits::of(&sample.map_err(|_| unsupported())?, size)
    } else {
        Traits::default()
    };
    Ok(Decoded { texels: Texels::Bitmap(delivery, Js(image)), traits })
}
