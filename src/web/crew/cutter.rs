//! Cuts a stream into the chunks that [`obj::chunks`](crate::format::obj::chunks) would give.

use js_sys::Uint8Array;

use super::shuttle::Shuttle;
use crate::format::error::Result;
use crate::format::obj::{BLOCK_BYTES, check_uncut, cut_in};
use crate::web::io::stream::Bytes;

const BLOCK: u32 = BLOCK_BYTES as u32;
/// Where to look in a block for its cut. Only a very long line needs the second look.
const TAIL_STARTS: [u32; 2] = [BLOCK - 4096, 0];

pub struct Cutter {
    bytes: Bytes,
    /// What followed the last cut in its block.
    rest: Uint8Array,
    /// What the stream has given beyond that block.
    unread: Uint8Array,
}

impl Cutter {
    pub fn new(mut bytes: Bytes) -> Self {
        bytes.reuse_memory();
        let nothing = Uint8Array::new_with_length(0);
        Self { bytes, rest: nothing.clone(), unread: nothing }
    }

    /// Tells whether the stream had a whole block left.
    async fn append_block(
        &mut self,
        shuttle: &mut Shuttle,
        progress: &dyn Fn(u64),
    ) -> Result<bool> {
        let end = shuttle.len() + BLOCK;
        while shuttle.len() < end {
            if self.unread.length() == 0 {
                let Some(more) = self.bytes.next().await? else { return Ok(false) };
                self.unread = more;
                progress(self.bytes.meter.get());
            }
            let wanted = end - shuttle.len();
            shuttle.append(&self.unread.subarray(0, wanted));
            self.unread = self.unread.subarray(wanted, self.unread.length());
        }
        Ok(true)
    }

    /// Puts the next chunk in the shuttle, if there is one. `progress` hears how many bytes have come.
    pub async fn cut(&mut self, shuttle: &mut Shuttle, progress: &dyn Fn(u64)) -> Result<bool> {
        shuttle.resize(0);
        shuttle.append(&std::mem::replace(&mut self.rest, Uint8Array::new_with_length(0)));
        while self.append_block(shuttle, progress).await? {
            let end = shuttle.len();
            for start in TAIL_STARTS.map(|start| end - BLOCK + start) {
                if let Some(cut) = cut_in(&shuttle.0.subarray(start, end).to_vec()) {
                    self.rest = shuttle.0.slice(start + cut as u32, end);
                    shuttle.resize(start + cut as u32);
                    return Ok(true);
                }
            }
            check_uncut(end as usize)?;
        }
        Ok(shuttle.len() > 0)
    }
}
