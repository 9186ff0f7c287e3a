//! Which triangles meet at each edge, across a whole model: for wireframes and the mesh check.
//!
//! Vertices at the same place count as one, as they do for a slicer, whatever their indices.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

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
}

/// What the mesh check found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topology {
    /// The area of all faces.
    pub area: f64,
    /// The volume, if the faces enclose one.
    pub volume: Option<f64>,
    /// By [`Mark`], how many edges or faces have it.
    pub counts: [u32; 6],
    /// For each side of each triangle, through all pieces, one bit for each mark. Only one of the
    /// sides at an edge is marked.
    marks: Vec<u8>,
}

/// A model's triangles, with vertices numbered by place.
#[derive(Default)]
struct Soup {
    places: Vec<Vec3>,
    corners: Vec<u32>,
    edges: Vec<u8>,
}

impl Soup {
    fn new(pieces: &[Piece]) -> Self {
        let (mut soup, mut numbers) = (Self::default(), FxHashMap::default());
        for piece in pieces.iter().filter(|piece| piece.primitive == Primitive::Triangles) {
            let mut number = |position: &[f32; 3]| {
                // Adding zero turns -0 into 0.
                *numbers.entry(position.map(|value| (value + 0.0).to_bits())).or_insert_with(|| {
                    soup.places.push(Vec3::from(*position));
                    soup.places.len() as u32 - 1
                })
            };
            let numbers: Vec<u32> = piece.positions.iter().map(&mut number).collect();
            soup.corners
                .extend(piece.indices.to_vec().iter().map(|&index| numbers[index as usize]));
            soup.edges.extend(&piece.edges);
        }
        soup
    }

    /// The two ends of a side. Sides are numbered as their first corners are.
    fn ends(&self, side: usize) -> [u32; 2] {
        [self.corners[side], self.corners[side - side % 3 + (side + 1) % 3]]
    }

    fn triangle(&self, triangle: usize) -> [DVec3; 3] {
        [0, 1, 2].map(|corner| self.places[self.corners[3 * triangle + corner] as usize].as_dvec3())
    }

    /// The sides of all triangles with three different corners, in runs by their lower end.
    fn sides_by_lower_end(&self) -> (Vec<u32>, Vec<u32>) {
        let is_whole = |side: &usize| matches!(self.corners[side - side % 3..], [a, b, c, ..] if a != b && b != c && c != a);
        let sides = (0..self.corners.len())
            .filter(is_whole)
            .map(|side| (side, self.ends(side)))
            .map(|(side, [a, b])| (side, a.min(b) as usize));
        let mut starts = vec![0; self.places.len() + 1];
        sides.clone().for_each(|(_, lower)| starts[lower] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let mut sorted = vec![0; starts[self.places.len()] as usize];
        for (side, lower) in sides {
            starts[lower] -= 1;
            sorted[starts[lower] as usize] = side as u32;
        }
        (sorted, starts)
    }
}

impl Topology {
    /// Examines the pieces of one model.
    pub fn of(pieces: &[Piece]) -> Self {
        let soup = Soup::new(pieces);
        let mut topology = Self { marks: vec![0; soup.corners.len()], ..Self::default() };
        let (normals, volume) = topology.measure(&soup);

        let (mut sides, starts) = soup.sides_by_lower_end();
        let mut is_closed = !sides.is_empty();
        let upper = |side: &u32| soup.ends(*side as usize).into_iter().max();
        let is_rising = |side: u32| soup.ends(side as usize).is_sorted();
        for run in starts.windows(2) {
            let run = &mut sides[run[0] as usize..run[1] as usize];
            run.sort_unstable_by_key(upper);
            for edge in run.chunk_by(|a, b| upper(a) == upper(b)) {
                let rising = edge.iter().filter(|&&side| is_rising(side)).count();
                is_closed &= 2 * rising == edge.len();
                let is_outline =
                    edge.iter().any(|&side| soup.edges[side as usize / 3] >> (side % 3) & 1 == 1);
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
                ];
                findings
                    .iter()
                    .filter(|(_, holds)| *holds)
                    .for_each(|&(mark, _)| topology.mark(edge[0] as usize, mark));
            }
        }
        topology.volume = is_closed.then_some(volume.abs());
        topology
    }

    /// Sums the area and finds the faces that have none. Gives the triangles' normals and the signed volume.
    fn measure(&mut self, soup: &Soup) -> (Vec<Vec3>, f64) {
        let (mut normals, mut volume, mut has_area) =
            (Vec::with_capacity(soup.edges.len()), 0.0, false);
        for (triangle, edges) in soup.edges.iter().enumerate() {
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
            volume += a.dot(twice_area) / 6.0;
            has_area |= !is_flat;
            if edges & Piece::ENDS_FACE != 0 && !std::mem::take(&mut has_area) {
                self.mark(3 * triangle, Mark::Degenerate);
            }
        }
        (normals, volume)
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
                    indices: Indices::pack(&indices, piece.positions.len()),
                    spans,
                    ..Piece::default()
                })
            },
        )
    }
}
