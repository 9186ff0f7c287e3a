//! Lists a zip from its last bytes, so that the archive itself is never in memory.

use std::io;

use memchr::memmem;
use rawzip::{CompressionMethod, ReaderAt, ZipLocator};

use super::error::{Code, Error, Result};
use super::limits;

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

/// The end of an archive, read by the offsets that the archive itself states.
struct Tail<'a> {
    bytes: &'a [u8],
    /// Where `bytes` start in the file.
    start: u64,
    /// Where the archive does.
    prefix: u64,
}

impl ReaderAt for Tail<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let offset = offset.saturating_add(self.prefix).checked_sub(self.start);
        // Reading on in zeros lets the archive's comment be cut short.
        buffer.fill(0);
        self.bytes.read_at(buffer, offset.ok_or(io::ErrorKind::UnexpectedEof)?)?;
        Ok(buffer.len())
    }
}

/// The bytes before a Zip64 archive, such as an installer's. rawzip allows for them only before others.
fn zip64_prefix(tail: &[u8], start: u64) -> Option<u64> {
    let locator = memmem::rfind(tail, b"PK\x05\x06")?.checked_sub(20)?;
    let stated = tail[locator..].strip_prefix(b"PK\x06\x07")?[4..].first_chunk()?;
    let record = memmem::rfind(&tail[..locator], b"PK\x06\x06")?;
    (start + record as u64).checked_sub(u64::from_le_bytes(*stated))
}

fn damaged() -> Error {
    Code::Unreadable.because("The zip is damaged or cut short. Download or pack it again.")
}

/// Lists the zip of `length` bytes that ends with `tail`.
pub fn list(tail: &[u8], length: u64) -> Result<Listing> {
    let start = length - tail.len() as u64;
    let prefix = zip64_prefix(tail, start).unwrap_or(0);
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let locator = ZipLocator::new().max_search_space(tail.len() as u64);
    let archive = locator
        .locate_in_reader(Tail { bytes: tail, start, prefix }, &mut buffer, length - prefix)
        .map_err(|_| damaged())?;
    let needed = (length - prefix).saturating_sub(archive.directory_offset());
    if needed > tail.len() as u64 {
        limits::ZIP_DIRECTORY_BYTES.check(needed)?;
        return Ok(Listing::NeedsTail(needed));
    }

    let mut files = Vec::new();
    let mut entries = archive.entries(&mut buffer);
    while let Some(entry) = entries.next_entry().map_err(|_| damaged())? {
        let packing = match entry.compression_method() {
            _ if entry.flags().is_encrypted() => Packing::Unsupported,
            CompressionMethod::STORE => Packing::Stored,
            CompressionMethod::DEFLATE => Packing::Deflated,
            _ => Packing::Unsupported,
        };
        if !entry.is_dir() {
            files.push(Entry {
                path: entry.file_path().as_bytes().to_vec(),
                header_offset: entry.local_header_offset().saturating_add(prefix),
                packed_bytes: entry.compressed_size_hint(),
                bytes: entry.uncompressed_size_hint(),
                packing,
            });
        }
    }
    Ok(Listing::Entries(files))
}

impl Entry {
    /// Where the data starts, given the [`LOCAL_HEADER_BYTES`] at [`Entry::header_offset`].
    pub fn data_offset(&self, header: &[u8]) -> Result<u64> {
        let header = header.first_chunk::<{ LOCAL_HEADER_BYTES as usize }>();
        let Some(&[b'P', b'K', 3, 4, .., a, b, c, d]) = header else {
            return Err(damaged());
        };
        let name_and_extra =
            u64::from(u16::from_le_bytes([a, b])) + u64::from(u16::from_le_bytes([c, d]));
        Ok(self.header_offset.saturating_add(LOCAL_HEADER_BYTES + name_and_extra))
    }
}
