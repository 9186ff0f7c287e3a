//! Bytes to data: OBJ, MTL, zip directories and images.

pub mod error;
#[cfg(feature = "extras")]
pub mod glb;
pub mod image;
pub mod limits;
pub mod mtl;
pub mod obj;
pub mod sniff;
mod text;
pub mod unpack;
pub mod warning;
pub mod zip;
