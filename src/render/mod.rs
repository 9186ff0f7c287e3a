//! WebGL 2. A picture is planned as a [`Frame`], a list of steps that may be run a few at a time.

mod frame;
mod gl;
mod global;
mod materials;
mod piece;
mod plan;
mod program;
mod renderer;
pub mod store;
mod target;
mod texture;
mod uniforms;

pub use frame::Frame;
pub use gl::{Fence, GENERATION, Gl};
pub use global::Global;
pub use materials::Materials;
pub use piece::GpuPiece;
pub use plan::{Layer, Picture, Shadow};
pub use renderer::{Haste, Renderer};
pub use target::{Readback, Target};
pub use texture::GpuTexture;
