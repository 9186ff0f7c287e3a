//! WebGL 2. A picture is planned as a [`Frame`], a list of steps that may be run a few at a time.

pub mod context;
mod frame;
mod gl;
mod materials;
mod pass;
mod piece;
mod plan;
mod program;
mod renderer;
mod target;
mod texture;
mod uniforms;
mod upload;
mod variant;

pub use frame::Frame;
pub use gl::{Fence, Gl, generation};
pub use materials::Materials;
pub use piece::{GpuPiece, SharedPiece};
pub use plan::{Layer, LayerKind, Picture, Shadow};
pub use renderer::Renderer;
pub use target::{Readback, Target};
pub use texture::GpuTexture;
pub use upload::{UploadError, uploaded_texel};
