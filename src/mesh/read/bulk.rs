//! Finds the bulk of a model, where something else lies so far off that a view of both is blank.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::paged::Paged;
use super::unfinished::Unfinished;
use crate::mesh::{Bounds, Primitive};

/// How many times further from the middle than all that is nearer a vertex must be to lie far off.
const GAP: f64 = 100.0;
const MOST_SAMPLES: usize = 500;
/// A triangle fills enough of a view to be seen, if it has this share of the square of its diagonal.
const VISIBLE_AREA: f64 = 1e-3;

/// The box around at least half of the vertices, if a wide gap parts them from all the rest.
pub fn bulk(pieces: &[Unfinished], points: &Paged<DVec3>, all: Bounds) -> Option<Bounds> {
    let ids = || pieces.iter().flat_map(|piece| &piece.position_ids);
    let count: usize = pieces.iter().map(|piece| piece.position_ids.len()).sum();
    let sample = ids().step_by(count.div_ceil(MOST_SAMPLES));
    let mut sample: Vec<DVec3> = sample.map(|&id| points[id as usize]).collect();
    let (axis, half) = (all.size().max_position(), (sample.len() - 1) / 2);
    let middle = *sample.select_nth_unstable_by(half, |a, b| a[axis].total_cmp(&b[axis])).1;

    // The sample may have missed what is far off, but the box has not.
    let farthest = (all.max - middle).max(middle - all.min).length();
    let mut distances: Vec<f64> =
        sample.iter().map(|at| at.distance(middle)).chain([farthest]).collect();
    distances.sort_unstable_by(f64::total_cmp);
    let gap = distances[half..].windows(2).find(|pair| pair[0] > 0.0 && pair[1] > GAP * pair[0])?;
    let is_near = |at: &DVec3| at.distance(middle) <= GAP.sqrt() * gap[0];

    // A ground or a sky is far off too, but it shows. A face's corners are neighbours among the ids.
    let is_visible = |corners: &[u32]| {
        let [a, b, c] = [0, 1, 2].map(|corner| points[corners[corner] as usize]);
        ![a, b, c].iter().any(is_near)
            && (b - a).cross(c - a).length() > 2.0 * VISIBLE_AREA * all.size().length_squared()
    };
    let mut surfaces = pieces.iter().filter(|piece| piece.primitive == Primitive::Triangles);
    let has_backdrop = surfaces.any(|piece| piece.position_ids.windows(3).any(is_visible));
    // So does the other end of a rod, which is joined to this one and is more than a few strays.
    let is_rod = pieces.iter().any(|piece| piece.longest_side > GAP / 2.0 * gap[0]) && {
        let far: FxHashSet<u32> =
            ids().copied().filter(|&id| !is_near(&points[id as usize])).collect();
        points.len() < 4 || far.len() as u32 > (points.len() / 100).max(1)
    };
    (!has_backdrop && !is_rod)
        .then(|| ids().map(|&id| points[id as usize]).filter(is_near).collect())
}
