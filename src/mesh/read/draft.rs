//! The piece that is being filled, and the welding of corners into its vertices.

use glam::DVec3;

use super::exchange::{BarePiece, Gathered};
use crate::format::obj::Corner;
use crate::mesh::{Indices, Piece, Primitive, Span};

/// A piece closes after the element that takes it past either of these.
pub const FULL_VERTICES: usize = 60_000;
const FULL_INDICES: usize = 360_000;
/// A repeated vertex is harmless, and an unbounded search is not.
const MOST_VERTICES_SEARCHED: usize = 8;

#[derive(Clone, Copy)]
struct Vertex {
    corner: Corner,
    /// The serial number of the next older vertex at the same position, or 0.
    older: u32,
}

/// What all the elements of one span have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Style {
    pub part: u32,
    pub material: u32,
    pub uvs: Uvs,
}

/// Whether faces have UVs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Uvs {
    Absent,
    Read,
    /// They name some that have not come, and may never.
    Awaited,
}

pub struct Draft {
    primitive: Primitive,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    edges: Vec<u8>,
    spans: Vec<Span>,
    style: Option<Style>,
    /// Vertices are numbered through a whole chunk, so that old chains need no clearing.
    first_serial: u32,
    span_serial: u32,
}

impl Draft {
    pub fn new(primitive: Primitive) -> Self {
        Self {
            primitive,
            vertices: Vec::new(),
            indices: Vec::new(),
            edges: Vec::new(),
            spans: Vec::new(),
            style: None,
            first_serial: 1,
            span_serial: 1,
        }
    }

    /// Gets ready for the next chunk.
    pub fn restart(&mut self) {
        self.first_serial = 1;
    }

    pub fn is_empty(&self) -> bool {
        self.vertices.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.vertices.len() >= FULL_VERTICES || self.indices.len() >= FULL_INDICES
    }

    /// Makes the next element part of a span with this style.
    pub fn select(&mut self, style: Style) {
        if self.style != Some(style) {
            self.start_span(style);
        }
    }

    #[cold]
    fn start_span(&mut self, style: Style) {
        let [vertices, indices] = self.end_span();
        let Style { part, material, uvs } = style;
        self.spans.push(Span {
            part,
            material,
            has_uvs: (uvs == Uvs::Read).into(),
            vertices: [vertices; 2],
            indices: [indices; 2],
        });
        self.span_serial = self.first_serial + vertices;
        self.style = Some(style);
    }

    fn end_span(&mut self) -> [u32; 2] {
        let ends = [self.vertices.len() as u32, self.indices.len() as u32];
        if let Some(span) = self.spans.last_mut() {
            [span.vertices[1], span.indices[1]] = ends;
        }
        ends
    }

    /// The vertex for `corner`, shared with earlier corners of this span where they are the same.
    /// `newest` holds the serial number of the newest vertex at each position, or 0.
    #[inline(always)]
    pub fn weld(&mut self, corner: Corner, newest: &mut [u32]) -> u32 {
        let newest = &mut newest[corner.position as usize];
        let mut serial = *newest;
        for _ in 0..MOST_VERTICES_SEARCHED {
            if serial < self.span_serial {
                break;
            }
            let index = serial - self.first_serial;
            let vertex = &self.vertices[index as usize];
            if vertex.corner.uv == corner.uv && vertex.corner.normal == corner.normal {
                return index;
            }
            serial = vertex.older;
        }
        let index = self.vertices.len() as u32;
        self.vertices.push(Vertex { corner, older: *newest });
        *newest = self.first_serial + index;
        index
    }

    /// Adds a triangle, with its flags for [`Piece::edges`].
    pub fn add_triangle(&mut self, vertices: [u32; 3], edges: u8) {
        self.indices.extend_from_slice(&vertices);
        self.edges.push(edges);
    }

    /// Adds an index to a vertex of its own.
    pub fn push(&mut self, corner: Corner) {
        self.indices.push(self.vertices.len() as u32);
        self.vertices.push(Vertex { corner, older: 0 });
    }

    /// The longest side among a sample of its triangles or segments.
    fn longest_side(&self, positions: &[DVec3]) -> f64 {
        const MOST_SAMPLES: usize = 500;
        let at = |index: u32| positions[self.vertices[index as usize].corner.position as usize];
        let all = self.indices.chunks_exact(self.primitive as usize);
        let sample = all.clone().step_by(all.len().div_ceil(MOST_SAMPLES));
        let sides = sample.flat_map(|corners| corners.windows(2));
        sides.map(|ends| at(ends[0]).distance(at(ends[1]))).fold(0.0, f64::max)
    }

    /// Packs the piece, and starts the next.
    #[inline(never)]
    pub fn take(&mut self, position_ids: &[u32], gathered: &Gathered) -> BarePiece {
        self.end_span();
        let corners = self.vertices.iter().map(|vertex| vertex.corner);
        let ids = |id: fn(Corner) -> u32| {
            let is_named = corners.clone().any(|corner| id(corner) != Corner::ABSENT);
            if is_named { corners.clone().map(id).collect() } else { Vec::new() }
        };
        let positions = corners.clone().map(|corner| gathered.positions[corner.position as usize]);
        let mut piece = Piece {
            primitive: self.primitive,
            origin: gathered.origin,
            bounds: positions.clone().collect(),
            position_ids: corners
                .clone()
                .map(|corner| position_ids[corner.position as usize])
                .collect(),
            indices: Indices::pack(&self.indices, self.vertices.len()),
            edges: self.edges.to_vec(),
            spans: std::mem::take(&mut self.spans),
            ..Piece::default()
        };
        piece.set_positions(positions.map(|at| at - gathered.origin));
        let (uv_ids, normal_ids) = (ids(|corner| corner.uv), ids(|corner| corner.normal));
        let longest_side = self.longest_side(&gathered.positions);
        self.first_serial += self.vertices.len() as u32;
        self.vertices.clear();
        self.indices.clear();
        self.edges.clear();
        self.style = None;
        BarePiece { piece, uv_ids, normal_ids, longest_side }
    }
}
