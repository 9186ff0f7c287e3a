//! Finds what is under a point of the screen.
//!
//! The view is narrowed to a few pixels around the point, so that whole pieces and then nearly all
//! primitives fall outside it and are passed over by their outcodes.

use glam::{DMat4, DVec2, DVec3, DVec4, Vec4Swizzles};

use super::lens::outcode;
use super::paint::PartState;
use crate::mesh::{Piece, Primitive, Span};

/// How near the pointer must come to a line or a point.
const REACH_PX: f64 = 5.0;

/// What was found, in its model's file coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// From -1 at the near plane to 1 at the far one.
    pub depth: f64,
    /// The point itself.
    pub position: DVec3,
    /// The triangle's unit normal on the side that was hit, or zero for a line or point.
    pub normal: DVec3,
    /// The corner of the primitive that is nearest on the screen.
    pub vertex: DVec3,
    /// Its part and material.
    pub span: Span,
}

/// Narrows clip space to the surroundings of `screen` (-1 to 1, y up) in a viewport of `size_px`.
pub fn narrowing(screen: DVec2, size_px: DVec2) -> DMat4 {
    DMat4::from_scale((size_px / (2.0 * REACH_PX)).extend(1.0))
        * DMat4::from_translation(-screen.extend(0.0))
}

/// The nearest thing in `piece` at the middle of the view. `to_clip` and `section` take file coordinates.
pub fn pick(
    piece: &Piece,
    to_clip: &DMat4,
    parts: &[PartState],
    section: Option<DVec4>,
) -> Option<Hit> {
    let from_local = *to_clip * DMat4::from_translation(piece.origin);
    let clip = |position: DVec3| from_local * position.extend(1.0);
    let outcodes: Vec<u8> = piece.exact_positions().map(clip).map(outcode).collect();
    // The line of sight is where x and y in clip space are both zero, and depth falls towards the eye.
    let sight = from_local.row(0).xyz().cross(from_local.row(1).xyz());
    let towards_eye = sight * -sight.dot(from_local.row(2).xyz()).signum();
    let indices = piece.indices.to_vec();
    let mut best: Option<Hit> = None;
    for span in piece
        .spans
        .iter()
        .filter(|span| !parts.get(span.part as usize).is_some_and(|part| part.is_hidden))
    {
        for corners in indices[span.indices[0] as usize..span.indices[1] as usize]
            .chunks_exact(piece.primitive as usize)
        {
            if corners.iter().fold(u8::MAX, |shared, &corner| shared & outcodes[corner as usize])
                != 0
            {
                continue;
            }
            let points = [0, 1, 2].map(|corner| piece.position(corners[corner % corners.len()]));
            let clips = points.map(clip);
            let Some(weights) = weights(piece.primitive, clips.map(DVec4::xy)) else {
                continue;
            };
            let point = points[0] * weights.x + points[1] * weights.y + points[2] * weights.z;
            let (at, position) = (clip(point), piece.origin + point);
            let depth = at.z / at.w;
            let is_cut = section.is_some_and(|plane| plane.dot(position.extend(1.0)) > 0.0);
            if outcode(at) != 0 || is_cut || best.is_some_and(|best| best.depth <= depth) {
                continue;
            }
            let off_centre =
                clips.map(
                    |clip| if clip.w > 0.0 { (clip.xy() / clip.w).length() } else { f64::INFINITY },
                );
            let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize_or_zero();
            let faces_away = normal.dot(towards_eye) < 0.0;
            let vertex = piece.origin + points[DVec3::from(off_centre).min_position()];
            best = Some(Hit {
                depth,
                position,
                normal: if faces_away { -normal } else { normal },
                vertex,
                span: *span,
            });
        }
    }
    best
}

/// How much each corner gives to the point of a primitive that is at, or nearest, the middle.
fn weights(primitive: Primitive, [a, b, c]: [DVec2; 3]) -> Option<DVec3> {
    match primitive {
        Primitive::Points => Some(DVec3::X),
        Primitive::Lines => {
            let along =
                (a.dot(a - b) / (a.distance_squared(b) + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            Some(DVec3::new(1.0 - along, along, 0.0))
        }
        Primitive::Triangles => {
            let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = areas / areas.element_sum();
            weights.cmpge(DVec3::splat(-1e-9)).all().then_some(weights)
        }
    }
}
