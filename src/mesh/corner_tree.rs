//! Finds the corners of an outline that are in a triangle: a tree of boxes over them in Morton order.

use glam::DVec2;

use super::polygon::turn;
use crate::format::limits;

const LEAF_CORNERS: usize = 16;
/// A key holds a corner's number in this many bits, and its place in the rest.
const CORNER_BITS: u32 = 20;
const _: () = assert!(limits::FACE_CORNERS.most <= 1 << CORNER_BITS);
const PLACE_BITS: u32 = (u64::BITS - CORNER_BITS) / 2;

#[derive(Default)]
pub struct CornerTree {
    keys: Vec<u64>,
    /// The least and greatest x and y. Node 1 is the root, and node n has children 2n and 2n + 1.
    boxes: Vec<[DVec2; 2]>,
    /// How many boxes and corners have been looked at since it was built.
    pub looks: usize,
}

const EMPTY: [DVec2; 2] = [DVec2::INFINITY, DVec2::NEG_INFINITY];

fn union(a: [DVec2; 2], b: [DVec2; 2]) -> [DVec2; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// Whether any of a box is on a line or to its left.
fn reaches(from: DVec2, to: DVec2, least: &DVec2, greatest: &DVec2) -> bool {
    let x = if to.y > from.y { least.x } else { greatest.x };
    let y = if to.x > from.x { greatest.y } else { least.y };
    turn(from, to, DVec2::new(x, y)) >= 0.0
}

fn corner(key: u64) -> usize {
    key as usize % (1 << CORNER_BITS)
}

impl CornerTree {
    pub fn build(&mut self, points: &[DVec2]) {
        let [least, greatest] = points.iter().fold(EMPTY, |all, &point| union(all, [point; 2]));
        let scale = f64::from((1 << PLACE_BITS) - 1) / (greatest - least).max_element();
        self.keys.clear();
        for (mut key, &point) in (0..).zip(points) {
            let place = (point - least) * scale;
            for bit in 0..if points.len() > LEAF_CORNERS { PLACE_BITS } else { 0 } {
                let pair = (place.x as u64 >> bit & 1) * 2 + (place.y as u64 >> bit & 1);
                key |= pair << (CORNER_BITS + 2 * bit);
            }
            self.keys.push(key);
        }
        self.keys.sort_unstable();

        let leaves = points.len().div_ceil(LEAF_CORNERS).next_power_of_two();
        self.boxes = vec![EMPTY; 2 * leaves];
        for (index, &key) in self.keys.iter().enumerate() {
            let leaf = &mut self.boxes[leaves + index / LEAF_CORNERS];
            *leaf = union(*leaf, [points[corner(key)]; 2]);
        }
        for node in (1..leaves).rev() {
            self.boxes[node] = union(self.boxes[2 * node], self.boxes[2 * node + 1]);
        }
        self.looks = 0;
    }

    /// Whether any corner in or on a triangle that turns left passes `test`.
    pub fn any_in(
        &mut self,
        points: &[DVec2],
        triangle: &[DVec2; 3],
        test: impl Fn(usize) -> bool,
    ) -> bool {
        let [a, b, c] = *triangle;
        let around = union(union([a; 2], [b; 2]), [c; 2]);
        let touches = |least: &DVec2, greatest: &DVec2| {
            least.x <= around[1].x
                && least.y <= around[1].y
                && greatest.x >= around[0].x
                && greatest.y >= around[0].y
                && reaches(a, b, least, greatest)
                && reaches(b, c, least, greatest)
                && reaches(c, a, least, greatest)
        };
        let (leaves, mut node) = (self.boxes.len() / 2, 1);
        loop {
            self.looks += 1;
            if touches(&self.boxes[node][0], &self.boxes[node][1]) {
                if node < leaves {
                    node *= 2;
                    continue;
                }
                self.looks += LEAF_CORNERS;
                let start = (node - leaves) * LEAF_CORNERS;
                for &key in &self.keys[start..self.keys.len().min(start + LEAF_CORNERS)] {
                    let point = &points[corner(key)];
                    if touches(point, point) && test(corner(key)) {
                        return true;
                    }
                }
            }
            // On to the next node to the right, at this level or above.
            node = (node + 1) >> node.trailing_ones();
            if node == 1 {
                return false;
            }
        }
    }
}
