//! Lists a zip from its last bytes, so that the archive itself is never in memory.
//!
//! Signatures and offsets are those of PKWARE's APPNOTE.TXT, section 4.3.

use super::error::{Code, Error, Result};
use super::limits;
use crate::prelude::*;

/// How many of its last bytes to try first. The end record and its comment always fit.
pub const FIRST_TAIL_BYTES: u64 = 128 << 10;

/// The fixed part of the header before each file's data.
pub const LOCAL_HEADER_BYTES: u64 = 30;

/// How a file is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// As it is.
    Stored,
    /// With raw deflate.
    Deflated,
    /// Encrypted, or by a method that browsers lack.
    Unsupported,
}

/// One file in a zip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its path, byte for byte.
    pub path: Vec<u8>,
    /// Where its header starts.
    pub header_offset: u64,
    /// Its size in the archive.
    pub packed_bytes: u64,
    /// The size that it claims to unpack to.
    pub bytes: u64,
    /// How it is stored.
    pub packing: Packing,
}

/// What the tail of a zip gave.
#[derive(Debug, PartialEq, Eq)]
pub enum Listing {
    /// Every file.
    Entries(Vec<Entry>),
    /// The directory starts earlier. Try again with this many of the last bytes.
    NeedsTail(u64),
}

fn damaged() -> Error {
    Code::Unreadable.because("The zip is damaged or cut short. Download or pack it again.")
}

/// The little-endian number of `width` bytes at `at`. Bytes past the end count as zero.
fn field(record: &[u8], at: usize, width: usize) -> u64 {
    (at..at + width).rfold(0, |value, at| value << 8 | u64::from(*record.get(at).unwrap_or(&0)))
}

/// Lists the zip of `length` bytes that ends with `tail`.
pub fn list(tail: &[u8], length: u64) -> Result<Listing> {
    let (end, size, stated_start) = find_directory(tail).ok_or_else(damaged)?;
    let needed = size.saturating_add((tail.len() - end) as u64);
    // The stated offsets are short by whatever comes before the archive, such as an installer.
    let start = length.checked_sub(needed);
    let shift = start.and_then(|start| start.checked_sub(stated_start)).ok_or_else(damaged)?;
    if needed > tail.len() as u64 {
        limits::ZIP_DIRECTORY_BYTES.check(needed)?;
        return Ok(Listing::NeedsTail(needed));
    }

    let (mut directory, mut files) = (&tail[end - size as usize..end], Vec::new());
    // A digital signature may follow the entries.
    while !matches!(directory, [] | [b'P', b'K', 5, 5, ..]) {
        let entry = read_entry(&mut directory, shift).ok_or_else(damaged)?;
        if !matches!(entry.path[..], [.., b'/']) {
            files.push(entry);
        }
    }
    Ok(Listing::Entries(files))
}

/// Where in `tail` the directory ends, its size, and where the archive says that it starts.
fn find_directory(tail: &[u8]) -> Option<(usize, u64, u64)> {
    const END_BYTES: usize = 22;
    const LOCATOR_BYTES: usize = 20;
    let last = |signature: &[u8], before: usize| {
        (0..before).rfind(|&at| tail[at..].starts_with(signature))
    };
    let end = last(b"PK\x05\x06", tail.len().checked_sub(END_BYTES - 1)?)?;
    let locator = end.saturating_sub(LOCATOR_BYTES);
    Some(if tail[locator..].starts_with(b"PK\x06\x07") {
        let end = last(b"PK\x06\x06", locator)?;
        (end, field(tail, end + 40, 8), field(tail, end + 48, 8))
    } else {
        (end, field(tail, end + 12, 4), field(tail, end + 16, 4))
    })
}

/// Takes the first entry off a directory.
fn read_entry(directory: &mut &[u8], shift: u64) -> Option<Entry> {
    const ZIP64_FIELD: u64 = 1;
    let header = directory.split_off(..46).filter(|header| header.starts_with(b"PK\x01\x02"))?;
    let mut take = |length_at| directory.split_off(..field(header, length_at, 2) as usize);
    let (path, mut extra, _comment) = (take(28)?, take(30)?, take(32)?);
    while !extra.is_empty() && field(extra, 0, 2) != ZIP64_FIELD {
        extra = extra.get(4 + field(extra, 2, 2) as usize..).unwrap_or_default();
    }
    // Numbers that do not fit their fields follow each other in the Zip64 one.
    let mut next_long = 4;
    let mut number = |at| match field(header, at, 4) {
        0xFFFF_FFFF if next_long < extra.len() => {
            next_long += 8;
            field(extra, next_long - 8, 8)
        }
        short => short,
    };
    let is_encrypted = header[8] & 1 != 0;
    Some(Entry {
        path: path.to_vec(),
        bytes: number(24),
        packed_bytes: number(20),
        header_offset: number(42).saturating_add(shift),
        packing: match field(header, 10, 2) {
            0 if !is_encrypted => Packing::Stored,
            8 if !is_encrypted => Packing::Deflated,
            _ => Packing::Unsupported,
        },
    })
}

impl Entry {
    /// Where the data starts, given the [`LOCAL_HEADER_BYTES`] at [`Entry::header_offset`].
    pub fn data_offset(&self, header: &[u8]) -> Result<u64> {
        if !header.starts_with(b"PK\x03\x04") {
            return Err(damaged());
        }
        let name_and_extra = field(header, 26, 2) + field(header, 28, 2);
        Ok(self.header_offset.saturating_add(LOCAL_HEADER_BYTES + name_and_extra))
    }
}
