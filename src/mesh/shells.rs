//! Shells, which are triangles that hang together by their edges, and how the closed ones nest.
//!
//! A shell that faces inwards is a cavity where it lies within a solid. Anywhere else it is inside
//! out, as a mirrored part is.

use std::cell::OnceCell;

use glam::{DVec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::Bounds;
use super::polygon::turn;
use super::soup::Soup;

/// A shell is within another if this many of its points, spread over it, all are.
const PROBES: usize = 5;
/// With less volume than this share of its box's diagonal cubed, a shell is a sheet with two sides.
const FLATTEST: f64 = 1e-12;

type Boxed<const N: usize> = GeomWithData<Rectangle<[f64; N]>, usize>;

pub struct Shell {
    pub triangles: Vec<u32>,
    pub is_closed: bool,
    pub is_cavity: bool,
    pub is_inside_out: bool,
    /// Negative where it faces inwards.
    signed_volume: f64,
    bounds: Bounds,
    /// Its triangles as they are seen along X.
    outlines: OnceCell<RTree<Boxed<2>>>,
}

impl Shell {
    fn new(soup: &Soup, triangles: Vec<u32>, is_closed: bool) -> Self {
        let corners = || triangles.iter().map(|&triangle| soup.triangle(triangle as usize));
        let bounds: Bounds = corners().flatten().collect();
        let cone = |corners: [DVec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner - bounds.min);
            a.dot((b - a).cross(c - a)) / 6.0
        };
        let signed_volume = corners().map(cone).sum();
        let (is_cavity, is_inside_out, outlines) = Default::default();
        Self { triangles, is_closed, is_cavity, is_inside_out, signed_volume, bounds, outlines }
    }

    /// What it adds to the volume of the solid.
    pub fn volume(&self) -> f64 {
        if self.is_cavity { -self.signed_volume.abs() } else { self.signed_volume.abs() }
    }

    fn faces_inwards(&self) -> bool {
        self.signed_volume < 0.0
    }

    /// Points on it, at odd places so that no ray from one runs along a neighbour's edge.
    fn probes(&self, soup: &Soup) -> impl Iterator<Item = DVec3> {
        let nudge = DVec3::new(0.0, 0.618_034, 0.414_214) * 1e-7 * self.bounds.diagonal();
        self.triangles.iter().step_by(self.triangles.len().div_ceil(PROBES)).map(move |&triangle| {
            let [a, b, c] = soup.triangle(triangle as usize);
            a + (b - a) * 0.271_828 + (c - a) * 0.314_159 + nudge
        })
    }

    /// Whether a ray from `point` along X leaves it more often than it enters.
    fn holds(&self, soup: &Soup, point: DVec3) -> bool {
        let outlines = self.outlines.get_or_init(|| {
            let outline = |&triangle: &u32| {
                let Bounds { min, max } = soup.triangle(triangle as usize).into_iter().collect();
                Boxed::new(
                    Rectangle::from_corners(min.yz().into(), max.yz().into()),
                    triangle as usize,
                )
            };
            RTree::bulk_load(self.triangles.iter().map(outline).collect())
        });
        let crossing = |outline: &Boxed<2>| {
            let [a, b, c] = soup.triangle(outline.data);
            let weights =
                [[b, c], [c, a], [a, b]].map(|[from, to]| turn(from.yz(), to.yz(), point.yz()));
            let (weights, ahead) = (DVec3::from(weights), DVec3::new(a.x, b.x, c.x) - point.x);
            let side = weights.x.signum();
            let is_hit = (weights * side).min_element() > 0.0 && weights.dot(ahead) * side > 0.0;
            if is_hit { side as i32 } else { 0 }
        };
        let ray = AABB::from_point(point.yz().into());
        outlines.locate_in_envelope_intersecting(ray).map(crossing).sum::<i32>() != 0
    }
}

/// Triangles in disjoint sets, each known by its root.
struct Sets(Vec<u32>);

impl Sets {
    /// The root of the triangle that has `side`.
    fn root(&mut self, side: u32) -> usize {
        let mut at = side as usize / 3;
        while self.0[at] as usize != at {
            self.0[at] = self.0[self.0[at] as usize];
            at = self.0[at] as usize;
        }
        at
    }

    fn join(&mut self, sides: &[u32]) {
        for pair in sides.windows(2) {
            let [a, b] = [self.root(pair[0]), self.root(pair[1])];
            self.0[a.max(b)] = a.min(b) as u32;
        }
    }

    /// Whether each set at an edge runs along it as often one way as the other.
    fn is_balanced(&mut self, soup: &Soup, edge: &[u32]) -> bool {
        let mut sides: Vec<_> =
            edge.iter().map(|&side| (self.root(side), soup.is_rising(side))).collect();
        sides.sort_unstable();
        let mut sets = sides.chunk_by(|a, b| a.0 == b.0);
        sets.all(|set| 2 * set.iter().filter(|(_, is_rising)| *is_rising).count() == set.len())
    }
}

/// The shells of a model.
pub fn find(soup: &Soup) -> Vec<Shell> {
    let count = soup.flags.len();
    let mut sets = Sets((0..count as u32).collect());
    // `None` for a triangle with two corners at one place, which has no edges.
    let mut is_closed = vec![None; count];
    let mut crowded = Vec::new();
    for edge in soup.edges() {
        let is_sound = 2 * edge.iter().filter(|&&side| soup.is_rising(side)).count() == edge.len();
        edge.iter().for_each(|&side| *is_closed[side as usize / 3].get_or_insert(true) &= is_sound);
        if edge.len() > 2 { crowded.push(edge) } else { sets.join(edge) }
    }
    // Solids that touch along an edge stay apart. Where they share a face, the file's order tells
    // whose each copy of it is.
    for edge in crowded {
        if !sets.is_balanced(soup, edge) {
            let (mut sides, mut balance) = (edge.to_vec(), 0);
            sides.sort_unstable();
            let ends_solid = |&side: &u32| {
                balance += if soup.is_rising(side) { 1 } else { -1 };
                balance == 0
            };
            sides.split_inclusive(ends_solid).for_each(|solid| sets.join(solid));
        }
    }
    let mut members: Vec<(usize, u32)> = (0..count as u32)
        .filter(|&triangle| is_closed[triangle as usize].is_some())
        .map(|triangle| (sets.root(3 * triangle), triangle))
        .collect();
    members.sort_unstable();
    let shell = |members: &[(usize, u32)]| {
        let is_closed =
            members.iter().all(|&(_, triangle)| is_closed[triangle as usize] == Some(true));
        Shell::new(soup, members.iter().map(|&(_, triangle)| triangle).collect(), is_closed)
    };
    let mut shells: Vec<Shell> = members.chunk_by(|a, b| a.0 == b.0).map(shell).collect();
    nest(soup, &mut shells);
    shells
}

/// Tells cavities from shells that are inside out, going from the largest to the smallest.
fn nest(soup: &Soup, shells: &mut [Shell]) {
    let encloses = |shell: &Shell| {
        shell.is_closed && shell.volume() > FLATTEST * shell.bounds.diagonal().powi(3)
    };
    if !shells.iter().any(|shell| encloses(shell) && shell.faces_inwards()) {
        return;
    }
    shells.sort_by(|a, b| b.volume().total_cmp(&a.volume()));
    let solids: Vec<usize> = (0..shells.len()).filter(|&index| encloses(&shells[index])).collect();
    let envelope = |Bounds { min, max }: Bounds| AABB::from_corners(min.into(), max.into());
    let boxed = |&index: &usize| Boxed::<3>::new(envelope(shells[index].bounds).into(), index);
    let boxes = RTree::bulk_load(solids.iter().map(boxed).collect());
    for index in solids {
        let shell = &shells[index];
        let near =
            boxes.locate_in_envelope_intersecting(AABB::from_point(shell.bounds.centre().into()));
        let mut larger: Vec<usize> =
            near.map(|found| found.data).filter(|&other| other < index).collect();
        larger.sort_unstable();
        let around = larger.into_iter().rev().map(|other| &shells[other]).find(|other| {
            other.bounds.contains(shell.bounds)
                && shell.probes(soup).all(|point| other.holds(soup, point))
        });
        let is_cavity = around.is_some_and(|around| {
            !around.is_cavity && around.faces_inwards() != shell.faces_inwards()
        });
        (shells[index].is_cavity, shells[index].is_inside_out) =
            (is_cavity, shell.faces_inwards() != is_cavity);
    }
}
