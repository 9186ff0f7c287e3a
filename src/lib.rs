//! A fast Wavefront OBJ reader and WebGL viewer.
//!
//! Data flows down the modules in this order, and each imports only from those before it:
//! [`mod@format`], [`mesh`], [`scene`], [`load`], then the browser-only `render` and `web`.

pub mod format;
pub mod mesh;
