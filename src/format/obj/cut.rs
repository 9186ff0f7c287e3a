//! Cuts a file into chunks of whole statements, which can be parsed apart.
//!
//! Each block of the file gives a cut after its last statement. So the cuts follow from the bytes
//! alone, however they arrive and however many threads there are.

use crate::format::error::Result;
use crate::format::limits;
use crate::format::text::last_statement_end;

/// About how long a chunk is. One of faces then makes about one piece.
pub const BLOCK_BYTES: usize = 2 << 20;

/// Where to cut in a block or in its tail, if anywhere.
pub fn cut_in(block: &[u8]) -> Option<usize> {
    Some(last_statement_end(block, 0)).filter(|&end| end > 0)
}

/// Refuses to gather more blocks, where `bytes` have passed with no cut.
pub fn check_uncut(bytes: usize) -> Result<()> {
    limits::LINE_BYTES.check(bytes as u64)
}

/// The chunks of a file that is in memory.
pub fn chunks(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let blocks = bytes.chunks_exact(BLOCK_BYTES).enumerate();
    let cuts = blocks.filter_map(|(number, block)| Some(number * BLOCK_BYTES + cut_in(block)?));
    let mut start = 0;
    cuts.chain([bytes.len()]).map(move |end| &bytes[std::mem::replace(&mut start, end)..end])
}

/// The same chunks, of a file that comes in slices which are cut anywhere.
pub fn gather_chunks(
    slices: impl IntoIterator<Item: AsRef<[u8]>>,
) -> impl Iterator<Item = Result<Vec<u8>>> {
    let mut slices = slices.into_iter().fuse();
    let (mut slice, mut taken, mut held) = (slices.next(), 0, Vec::new());
    std::iter::from_fn(move || {
        let mut block_start = held.len();
        while let Some(current) = &slice {
            let unread = &current.as_ref()[taken..];
            let wanted = unread.len().min(block_start + BLOCK_BYTES - held.len());
            held.extend_from_slice(&unread[..wanted]);
            taken += wanted;
            if held.len() < block_start + BLOCK_BYTES {
                (slice, taken) = (slices.next(), 0);
            } else if let Some(cut) = cut_in(&held[block_start..]) {
                let rest = held.split_off(block_start + cut);
                return Some(Ok(std::mem::replace(&mut held, rest)));
            } else if let Err(error) = check_uncut(held.len()) {
                return Some(Err(error));
            } else {
                block_start = held.len();
            }
        }
        (!held.is_empty()).then(|| Ok(std::mem::take(&mut held)))
    })
}
