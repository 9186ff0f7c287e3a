//! A fast Wavefront OBJ reader and WebGL viewer.
//!
//! Data flows down the modules in this order, and each imports only from those before it:
//! [`mod@format`], [`mesh`], [`scene`], [`load`], then the browser-only `render` and `web`.

// The other two modules export no viewer, and the linker drops what only the viewer calls.
#![cfg_attr(any(feature = "extras", feature = "reader"), allow(dead_code))]

pub mod format;
pub mod load;
pub mod mesh;
pub mod scene;

#[cfg(target_arch = "wasm32")]
mod render;
#[cfg(target_arch = "wasm32")]
mod web;
