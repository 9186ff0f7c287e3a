//! Cuts faces into triangles that stay inside their outline. Concave ones go to `earcut`.

use earcut::Earcut;
use glam::{DVec2, DVec3};

/// Past this many corners, an outline is checked for crossings, on which ear clipping is quadratic.
const MOST_UNCHECKED_CORNERS: usize = 512;
const SIDES_SAMPLED: usize = 64;

/// Twice the area of an outline, along its normal, by Newell's method.
pub fn area_vector(mut outline: impl Iterator<Item = DVec3>) -> DVec3 {
    let first = outline.next().unwrap_or_default();
    let (mut sum, mut previous) = (DVec3::ZERO, DVec3::ZERO);
    for point in outline.map(|point| point - first) {
        sum += previous.cross(point);
        previous = point;
    }
    sum
}

/// Whether the diagonal from `a` to `c` lies inside a quad.
#[inline(always)]
pub fn splits_at_first([a, b, c, d]: [DVec3; 4]) -> bool {
    (b - a).cross(c - a).dot((c - a).cross(d - a)) >= 0.0
}

/// Keeps its buffers from face to face.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    flat: Vec<DVec2>,
    /// Three corner numbers for each triangle of the last outline, wound as it is.
    pub triangles: Vec<u32>,
}

impl Triangulator {
    /// Cuts an outline, and tells whether the triangles cover just that. They cannot if it crosses itself.
    pub fn cut(&mut self, outline: impl Iterator<Item = DVec3> + Clone) -> bool {
        let first = outline.clone().next().unwrap_or_default();
        let area = area_vector(outline.clone());
        // Dropping an axis keeps points that are in line exactly so.
        let axis = area.abs().max_position();
        let [x, y] = if area[axis] < 0.0 { [axis + 2, axis + 1] } else { [axis + 1, axis + 2] };
        self.flat.clear();
        self.flat.extend(
            outline.map(|point| point - first).map(|point| DVec2::new(point[x % 3], point[y % 3])),
        );

        if area == DVec3::ZERO || is_convex(&self.flat) {
            self.fan();
            return true;
        }
        if self.flat.len() > MOST_UNCHECKED_CORNERS && samples_cross(&self.flat) {
            self.fan();
            return false;
        }
        self.earcut.earcut(self.flat.iter().map(DVec2::to_array), &[], &mut self.triangles);
        let mut covered = 0.0;
        for triangle in self.triangles.as_chunks_mut::<3>().0 {
            let [a, b, c] = triangle.map(|corner| self.flat[corner as usize]);
            let area = turn(a, b, c);
            covered += area.abs();
            if area < 0.0 {
                triangle.reverse();
            }
        }
        if self.triangles.is_empty() {
            self.fan();
        }
        let is_covered = (covered / area[axis].abs() - 1.0).abs() < 0.01;
        if is_covered && self.triangles.len() < 3 * (self.flat.len() - 2) {
            self.stitch();
        }
        is_covered
    }

    /// Ear clipping skips corners that are in line, which would leave cracks beside the faces that
    /// share them. This adds triangles of no area until every side and diagonal has its match.
    fn stitch(&mut self) {
        let mut gaps = vec![[0, self.flat.len() as u32 - 1]];
        let mut spans = Vec::new();
        for &[a, b, c] in self.triangles.as_chunks().0 {
            let (first, last) = (a.min(b).min(c), a.max(b).max(c));
            let middle = a + b + c - first - last;
            gaps.extend([[first, middle], [middle, last]]);
            spans.push(u64::from(first) << 32 | u64::from(last));
        }
        super::sort(&mut spans);
        while let Some([first, last]) =
            gaps.pop().filter(|_| self.triangles.len() < 3 * (self.flat.len() - 2))
        {
            let Err(next) = spans.binary_search(&(u64::from(first) << 32 | u64::from(last))) else {
                continue;
            };
            let shorter = spans[..next].last().filter(|&&span| (span >> 32) as u32 == first);
            let middle = shorter.map_or(first + 1, |&span| span as u32);
            if middle < last {
                self.triangles.extend([first, middle, last]);
                gaps.push([middle, last]);
            }
        }
    }

    fn fan(&mut self) {
        self.triangles.clear();
        self.triangles
            .extend((2..self.flat.len() as u32).flat_map(|corner| [0, corner - 1, corner]));
    }
}

/// Positive where `a`, `b`, `c` turn left.
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - b)
}

/// Strictly so: a repeated corner could hide a turn to the right.
fn is_convex(outline: &[DVec2]) -> bool {
    let at = |index: usize| outline[index % outline.len()];
    (0..outline.len()).all(|index| turn(at(index), at(index + 1), at(index + 2)) > 0.0)
}

/// Whether many sides cross, judged by a few. Rounding alone makes some cross in a dense outline.
fn samples_cross(outline: &[DVec2]) -> bool {
    let straddles = |side: &[DVec2], other: &[DVec2]| {
        turn(side[0], side[1], other[0]) * turn(side[0], side[1], other[1]) < 0.0
    };
    let crossed = |side: &&[DVec2]| {
        outline.windows(2).any(|other| straddles(side, other) && straddles(other, side))
    };
    outline.windows(2).step_by(outline.len() / SIDES_SAMPLED).filter(crossed).count()
        > SIDES_SAMPLED / 16
}
