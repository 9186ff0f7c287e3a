//! Runs the parsers over streams.

use js_sys::Uint8Array;

use super::stream::Bytes;
use crate::format::error::Result;
use crate::format::{mtl, obj};
use crate::mesh::{Builder, Summary};
use crate::web::waiting::Slicer;

impl Bytes {
    /// Reads all the rest as OBJ. `on_slice` hears of each step.
    pub async fn parse_obj(self, mut builder: Builder<'_>, on_slice: &dyn Fn()) -> Result<Summary> {
        let mut parser = obj::Parser::default();
        self.parse(&mut |slice| {
            on_slice();
            parser.feed(slice.length() as usize, |spare| slice.copy_to(spare), &mut builder)
        })
        .await?;
        let warnings = parser.finish(&mut builder)?;
        builder.finish(warnings)
    }

    /// Reads all the rest as MTL.
    pub async fn parse_mtl(self) -> Result<mtl::Library> {
        let mut parser = mtl::Parser::default();
        self.parse(&mut |slice| parser.feed(slice.length() as usize, |spare| slice.copy_to(spare)))
            .await?;
        parser.finish()
    }

    /// Gives `parse` all the rest, in slices that suit a parser, and lets other tasks run between them.
    async fn parse(mut self, parse: &mut dyn FnMut(Uint8Array) -> Result<()>) -> Result<()> {
        self.reuse_memory();
        let mut slicer = Slicer::new();
        while let Some(chunk) = self.next().await? {
            for start in (0..chunk.length()).step_by(obj::Parser::BEST_CHUNK_BYTES) {
                parse(chunk.subarray(start, start + obj::Parser::BEST_CHUNK_BYTES as u32))?;
                // `objview/parse` does not pause, since the means to would keep Node from exiting.
                if cfg!(not(feature = "reader")) {
                    slicer.breathe().await;
                }
            }
        }
        Ok(())
    }
}
