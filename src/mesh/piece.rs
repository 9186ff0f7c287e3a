//! A bounded piece of a model, packed as the GPU takes it.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3, Vec3A};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Bounds, PackedNormal};
use crate::format::column;

/// What a piece's indices make. The value is the number of indices in each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Primitive {
    /// Dots.
    Points = 1,
    /// Separate segments.
    Lines = 2,
    /// Separate triangles, wound as their faces are.
    #[default]
    Triangles = 3,
}

/// A run of a piece with one part and one material. Spans share no vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    /// Index into [`Summary::parts`](super::Summary::parts).
    pub part: u32,
    /// 0 before any `usemtl`, else the number of the [`MaterialUse`](super::MaterialUse), from 1.
    pub material: u32,
    /// 1 if its faces have UVs, else 0.
    pub has_uvs: u32,
    /// Where its vertices start and end.
    pub vertices: [u32; 2],
    /// Where its indices start and end.
    pub indices: [u32; 2],
}

/// Indices into a piece's vertices. Only a face of very many corners needs the long kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Indices {
    /// For up to 65,535 vertices. WebGL 2 reserves the last value.
    Short(#[serde(with = "column")] Vec<u16>),
    /// For more.
    Long(#[serde(with = "column")] Vec<u32>),
}

impl Default for Indices {
    fn default() -> Self {
        Self::Short(Vec::new())
    }
}

impl Indices {
    /// Packs indices into `vertices` vertices.
    pub fn pack(indices: &[u32], vertices: usize) -> Self {
        if vertices <= usize::from(u16::MAX) {
            Self::Short(indices.iter().map(|&index| index as u16).collect())
        } else {
            Self::Long(indices.to_vec())
        }
    }

    /// The indices, whatever their kind.
    pub fn to_vec(&self) -> Vec<u32> {
        match self {
            Self::Short(indices) => indices.iter().map(|&index| index.into()).collect(),
            Self::Long(indices) => indices.clone(),
        }
    }
}

/// Indexed vertices with their own box. An attribute that no vertex has is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// What the indices make.
    pub primitive: Primitive,
    /// What was taken from the positions before they were narrowed. A model's pieces share it.
    pub origin: DVec3,
    /// The box around the vertices, in file coordinates.
    pub bounds: Bounds,
    /// Positions, less the origin.
    #[serde(with = "column")]
    pub positions: Vec<[f32; 3]>,
    /// What narrowing took from positions that are far from the origin. See [`Piece::position`].
    #[serde(with = "column")]
    pub remainders: Vec<[f32; 3]>,
    /// Which `v` each vertex came from.
    #[serde(with = "column")]
    pub position_ids: Vec<u32>,
    /// Normals. A triangle that has none is flat.
    #[serde(with = "column")]
    pub normals: Vec<PackedNormal>,
    /// Texture coordinates.
    #[serde(with = "column")]
    pub uvs: Vec<[f32; 2]>,
    /// sRGB vertex colours. The fourth byte is 255 where the vertex has one, else 0.
    #[serde(with = "column")]
    pub colours: Vec<[u8; 4]>,
    /// The corners of each primitive.
    pub indices: Indices,
    /// For each triangle, bit `n` is set if the side from corner `n` is an edge of its face.
    /// See also [`Piece::ENDS_FACE`].
    #[serde(with = "column")]
    pub edges: Vec<u8>,
    /// The runs that together cover the piece.
    #[serde(with = "column")]
    pub spans: Vec<Span>,
}

impl Piece {
    /// Set in [`Piece::edges`] for the last triangle of each face.
    pub const ENDS_FACE: u8 = 0b1000;

    /// Single precision keeps a quarter of a thousandth up to this far from the origin.
    const NEAR: f64 = 8192.0;

    /// Where a vertex is, less the origin, as exactly as it is known.
    pub fn position(&self, vertex: u32) -> DVec3 {
        let widen = |values: &[f32; 3]| Vec3::from(*values).as_dvec3();
        let remainder = self.remainders.get(vertex as usize).map_or(DVec3::ZERO, widen);
        widen(&self.positions[vertex as usize]) + remainder
    }

    /// The [`position`](Self::position) of each vertex.
    pub fn exact_positions(&self) -> impl Iterator<Item = DVec3> {
        (0..self.positions.len() as u32).map(|vertex| self.position(vertex))
    }

    /// Narrows positions that are already less the origin. A vertex gets a remainder by its own
    /// place alone, so that it comes out the same in every piece.
    pub fn set_positions(&mut self, positions: impl Iterator<Item = DVec3> + Clone) {
        let mut reach = Vec3A::ZERO;
        let narrow = |at: DVec3| {
            reach = reach.max(at.as_vec3a().abs());
            at.as_vec3().to_array()
        };
        self.positions = positions.clone().map(narrow).collect();
        self.remainders = Vec::new();
        if f64::from(reach.max_element()) >= Self::NEAR {
            let remainder = |at: DVec3| match at.abs().max_element() {
                ..Self::NEAR => [0.0; 3],
                _ => (at - at.as_vec3().as_dvec3()).as_vec3().to_array(),
            };
            self.remainders.extend(positions.map(remainder));
        }
    }

    /// The area of its triangles.
    pub fn area(&self) -> f64 {
        let indices =
            if self.primitive == Primitive::Triangles { self.indices.to_vec() } else { Vec::new() };
        let corner = |index| self.position(index);
        indices
            .as_chunks()
            .0
            .iter()
            .map(|&[a, b, c]| (corner(b) - corner(a)).cross(corner(c) - corner(a)).length() / 2.0)
            .sum()
    }
}
