//! A fast Wavefront OBJ reader and WebGL viewer.
//!
//! Data flows down the modules in this order, and each imports only from those before it:
//! [`mod@format`], [`mesh`], [`scene`], [`load`], then the browser-only `web`.

pub mod format;
pub mod load;
pub mod mesh;
pub mod scene;

#[cfg(all(
    target_arch = "wasm32",
    any(feature = "viewer", feature = "extras", feature = "reader")
))]
mod web;
