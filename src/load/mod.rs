//! Finds the files that a model names, and keeps track of them until all have come or failed.
//!
//! Nothing here reads or fetches. [`Assets`] hands out [`Request`]s and is told how they went.

mod assets;
mod budget;
mod claims;
mod images;
mod libraries;
pub mod path;
mod report;
mod supplied;
mod wanted;

pub use assets::{Assets, Request};
pub use claims::Claims;
pub use images::{Decoding, Opened};
pub use report::{Miss, Report};
pub use supplied::Supplied;
pub use wanted::{Wanted, library_names};
