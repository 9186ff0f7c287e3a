//! A file that is at hand: dropped, downloaded, or inside a zip.

use alloc::rc::{Rc, Weak};
use core::cell::{Cell, OnceCell, RefCell};

use web_sys::Blob;

use super::stream::{Bytes, read_all, slice};
use crate::format::error::{Code, Result};
use crate::format::image::Traits;
use crate::format::limits;
use crate::format::zip::{self, Entry, Listing, Packing};
use crate::load::Decoding;
use crate::prelude::*;
use crate::render::GpuTexture;
use crate::web::worker::protocol::Encoded;

/// Stored bytes, which may need inflating.
pub struct Contents {
    pub blob: Blob,
    pub is_deflated: bool,
}

impl Contents {
    pub fn bytes(&self) -> Bytes {
        let bytes = Bytes::of_blob(&self.blob);
        if self.is_deflated { bytes.inflated("deflate-raw") } else { bytes }
    }
}

pub struct File {
    blob: Blob,
    /// Where the file is, if `blob` is a zip.
    entry: Option<Entry>,
    /// Whether some model has named it.
    pub is_opened: Cell<bool>,
    /// For an image: its bytes, still encoded but ready for a decoder, and its header.
    pub image: OnceCell<Encoded>,
    /// The texture that was made from it, for as long as some model shows it.
    pub texture: RefCell<Option<(Decoding, Traits, Weak<GpuTexture>)>>,
}

impl File {
    pub fn new(blob: Blob, entry: Option<Entry>) -> Rc<Self> {
        Rc::new(Self {
            blob,
            entry,
            is_opened: Cell::new(false),
            image: OnceCell::new(),
            texture: RefCell::default(),
        })
    }

    pub async fn contents(&self) -> Result<Contents> {
        let Some(entry) = &self.entry else {
            return Ok(Contents { blob: self.blob.clone(), is_deflated: false });
        };
        if entry.packing == Packing::Unsupported {
            return Err(Code::Unreadable.because(
                "The zip has a password or an unusual compression. Unpack it, and open its files.",
            ));
        }
        limits::unpacked_bytes(entry.packed_bytes).check(entry.bytes)?;
        let header =
            read_all(&slice(&self.blob, entry.header_offset, zip::LOCAL_HEADER_BYTES)).await?;
        let blob = slice(&self.blob, entry.data_offset(&header)?, entry.packed_bytes);
        Ok(Contents { blob, is_deflated: entry.packing == Packing::Deflated })
    }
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
