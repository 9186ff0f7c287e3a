//! Vertices that no element uses, as points.

use glam::DVec3;

use super::attributes::Attributes;
use super::draft::FULL_VERTICES;
use super::exchange::{BarePiece, State};
use crate::mesh::{Indices, Piece, Primitive, Span};

/// A piece of these positions. Normals that match the file's positions in number are theirs.
pub fn piece(
    position_ids: Vec<u32>,
    attributes: &Attributes,
    origin: DVec3,
    State { part, material, .. }: State,
) -> BarePiece {
    let count = position_ids.len() as u32;
    let positions = position_ids.iter().map(|&id| attributes.positions[id as usize]);
    let mut piece = Piece {
        primitive: Primitive::Points,
        origin,
        bounds: positions.clone().collect(),
        indices: Indices::Short((0..count as u16).collect()),
        spans: vec![Span { part, material, has_uvs: 0, vertices: [0, count], indices: [0, count] }],
        ..Piece::default()
    };
    piece.set_positions(positions.map(|at| at - origin));
    let has_normals = attributes.normals.len() == attributes.positions.len();
    let normal_ids = if has_normals { position_ids.clone() } else { Vec::new() };
    BarePiece {
        piece: Piece { position_ids, ..piece },
        uv_ids: Vec::new(),
        normal_ids,
        longest_side: 0.0,
    }
}

/// One piece of positions that are spread over all so far.
pub fn sketch(attributes: &Attributes) -> Option<Piece> {
    let count = attributes.positions.len();
    let spread = (0..count).step_by(count as usize / FULL_VERTICES + 1);
    let ids: Vec<u32> = spread.filter(|&id| attributes.has_position(id)).collect();
    let origin = ids.first().map(|_| attributes.typical_position(&ids))?;
    let piece = piece(ids, attributes, origin, State::default()).piece;
    Some(Piece { colours: attributes.colours.pack(&piece.position_ids), ..piece })
}
