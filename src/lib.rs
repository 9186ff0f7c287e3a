//! A fast Wavefront OBJ reader and WebGL viewer.
//!
//! Data flows down the modules in this order, and each imports only from those before it:
//! [`mod@format`], [`mesh`], [`scene`], [`load`], then the browser-only `render` and `web`.

// Without the standard library, a module can leave panic messages and their formatting out of its download.
#![no_std]
// The other two modules export no viewer, and the linker drops what only the viewer calls.
#![cfg_attr(
    any(feature = "extras", feature = "reader"),
    cfg_attr(target_arch = "wasm32", allow(dead_code))
)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod math;

pub mod format;
pub mod load;
pub mod mesh;
pub mod scene;

#[cfg(all(
    target_arch = "wasm32",
    any(feature = "viewer", feature = "extras", feature = "reader")
))]
mod render;
#[cfg(all(
    target_arch = "wasm32",
    any(feature = "viewer", feature = "extras", feature = "reader")
))]
mod web;

/// What the standard library's prelude would bring.
mod prelude {
    pub use alloc::boxed::Box;
    pub use alloc::string::String;
    pub use alloc::vec;
    pub use alloc::vec::Vec;
}
