//! Statements to drawable pieces: triangulate, weld, make normals, pack.

mod attributes;
mod bounds;
mod builder;
mod colours;
mod corner_tree;
mod draft;
mod names;
mod normals;
mod paged;
mod piece;
mod polygon;
mod simplify;
mod topology;
mod whole;

pub use bounds::Bounds;
pub use builder::{Builder, Summary, Update};
pub use names::{MaterialUse, Numbering, Part};
pub use normals::PackedNormal;
pub use piece::{Indices, Piece, Primitive, Span};
pub use simplify::Simplifier;
pub use topology::{Mark, Topology};
pub use whole::Mesh;
