//! Lists a zip from its last bytes, so that the archive itself is never in memory.

use std::io;

use memchr::memmem;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{CompressionMethod, ReaderAt, ZipFileHeaderRecord, ZipLocator};
use zlib_rs::crc32::crc32;

use super::error::{Code, Error, Result};
use super::limits;
use super::unpack::{Method, Packing};

/// How many of its last bytes to try first. The end record and its comment always fit.
pub const FIRST_TAIL_BYTES: u64 = 128 << 10;

/// The fixed part of the header before each file's data.
pub const LOCAL_HEADER_BYTES: u64 = 30;

/// The upper half of code page 437. The lower half is ASCII.
const CODE_PAGE_437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{A0}";

/// One file in a zip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its path in UTF-8.
    pub path: Vec<u8>,
    /// Its path byte for byte, which is how a model in the same legacy encoding spells it.
    pub raw_path: Vec<u8>,
    /// Where its header starts.
    pub header_offset: u64,
    /// Its size in the archive.
    pub packed_bytes: u64,
    /// The size that it claims to unpack to.
    pub bytes: u64,
    /// Nothing if it is encrypted, or packed by an unusual method.
    pub packing: Option<Packing>,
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
        let method = match entry.compression_method() {
            _ if entry.flags().is_encrypted() => None,
            CompressionMethod::STORE => Some(Method::Stored),
            CompressionMethod::DEFLATE => Some(Method::Deflate),
            CompressionMethod::DEFLATE64 => Some(Method::Deflate64),
            _ => None,
        };
        if !entry.is_dir() {
            files.push(Entry {
                path: path(&entry),
                raw_path: entry.file_path().as_bytes().to_vec(),
                header_offset: entry.local_header_offset().saturating_add(prefix),
                packed_bytes: entry.compressed_size_hint(),
                bytes: entry.uncompressed_size_hint(),
                packing: method.map(|method| Packing::Zip(method, entry.crc32())),
            });
        }
    }
    Ok(Listing::Entries(files))
}

/// A file's path in UTF-8, after section 4.6.9 and appendix D of the zip specification. macOS writes
/// UTF-8 without the flag that says so.
fn path(entry: &ZipFileHeaderRecord) -> Vec<u8> {
    let raw = entry.file_path().as_bytes();
    // The field is stale if some program has renamed the file since.
    let start = [&[1], &crc32(0, raw).to_le_bytes()[..]].concat();
    let mut fields =
        entry.extra_fields().filter(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    if let Some(path) = fields.find_map(|(_, field)| field.strip_prefix(&start[..]))
        && !path.is_empty()
    {
        return path.to_vec();
    }
    if entry.flags().is_utf8() || str::from_utf8(raw).is_ok() {
        return raw.to_vec();
    }
    let upper = |byte: u8| CODE_PAGE_437.chars().nth(byte.checked_sub(128)?.into());
    raw.iter().map(|&byte| upper(byte).unwrap_or(byte.into())).collect::<String>().into()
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
