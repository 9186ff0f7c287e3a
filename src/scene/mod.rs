//! What is shown and from where: surfaces, the camera, picking, and how much a frame may cost.

pub mod camera;
pub mod drawing;
#[cfg(feature = "extras")]
pub mod export;
pub mod ground;
pub mod lens;
pub mod look;
pub mod pace;
pub mod paint;
pub mod pick;
pub mod surface;
pub mod texturing;
