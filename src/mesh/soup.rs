//! A model's triangles with their vertices numbered by place, as a slicer sees them.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{Piece, Primitive};

/// Sides are numbered as their first corners are.
#[derive(Default)]
pub struct Soup {
    places: Vec<DVec3>,
    pub corners: Vec<u32>,
    /// Each triangle's [`Piece::edges`].
    pub flags: Vec<u8>,
    /// The sides of all triangles with three different corners, with those at one edge together.
    sides: Vec<u32>,
}

impl Soup {
    pub fn new(pieces: &[Piece]) -> Self {
        let (mut soup, mut numbers) = (Self::default(), FxHashMap::default());
        for piece in pieces.iter().filter(|piece| piece.primitive == Primitive::Triangles) {
            let number = |position: DVec3| {
                // Adding zero turns -0 into 0.
                let place = position + 0.0;
                *numbers.entry(place.to_array().map(f64::to_bits)).or_insert_with(|| {
                    soup.places.push(place);
                    soup.places.len() as u32 - 1
                })
            };
            let numbers: Vec<u32> = piece.exact_positions().map(number).collect();
            soup.corners
                .extend(piece.indices.to_vec().iter().map(|&index| numbers[index as usize]));
            soup.flags.extend(&piece.edges);
        }
        drop(numbers);
        soup.sides = soup.sort_sides();
        soup
    }

    pub fn triangle(&self, triangle: usize) -> [DVec3; 3] {
        [0, 1, 2].map(|corner| self.places[self.corners[3 * triangle + corner] as usize])
    }

    /// The sides at each edge.
    pub fn edges(&self) -> impl Iterator<Item = &[u32]> {
        self.sides.chunk_by(|&a, &b| self.edge(a) == self.edge(b))
    }

    /// Tells the two ways along an edge apart.
    pub fn is_rising(&self, side: u32) -> bool {
        self.corners[side as usize] == self.edge(side)[0]
    }

    /// The lower and the upper end of a side.
    fn edge(&self, side: u32) -> [u32; 2] {
        let [a, b] =
            [side, side - side % 3 + (side + 1) % 3].map(|corner| self.corners[corner as usize]);
        [a.min(b), a.max(b)]
    }

    /// Counts the sides into runs by their lower end, and then sorts each short run.
    fn sort_sides(&self) -> Vec<u32> {
        let is_whole = |&side: &u32| matches!(self.corners[(side - side % 3) as usize..], [a, b, c, ..] if a != b && b != c && c != a);
        let sides = (0..self.corners.len() as u32).filter(is_whole);
        let sides = sides.map(|side| (side, self.edge(side)[0] as usize));
        let mut starts = vec![0; self.places.len() + 1];
        sides.clone().for_each(|(_, lower)| starts[lower] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let mut sorted = vec![0; starts[self.places.len()]];
        for (side, lower) in sides {
            starts[lower] -= 1;
            sorted[starts[lower]] = side;
        }
        for run in starts.windows(2) {
            sorted[run[0]..run[1]].sort_unstable_by_key(|&side| self.edge(side)[1]);
        }
        sorted
    }
}
