#![no_main]

use objview::format::error::Result;
use objview::format::unpack::{Packing, Unpacker};
use objview::format::zip::{self, Listing};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let tail = &bytes[bytes.len() / 2..];
    if let Ok(Listing::NeedsTail(needed)) = zip::list(tail, bytes.len() as u64) {
        assert!(needed > tail.len() as u64 && needed <= bytes.len() as u64);
    }
    if let Ok(Listing::Entries(entries)) = zip::list(bytes, bytes.len() as u64) {
        for entry in entries {
            let header = bytes.get(entry.header_offset as usize..).unwrap_or_default();
            let start = entry.data_offset(&header[..header.len().min(zip::LOCAL_HEADER_BYTES as usize)]);
            if let (Ok(start), Some(packing)) = (start, entry.packing) {
                _ = unpack(bytes.get(start as usize..).unwrap_or_default(), packing);
            }
        }
    }
    _ = unpack(bytes, Packing::Gzip);
});

fn unpack(mut input: &[u8], packing: Packing) -> Result<()> {
    let mut unpacker = Unpacker::new(packing);
    while unpacker.unpack(&mut input, &mut [0; 4096])? > 0 || !input.is_empty() {}
    unpacker.finish()
}
