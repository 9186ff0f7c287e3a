//! Runs the parsers over streams. `between` runs after each slice, and may let other tasks run.

use js_sys::Uint8Array;

use super::stream::Bytes;
use crate::format::error::Result;
use crate::format::{mtl, obj};
use crate::mesh::{Builder, Summary};

pub async fn obj(
    bytes: Bytes,
    mut builder: Builder<'_>,
    between: impl AsyncFnMut(),
) -> Result<Summary> {
    let mut parser = obj::Parser::default();
    let feed = |slice: Uint8Array| {
        parser.feed(slice.length() as usize, |spare| slice.copy_to(spare), &mut builder)
    };
    drain(bytes, feed, between).await?;
    let warnings = parser.finish(&mut builder)?;
    builder.finish(warnings)
}

pub async fn mtl(bytes: Bytes, between: impl AsyncFnMut()) -> Result<mtl::Library> {
    let mut parser = mtl::Parser::default();
    let feed =
        |slice: Uint8Array| parser.feed(slice.length() as usize, |spare| slice.copy_to(spare));
    drain(bytes, feed, between).await?;
    parser.finish()
}

async fn drain(
    mut bytes: Bytes,
    mut feed: impl FnMut(Uint8Array) -> Result<()>,
    mut between: impl AsyncFnMut(),
) -> Result<()> {
    bytes.reuse_memory();
    while let Some(chunk) = bytes.next().await? {
        for start in (0..chunk.length()).step_by(obj::Parser::BEST_CHUNK_BYTES) {
            feed(chunk.subarray(start, start + obj::Parser::BEST_CHUNK_BYTES as u32))?;
            between().await;
        }
    }
    Ok(())
}
