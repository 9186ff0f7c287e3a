//! What workers do.

#[cfg(feature = "extras")]
pub mod export;
pub mod image;
#[cfg(feature = "extras")]
pub mod mark;
#[cfg(feature = "viewer")]
pub mod probe;
#[cfg(feature = "extras")]
pub mod rare_image;
#[cfg(feature = "viewer")]
pub mod read;
pub mod server;
#[cfg(feature = "viewer")]
pub mod web_image;
