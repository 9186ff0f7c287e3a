//! Statements to drawable pieces: triangulate, weld, make normals, pack.

mod attributes;
mod bounds;
mod builder;
mod bulk;
mod colours;
mod corner_tree;
mod draft;
mod names;
mod normals;
mod paged;
mod piece;
mod polygon;
mod shells;
mod simplify;
mod soup;
mod topology;
mod unfinished;
mod update;
mod whole;

pub use bounds::Bounds;
pub use builder::Builder;
pub use names::{MaterialUse, Numbering, Part};
pub use normals::PackedNormal;
pub use piece::{Indices, Piece, Primitive, Span};
pub use simplify::Simplifier;
pub use topology::{Mark, Topology};
pub use update::{Summary, Update};
pub use whole::Mesh;
