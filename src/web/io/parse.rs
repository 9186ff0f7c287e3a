//! Feeds the parsers from streams. `between` runs after each slice, and may let other tasks run.

use js_sys::Uint8Array;

use super::stream::Bytes;
use crate::format::error::Result;
use crate::format::{mtl, obj};

pub async fn mtl(bytes: Bytes, between: impl AsyncFnMut()) -> Result<mtl::Library> {
    let mut parser = mtl::Parser::default();
    let feed =
        |slice: Uint8Array| parser.feed(slice.length() as usize, |spare| slice.copy_to(spare));
    drain(bytes, feed, between).await?;
    parser.finish()
}

/// `bytes` in the slices that parsers like best.
pub fn slices(bytes: &Uint8Array) -> impl Iterator<Item = Uint8Array> {
    const LENGTH: usize = obj::Parser::BEST_SLICE_BYTES;
    (0..bytes.length()).step_by(LENGTH).map(|start| bytes.subarray(start, start + LENGTH as u32))
}

pub async fn drain(
    mut bytes: Bytes,
    mut feed: impl FnMut(Uint8Array) -> Result<()>,
    mut between: impl AsyncFnMut(),
) -> Result<()> {
    bytes.reuse_memory();
    while let Some(chunk) = bytes.next().await? {
        for slice in slices(&chunk) {
            feed(slice)?;
            between().await;
        }
    }
    Ok(())
}
