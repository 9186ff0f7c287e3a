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
    let mut bytes = contents.bytes();
    let mut head = match contents.packing {
        None => read_all(&slice(&contents.blob, 0, USUAL_HEAD_BYTES)).await?,
        Some(_) => bytes.peek(USUAL_HEAD_BYTES as usize).await?,
    };
    if !image::may_be_image(&head) {
        return Err(unsupported());
    }
    let mut blob = contents.unpacked(bytes, within_limit).await?;
    within_limit(blob.size() as u64)?;
    let mut header = image::header(&head);
    if header.is_none() && head.len() < blob.size() as usize {
        head = read_all(&blob).await?;
        header = image::header(&head);
    }
    let header = header.filter(|header| !header.size.contains(&0)).ok_or_else(unsupported)?;
    if image::is_png(&head) {
        let is_cut_short = match (blob.size() as u64).saturating_sub(USUAL_HEAD_BYTES) {
            0 => image::is_cut_short(&head),
            start => image::is_cut_short(&read_all(&slice(&blob, start, USUAL_HEAD_BYTES)).await?),
        };
        if is_cut_short {
            return Err(unsupported());
        }
    }
    if image::blank_orientation(&mut head) {
        let rest = slice(&blob, head.len() as u64, blob.size() as u64);
        blob = join(&Array::of2(&Uint8Array::from(&head[..]), &rest));
    }
    Ok(Encoded { blob: Js(blob), header })
}
