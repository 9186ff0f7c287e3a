//! Which triangles meet at each edge, across a whole model: for wireframes and the mesh check.
//!
//! Vertices at the same place count as one, as they do for a slicer, whatever their indices.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::shells::{self, Shell};
use super::soup::Soup;
use super::{Indices, Piece, Primitive, Span};

/// The cosine of 30°. Faces that meet at more than this have a sharp edge.
const SHARP_COSINE: f32 = 0.866;
/// A triangle that is this much longer than it is wide has no area that single precision can tell.
const FLATTEST: f64 = 1e-7;

/// A reason to mark a triangle's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// It is an edge of one of the file's own faces.
    Outline,
    /// The surface bends sharply or ends there.
    Sharp,
    /// Only one face has it.
    Open,
    /// More than two have it.
    NonManifold,
    /// Its two faces disagree on which side is the front.
    Inconsistent,
    /// It starts a face that has no area.
    Degenerate,
    /// It is an edge of a closed shell that faces the wrong way.
    InsideOut,
}

/// What the mesh check found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topology {
    /// The area of all faces.
    pub area: f64,
    /// The volume, if the faces enclose one.
    pub volume: Option<f64>,
    /// Sets of faces that hang together by their edges.
    pub shells: u32,
    /// Closed shells that bound a hollow in a solid.
    pub cavities: u32,
    /// Closed shells that face the wrong way.
    pub inside_out_shells: u32,
    /// By [`Mark`], how many edges or faces have it.
    pub counts: [u32; 7],
    /// For each side of each triangle, through all pieces, one bit for each mark. Only one of the
    /// sides at an edge is marked.
    marks: Vec<u8>,
}

impl Topology {
    /// Examines the pieces of one model.
    pub fn of(pieces: &[Piece]) -> Self {
        let soup = Soup::new(pieces);
        let mut topology = Self { marks: vec![0; soup.corners.len()], ..Self::default() };
        let normals = topology.measure(&soup);
        let is_inside_out = topology.find_shells(&soup);
        for edge in soup.edges() {
            let rising = edge.iter().filter(|&&side| soup.is_rising(side)).count();
            let is_outline =
                edge.iter().any(|&side| soup.flags[side as usize / 3] >> (side % 3) & 1 == 1);
            let is_sharp = match *edge {
                [a, b] => {
                    let [a, b] = [a, b].map(|side| normals[side as usize / 3]);
                    a.dot(if rising == 1 { b } else { -b }) < SHARP_COSINE
                        && a != Vec3::ZERO
                        && b != Vec3::ZERO
                }
                _ => true,
            };
            let findings = [
                (Mark::Outline, is_outline),
                (Mark::Sharp, is_sharp && is_outline),
                (Mark::Open, edge.len() == 1),
                (Mark::NonManifold, edge.len() > 2),
                (Mark::Inconsistent, edge.len() == 2 && rising != 1),
                (
                    Mark::InsideOut,
                    is_outline && edge.iter().any(|&side| is_inside_out[side as usize / 3]),
                ),
            ];
            for (mark, _) in findings.into_iter().filter(|(_, holds)| *holds) {
                topology.mark(edge[0] as usize, mark);
            }
        }
        topology
    }

    /// Counts the shells and sums their volume. Tells for each triangle whether its shell is inside out.
    fn find_shells(&mut self, soup: &Soup) -> Vec<bool> {
        let (shells, mut is_inside_out) = (shells::find(soup), vec![false; soup.flags.len()]);
        let is_closed = !shells.is_empty() && shells.iter().all(|shell| shell.is_closed);
        self.volume = is_closed.then(|| shells.iter().map(Shell::volume).sum());
        self.shells = shells.len() as u32;
        self.cavities = shells.iter().filter(|shell| shell.is_cavity).count() as u32;
        for shell in shells.iter().filter(|shell| shell.is_inside_out) {
            self.inside_out_shells += 1;
            shell.triangles.iter().for_each(|&triangle| is_inside_out[triangle as usize] = true);
        }
        is_inside_out
    }

    /// Sums the area and finds the faces that have none. Gives the triangles' normals.
    fn measure(&mut self, soup: &Soup) -> Vec<Vec3> {
        let (mut normals, mut has_area) = (Vec::with_capacity(soup.flags.len()), false);
        for (triangle, flags) in soup.flags.iter().enumerate() {
            let [a, b, c] = soup.triangle(triangle);
            let twice_area = (b - a).cross(c - a);
            let is_flat =
                twice_area.length() <= FLATTEST * a.distance_squared(b).max(a.distance_squared(c));
            normals.push(if is_flat {
                Vec3::ZERO
            } else {
                twice_area.normalize_or_zero().as_vec3()
            });
            self.area += twice_area.length() / 2.0;
            has_area |= !is_flat;
            if flags & Piece::ENDS_FACE != 0 && !std::mem::take(&mut has_area) {
                self.mark(3 * triangle, Mark::Degenerate);
            }
        }
        normals
    }

    fn mark(&mut self, side: usize, mark: Mark) {
        self.marks[side] |= 1 << mark as u8;
        self.counts[mark as usize] += 1;
    }

    /// What has `mark`, as lines or, for faces with no area, as points. `pieces` are those examined.
    pub fn drawing(&self, pieces: &[Piece], mark: Mark) -> impl Iterator<Item = Piece> {
        let primitive = if mark == Mark::Degenerate { Primitive::Points } else { Primitive::Lines };
        let mut marks = &self.marks[..];
        pieces.iter().filter(|piece| piece.primitive == Primitive::Triangles).filter_map(
            move |piece| {
                let corners = piece.indices.to_vec();
                let own;
                (own, marks) = marks.split_at(corners.len());
                let mut indices = Vec::new();
                let redraw = |span: &Span| {
                    let start = indices.len() as u32;
                    for side in (span.indices[0] as usize..span.indices[1] as usize)
                        .filter(|&side| own[side] >> mark as u8 & 1 == 1)
                    {
                        indices.extend(
                            &[corners[side], corners[side - side % 3 + (side + 1) % 3]]
                                [..primitive as usize],
                        );
                    }
                    Span { indices: [start, indices.len() as u32], ..*span }
                };
                let spans = piece.spans.iter().map(redraw).collect();
                (!indices.is_empty()).then(|| Piece {
                    primitive,
                    origin: piece.origin,
                    bounds: piece.bounds,
                    positions: piece.positions.clone(),
                    remainders: piece.remainders.clone(),
                    indices: Indices::pack(&indices, piece.positions.len()),
                    spans,
                    ..Piece::default()
                })
            },
        )
    }
}
