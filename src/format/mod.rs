//! Bytes to data: OBJ, MTL, zip directories and images.

pub(crate) mod column;
pub mod error;
#[cfg(feature = "extras")]
pub mod glb;
pub mod image;
pub mod limits;
pub mod mtl;
#[doc(hidden)]
pub mod obj;
pub mod sniff;
mod text;
pub mod unpack;
pub mod warning;
pub mod zip;
