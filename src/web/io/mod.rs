//! Bytes from URLs, blobs and zips, as streams.

pub mod fetch;
pub mod file;
mod parse;
pub mod stream;
