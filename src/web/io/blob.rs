//! Between blobs and wasm memory.

use js_sys::{Array, Uint8Array};
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::unreadable;
use crate::format::error::Result;

/// All of a blob, in wasm memory.
pub async fn read_all(blob: &Blob) -> Result<Vec<u8>> {
    let buffer = JsFuture::from(blob.array_buffer()).await.map_err(|_| unreadable())?;
    Ok(Uint8Array::new(&buffer).to_vec())
}

/// Arrays and blobs, end to end.
pub fn join(parts: &Array) -> Blob {
    Blob::new_with_u8_array_sequence(parts).expect("the parts are arrays and blobs")
}
