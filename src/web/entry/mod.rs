//! What each wasm module exports.

#[cfg(feature = "viewer")]
mod core;
#[cfg(feature = "extras")]
mod extras;
#[cfg(feature = "reader")]
mod reader;
#[cfg(feature = "viewer")]
mod viewer;
