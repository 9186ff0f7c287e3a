//! Reads an image's header, and makes the image ready for a decoder.

use js_sys::{Array, Uint8Array};

use super::image::unsupported;
use crate::format::error::Result;
use crate::format::{image, limits};
use crate::web::io::blob::{join, read_all};
use crate::web::io::contents::{Contents, slice};
use crate::web::js::Js;
use crate::web::protocol::Encoded;

/// Enough for the header of nearly any image but a TIFF, whose header may come last.
const USUAL_HEAD_BYTES: u64 = 256 << 10;

pub async fn probe(contents: Contents) -> Result<Encoded> {
    let within_limit = |size| limits::IMAGE_BYTES.check(size);
    if contents.packing.is_some() && !image::may_be_image(&contents.bytes().head().await?) {
        return Err(unsupported());
    }
    let mut blob = contents.unpacked(within_limit).await?;
    let mut length = USUAL_HEAD_BYTES;
    let (mut head, header) = loop {
        let head = read_all(&slice(&blob, 0, length)).await?;
        if !image::may_be_image(&head) {
            return Err(unsupported());
        }
        within_limit(blob.size() as u64)?;
        match image::header(&head) {
            Some(header) if !header.size.contains(&0) => break (head, header),
            None if head.len() as u64 == length => length = limits::IMAGE_BYTES.most + 1,
            _ => return Err(unsupported()),
        }
    };
    if image::is_png(&head) {
        let is_cut_short = match (blob.size() as u64).saturating_sub(USUAL_HEAD_BYTES) {
            0 => image::is_cut_short(&head),
            start => image::is_cut_short(&read_all(&slice(&blob, start, USUAL_HEAD_BYTES)).await?),
        };
        if is_cut_short {
            return Err(unsupported());
        }
    }
    let rest = slice(&blob, head.len() as u64, blob.size() as u64);
    if image::blank_orientation(&mut head) {
        blob = join(&Array::of2(&Uint8Array::from(&head[..]), &rest));
    }
    Ok(Encoded { blob: Js(blob), header })
}
