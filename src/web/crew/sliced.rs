//! Cuts chunks from a file that is at hand. The lead reads only where the cuts are.

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use web_sys::Blob;

use super::hand::Text;
use super::lead::{Chunks, Host, MANY_HELPERS, helpers_for};
use super::shuttle::Shuttle;
use super::streamed::{BLOCK, TAIL_STARTS};
use crate::format::error::Result;
use crate::format::obj::{check_uncut, cut_in};
use crate::web::io::blob::read_all;
use crate::web::io::contents::slice;

pub struct Sliced {
    file: Blob,
    last_cut: u64,
}

impl Sliced {
    /// Nothing where few threads would read it, since one stream costs less than many slices.
    pub fn new(file: Blob, spare_cores: u32) -> Option<Self> {
        let is_worth_it = helpers_for(file.size() as u64, spare_cores) >= MANY_HELPERS;
        is_worth_it.then_some(Self { file, last_cut: 0 })
    }

    async fn next_cut(&self) -> Result<u64> {
        let (size, block) = (self.file.size() as u64, u64::from(BLOCK));
        for number in self.last_cut.div_ceil(block)..size / block {
            let end = (number + 1) * block;
            for start in TAIL_STARTS.map(|start| end - block + u64::from(start)) {
                if let Some(cut) = cut_in(&read_all(&slice(&self.file, start, end - start)).await?) {
                    return Ok(start + cut as u64);
                }
            }
            check_uncut((end - self.last_cut) as usize)?;
        }
        Ok(size)
    }
}

impl Chunks for Sliced {
    fn next<'a>(&'a mut self, _: &'a mut Shuttle, host: &'a dyn Host) -> LocalBoxFuture<'a, Result<Option<Text>>> {
        async move {
            let (start, end) = (self.last_cut, self.next_cut().await?);
            self.last_cut = end;
            host.hear_progress(start);
            Ok((start < end).then(|| Text::Slice(slice(&self.file, start, end - start))))
        }
        .boxed_local()
    }
}
