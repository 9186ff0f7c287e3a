//! Statements to drawable pieces: triangulate, weld, make normals, pack.

use crate::prelude::*;

mod attributes;
mod bounds;
mod builder;
mod colours;
mod corner_tree;
mod draft;
mod filling;
mod names;
mod normals;
mod paged;
mod piece;
mod polygon;
mod simplify;
mod table;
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

/// A heap sort, which is a tenth of the download that the standard sorts are.
pub(crate) fn sort(keys: &mut Vec<u64>) {
    if !keys.is_sorted() {
        *keys = alloc::collections::BinaryHeap::from(core::mem::take(keys)).into_sorted_vec();
    }
}
