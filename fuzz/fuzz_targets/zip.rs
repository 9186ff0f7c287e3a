#![no_main]

use objview::format::zip::{self, Listing};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let tail = &bytes[bytes.len() / 2..];
    if let Ok(Listing::NeedsTail(needed)) = zip::list(tail, bytes.len() as u64) {
        assert!(needed > tail.len() as u64 && needed <= bytes.len() as u64);
    }
    if let Ok(Listing::Entries(entries)) = zip::list(bytes, bytes.len() as u64) {
        for entry in entries {
            let header = bytes.get(entry.header_offset as usize..).unwrap_or_default();
            _ = entry.data_offset(&header[..header.len().min(zip::LOCAL_HEADER_BYTES as usize)]);
        }
    }
});
