//! Bytes from URLs, blobs and zips.

#[cfg(any(feature = "viewer", feature = "extras"))]
pub mod blob;
#[cfg(feature = "viewer")]
pub mod contents;
#[cfg(feature = "viewer")]
pub mod fetch;
#[cfg(any(feature = "viewer", feature = "reader"))]
pub mod parse;
#[cfg(any(feature = "viewer", feature = "reader"))]
mod reader;
#[cfg(any(feature = "viewer", feature = "reader"))]
pub mod stream;

use crate::format::error::{Code, Error};

pub fn unreadable() -> Error {
    Code::Unreadable.because("The file cannot be read. It may have been moved or changed.")
}
