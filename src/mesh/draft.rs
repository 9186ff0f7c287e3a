//! The piece that is being filled, and the welding of corners into its vertices.

use glam::DVec3;

use super::attributes::{Attributes, Point};
use super::paged::Paged;
use super::{Indices, Piece, Primitive, Span};
use crate::format::obj::Corner;

/// A piece closes after the element that takes it past either of these.
const FULL_VERTICES: usize = 60_000;
const FULL_INDICES: usize = 360_000;
/// A repeated vertex is harmless, and an unbounded search is not.
const MOST_VERTICES_SEARCHED: usize = 8;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub corner: Corner,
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
    pub vertices: Vec<Vertex>,
    indices: Vec<u32>,
    edges: Vec<u8>,
    spans: Vec<Span>,
    style: Option<Style>,
    /// Whether any span has [`Uvs::Awaited`].
    pub awaits_uvs: bool,
    /// Vertices are numbered through the whole file, so that old chains need no clearing.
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
            awaits_uvs: false,
            first_serial: 1,
            span_serial: 1,
        }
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
        self.awaits_uvs |= uvs == Uvs::Awaited;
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
    #[inline(always)]
    pub fn weld(&mut self, corner: Corner, points: &mut Paged<Point>) -> u32 {
        let newest = &mut points[corner.position].vertex;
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
    pub fn push(&mut self, position: u32, normal: u32) {
        self.indices.push(self.vertices.len() as u32);
        let corner = Corner { position, uv: Corner::ABSENT, normal };
        self.vertices.push(Vertex { corner, older: 0 });
    }

    /// The median of three of its vertices, which one stray cannot draw away.
    pub fn typical_position(&self, attributes: &Attributes) -> DVec3 {
        let at =
            |halves: usize| self.vertices[(self.vertices.len() - 1) * halves / 2].corner.position;
        let [a, b, c] = [0, 1, 2].map(|halves| attributes.points[at(halves)].at);
        c.clamp(a.min(b), a.max(b))
    }

    /// The longest side among a sample of its triangles or segments.
    pub fn longest_side(&self, attributes: &Attributes) -> f64 {
        const MOST_SAMPLES: usize = 500;
        let at = |index: u32| attributes.points[self.vertices[index as usize].corner.position].at;
        let all = self.indices.chunks_exact(self.primitive as usize);
        let sample = all.clone().step_by(all.len().div_ceil(MOST_SAMPLES));
        let sides = sample.flat_map(|corners| corners.windows(2));
        sides.map(|ends| at(ends[0]).distance(at(ends[1]))).fold(0.0, f64::max)
    }

    /// Packs everything but the normals, and starts the next piece.
    pub fn take(&mut self, attributes: &Attributes, origin: DVec3) -> Piece {
        self.end_span();
        let corners = self.vertices.iter().map(|vertex| vertex.corner);
        let position_ids: Vec<u32> = corners.clone().map(|corner| corner.position).collect();
        let positions = position_ids.iter().map(|&id| attributes.points[id].at);
        let has_uvs = self.spans.iter().any(|span| span.has_uvs != 0);
        let mut piece = Piece {
            primitive: self.primitive,
            origin,
            bounds: positions.clone().collect(),
            uvs: if has_uvs {
                attributes.gather_uvs(corners.map(|corner| corner.uv))
            } else {
                Vec::new()
            },
            colours: attributes.colours.pack(&position_ids),
            indices: Indices::pack(&self.indices, self.vertices.len()),
            edges: self.edges.to_vec(),
            spans: std::mem::take(&mut self.spans),
            ..Piece::default()
        };
        piece.set_positions(positions.map(|at| at - origin));
        piece.position_ids = position_ids;
        self.first_serial += self.vertices.len() as u32;
        self.vertices.clear();
        self.indices.clear();
        self.edges.clear();
        (self.style, self.awaits_uvs) = (None, false);
        piece
    }
}
