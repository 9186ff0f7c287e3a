//! Cuts faces into triangles that stay inside their outline, by ear clipping after Meisters,
//! "Polygons Have Ears". A face always gives two triangles fewer than it has corners.

use glam::{DVec2, DVec3};

use super::corner_tree::CornerTree;

/// A face may look at this many corners for each of its own. Only a tangle needs more.
const MOST_LOOKS_PER_CORNER: usize = 1000;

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

/// Whether a face is more than a line, to within the rounding of an exporter.
pub fn has_area(outline: impl Iterator<Item = DVec3> + Clone) -> bool {
    let first = outline.clone().next().unwrap_or_default();
    let reach = outline.clone().map(|point| point.distance_squared(first)).fold(0.0, f64::max);
    area_vector(outline).length() > 1e-4 * reach
}

/// Whether the diagonal from its first corner lies inside a quad.
pub fn splits_at_first([a, b, c, d]: [DVec3; 4]) -> bool {
    (b - a).cross(c - a).dot((c - a).cross(d - a)) >= 0.0
}

/// Keeps its buffers from face to face.
#[derive(Default)]
pub struct Triangulator {
    flat: Vec<DVec2>,
    /// The corners before and after each one that has not been cut off.
    neighbours: Vec<Option<[u32; 2]>>,
    /// The corners to try next, each with the corner that then came before it.
    queue: Vec<[u32; 2]>,
    tree: CornerTree,
    /// Three corner numbers for each triangle of the last outline, wound as it is.
    pub triangles: Vec<[u32; 3]>,
}

impl Triangulator {
    /// Cuts an outline, and tells whether the triangles cover just that. They cannot if it crosses itself.
    pub fn cut(&mut self, outline: impl Iterator<Item = DVec3> + Clone) -> bool {
        let first = outline.clone().next().unwrap_or_default();
        let area = area_vector(outline.clone());
        // Dropping an axis keeps points that are in line exactly so.
        let axis = area.abs().max_position();
        let [x, y] = if area[axis] < 0.0 { [axis + 2, axis + 1] } else { [axis + 1, axis + 2] };
        let flatten = |point: DVec3| DVec2::new((point - first)[x % 3], (point - first)[y % 3]);
        self.flat.clear();
        self.flat.extend(outline.map(flatten));

        self.triangles.clear();
        if area == DVec3::ZERO || only_turns_left(&self.flat) {
            self.triangles
                .extend((2..self.flat.len() as u32).map(|corner| [0, corner - 1, corner]));
            return area == DVec3::ZERO || goes_round_once(&self.flat);
        }
        self.clip_ears() < area[axis].abs() * 1.01
    }

    /// Gives twice the area of the triangles.
    fn clip_ears(&mut self) -> f64 {
        let count = self.flat.len() as u32;
        self.neighbours.clear();
        self.neighbours
            .extend((0..count).map(|at| Some([(at + count - 1) % count, (at + 1) % count])));
        self.tree.build(&self.flat);
        // Where sides cross, the ears run out. The corners that matter least then go regardless.
        let (mut covered, mut negligible, mut least) = (0.0, -1.0, -1.0);
        let mut next = self.queue.len();
        while self.triangles.len() + 2 < self.flat.len() {
            if next == self.queue.len() {
                self.queue.clear();
                for (corner, neighbours) in (0..).zip(&self.neighbours) {
                    neighbours.inspect(|&[before, _]| self.queue.push([before, corner]));
                }
                (next, negligible, least) = (0, f64::max(negligible * 4.0, least), f64::INFINITY);
            }
            let [a, b] = self.queue[next];
            next += 1;
            // Passing over the corner after an ear for now keeps triangles from growing long.
            let Some([_, c]) = self.neighbours[b as usize].filter(|[before, _]| *before == a)
            else {
                continue;
            };
            let points = [a, b, c].map(|corner| self.flat[corner as usize]);
            let area = turn(points[0], points[1], points[2]);
            let is_spike = area == 0.0 && (points[1] - points[0]).dot(points[2] - points[1]) <= 0.0;
            let is_hopeless = self.tree.looks > MOST_LOOKS_PER_CORNER * self.flat.len();
            if is_spike
                || is_hopeless
                || area.abs() <= negligible
                || (area > 0.0 && self.is_empty(points))
            {
                self.neighbours[b as usize] = None;
                for (corner, side, other) in [(a, 1, c), (c, 0, a)] {
                    if let Some(neighbours) = &mut self.neighbours[corner as usize] {
                        neighbours[side] = other;
                        self.queue.push([neighbours[0], corner]);
                    }
                }
                self.triangles.push([a, b, c]);
                covered += area.abs();
            } else if area.abs() < least {
                least = area.abs();
            }
        }
        covered
    }

    /// Whether the outline stays out of the triangle at a convex corner.
    fn is_empty(&mut self, triangle @ [a, b, c]: [DVec2; 3]) -> bool {
        let is_between_sides = |corner: u32| {
            let point = self.flat[corner as usize];
            turn(a, b, point) > 0.0 && turn(b, c, point) > 0.0
        };
        // The bridge to a hole visits a place twice, and the other visit counts only if it leads inside.
        !self.tree.any_in(&self.flat, &triangle, |corner| {
            let (point, Some([before, after])) = (self.flat[corner], self.neighbours[corner])
            else {
                return false;
            };
            if point == b {
                is_between_sides(before) || is_between_sides(after)
            } else {
                point != a && point != c
            }
        })
    }
}

/// Positive where `a`, `b`, `c` turn left, and exactly zero where two are the same.
pub fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - b)
}

/// Strictly so: a repeated corner could hide a turn to the right.
fn only_turns_left(outline: &[DVec2]) -> bool {
    let &[.., mut a, mut b] = outline else { return true };
    outline.iter().all(|&c| {
        let turns_left = turn(a, b, c) > 0.0;
        (a, b) = (b, c);
        turns_left
    })
}

/// Tells a convex outline from a star such as a pentagram, which also turns left at every corner.
fn goes_round_once(outline: &[DVec2]) -> bool {
    let &[.., mut a, mut b] = outline else { return true };
    let is_lowest_nearby = |&&c: &&DVec2| {
        let starts_to_rise = a.y >= b.y && c.y > b.y;
        (a, b) = (b, c);
        starts_to_rise
    };
    outline.iter().filter(is_lowest_nearby).count() == 1
}
