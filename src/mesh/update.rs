//! What a builder gives: updates as it goes, and a summary at the end.

use super::{Bounds, MaterialUse, PackedNormal, Part, Piece, Span};
use crate::format::mtl::Embedded;
use crate::format::warning::Warnings;

/// What the builder hands out. Pieces are numbered from 0 in the order in which they come.
#[derive(Debug)]
pub enum Update {
    /// An `mtllib` line that has not been met before: its names, and its number.
    Libraries(Vec<u8>, u32),
    /// The next material, before any piece that uses it.
    Material(MaterialUse),
    /// The next piece. It can be drawn at once, but its normals, colours and UVs may be replaced.
    Piece(Box<Piece>),
    /// The final normals of an earlier piece.
    Normals(usize, Vec<PackedNormal>),
    /// The final vertex colours of an earlier piece.
    Colours(usize, Vec<[u8; 4]>),
    /// The UVs of an earlier piece that came long after its faces, and its spans as they now are.
    Uvs(usize, Vec<[f32; 2]>, Vec<Span>),
}

/// What is known once the whole file is read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// `v` statements.
    pub vertices: u32,
    /// `f` statements that were kept.
    pub faces: u32,
    /// Corners less two, summed over those faces.
    pub triangles: u32,
    /// Line segments.
    pub lines: u32,
    /// Points.
    pub points: u32,
    /// The box around all that is drawn, in file coordinates.
    pub bounds: Bounds,
    /// The same without anything that lies far off from the rest.
    pub bulk: Bounds,
    /// The materials that the file itself defines.
    pub embedded: Embedded,
    /// The parts, by the numbers that spans use.
    pub parts: Vec<Part>,
    /// What was repaired or left out.
    pub warnings: Warnings,
}
