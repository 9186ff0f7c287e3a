//! Checks a mesh, and draws its wireframe or its faults.

use crate::mesh::{Mark, Piece, Topology};
use crate::web::protocol::extras::{Marking, MeshCheck};
use crate::web::store::StoredPiece;

pub fn mark(pieces: &[Piece], marks: &[Mark], send: impl Fn(Marking)) {
    let topology = Topology::of(pieces);
    for &mark in marks {
        for piece in topology.drawing(pieces, mark) {
            send(Marking::Piece(mark, StoredPiece::new(&piece)));
        }
    }
    let count = |mark: Mark| topology.counts[mark as usize];
    send(Marking::Done(MeshCheck {
        area: topology.area,
        volume: topology.volume,
        open_edges: count(Mark::Open),
        non_manifold_edges: count(Mark::NonManifold),
        inconsistent_edges: count(Mark::Inconsistent),
        degenerate_faces: count(Mark::Degenerate),
        shells: topology.shells,
        cavities: topology.cavities,
        inside_out_shells: topology.inside_out_shells,
    }));
}
