//! Statements to drawable pieces: triangulate, weld, make normals, pack.

mod bounds;
mod corner_tree;
mod names;
mod normals;
mod piece;
mod polygon;
#[doc(hidden)]
pub mod read;
mod shells;
mod simplify;
mod soup;
mod topology;
mod update;
mod whole;

pub use bounds::Bounds;
pub use names::{MaterialUse, Numbering, Part};
pub use normals::PackedNormal;
pub use piece::{Indices, Piece, Primitive, Span};
pub use simplify::Simplifier;
pub use topology::{Mark, Topology};
pub use update::{Summary, Update};
pub use whole::Mesh;
