//! The stored bytes of a file that is at hand: dropped, downloaded, or inside a zip.

use js_sys::Array;
use serde::{Deserialize, Serialize};
use web_sys::Blob;

use super::blob::{join, read_all};
use super::stream::Bytes;
use super::unreadable;
use crate::format::error::{Code, Result};
use crate::format::limits;
use crate::format::unpack::{Method, Packing};
use crate::format::zip::{self, Entry, Listing};
use crate::web::js::Js;
use crate::web::js::time::Slicer;

/// WebKit reads all of a blob into memory as soon as it is streamed, so a large one goes in parts.
const STREAMED_BYTES: u64 = 32 << 20;

/// Stored bytes, which may need unpacking.
#[derive(Serialize, Deserialize)]
pub struct Contents {
    pub blob: Js<Blob>,
    pub packing: Option<Packing>,
}

impl Contents {
    pub async fn in_zip(zip: &Blob, entry: &Entry) -> Result<Self> {
        if entry.packing.is_none() {
            return Err(Code::Unreadable.because(
                "The zip has a password or an unusual compression. Unpack it, and open its files.",
            ));
        }
        limits::unpacked_bytes(entry.packed_bytes).check(entry.bytes)?;
        let header = read_all(&slice(zip, entry.header_offset, zip::LOCAL_HEADER_BYTES)).await?;
        let blob = Js(slice(zip, entry.data_offset(&header)?, entry.packed_bytes));
        Ok(Self { blob, packing: entry.packing })
    }

    /// The file itself, given its [`bytes`](Self::bytes). `on_chunk` is as for [`gather`].
    pub async fn unpacked(
        self,
        mut bytes: Bytes,
        on_chunk: impl FnMut(u64) -> Result<()>,
    ) -> Result<Blob> {
        match self.packing {
            None => {}
            // It needs no copy, only its checksum.
            Some(Packing::Zip(Method::Stored, _)) => {
                bytes.reuse_memory();
                while bytes.next().await?.is_some() {}
            }
            Some(_) => return gather(bytes, on_chunk).await,
        }
        Ok(self.blob.0)
    }

    pub fn bytes(&self) -> Bytes {
        let (blob, starts) = (
            self.blob.clone(),
            (0..(self.blob.size() as u64).max(1)).step_by(STREAMED_BYTES as usize),
        );
        let parts = starts.map(move |start| slice(&blob, start, STREAMED_BYTES).stream());
        self.packing.into_iter().fold(Bytes::new(parts, unreadable()), Bytes::unpacked)
    }
}

/// Part of a blob. Offsets past its end stop there.
pub fn slice(blob: &Blob, start: u64, length: u64) -> Blob {
    let (start, length) = (start as f64, length as f64);
    // Each new blob is a message to another process.
    if start == 0.0 && length >= blob.size() {
        return blob.clone();
    }
    blob.slice_with_f64_and_f64(start, start + length).expect("any offsets will do")
}

/// The files in a zip.
pub async fn list_zip(blob: &Blob) -> Result<Vec<Entry>> {
    let (length, mut tail_bytes) = (blob.size() as u64, zip::FIRST_TAIL_BYTES);
    loop {
        let tail = read_all(&slice(blob, length.saturating_sub(tail_bytes), tail_bytes)).await?;
        match zip::list(&tail, length)? {
            Listing::Entries(entries) => return Ok(entries),
            Listing::NeedsTail(needed) => tail_bytes = needed,
        }
    }
}

/// Gathers the rest of a stream. `on_chunk` hears the size so far, and may refuse it.
pub async fn gather(mut bytes: Bytes, mut on_chunk: impl FnMut(u64) -> Result<()>) -> Result<Blob> {
    // The browser keeps blobs outside this thread's memory, so chunks go there this many bytes at a time.
    const JOINED_BYTES: u64 = 2 << 20;
    let (mut parts, mut size, mut joined) = (Array::new(), 0, 0);
    let mut slicer = Slicer::new();
    while let Some(chunk) = bytes.next().await? {
        size += u64::from(chunk.length());
        on_chunk(size)?;
        parts.push(&chunk);
        if size - joined > JOINED_BYTES {
            (parts, joined) = (Array::of1(&join(&parts)), size);
            slicer.breathe().await;
        }
    }
    let blob = join(&parts);
    // A browser that has no room for a blob says so only when it is read.
    if joined > 0 && read_all(&slice(&blob, 0, 1)).await.is_err() {
        return Err(Code::TooLarge.because(
            "The browser has no room to keep a file this large. Save it to disk, unpack it if it is packed, and open it from there.",
        ));
    }
    Ok(blob)
}
