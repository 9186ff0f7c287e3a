//! Feeds the parsers from the browser's memory.

use js_sys::Uint8Array;

use super::stream::Bytes;
use crate::format::error::Result;
use crate::format::{mtl, obj};

/// `bytes` in the slices that parsers like best.
pub fn slices(bytes: &Uint8Array) -> impl Iterator<Item = Uint8Array> {
    const LENGTH: usize = obj::Parser::BEST_SLICE_BYTES;
    (0..bytes.length()).step_by(LENGTH).map(|start| bytes.subarray(start, start + LENGTH as u32))
}

/// `between` runs after each slice, and may let other tasks run.
pub async fn mtl(mut bytes: Bytes, mut between: impl AsyncFnMut()) -> Result<mtl::Library> {
    let mut parser = mtl::Parser::default();
    bytes.reuse_memory();
    while let Some(chunk) = bytes.next().await? {
        for slice in slices(&chunk) {
            parser.feed(slice.length() as usize, |spare| slice.copy_to(spare))?;
            between().await;
        }
    }
    parser.finish()
}
