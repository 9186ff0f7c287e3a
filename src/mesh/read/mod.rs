//! Reads a file on any number of threads.
//!
//! A [`ChunkReader`] does all for one chunk that needs no other. For the rest it makes [`Request`]s
//! of the file's one [`Builder`], which answers each kind in the order of the chunks. So the result
//! is that of reading the file from top to bottom. Nothing here waits or does I/O but `threads`.

mod attributes;
mod builder;
mod bulk;
mod chunk;
mod cloud;
mod colours;
mod declarations;
mod draft;
mod exchange;
mod fans;
mod mending;
mod paged;
mod renumber;
mod shaper;
mod threads;
mod unfinished;

pub use builder::Builder;
pub use chunk::ChunkReader;
pub use exchange::{Answer, Request};
pub use threads::read_on_threads;
