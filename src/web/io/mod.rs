//! Bytes from URLs, blobs and zips, as streams.

pub mod fetch;
pub mod file;
pub mod stream;
