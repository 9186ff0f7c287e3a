//! Makes normals in one pass, as faces stream by.
//!
//! The faces around a position are sorted into fans, and a fan's normal is the sum of its faces'.
//! A corner knows its fan at once, so vertices are split for good when they are welded, and only
//! the normals' values wait for the end of the file. Faces count by their angle at the corner, after
//! Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", with 1 - cos for the angle.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3, Vec3A};

use super::attributes::Point;
use super::paged::Paged;
use crate::format::obj::{Corner, Smoothing};

/// The cosine of 44°. Without `s`, a face that is further than this from a fan starts another, so
/// that a 45° chamfer stays hard.
const CREASE_COSINE: f32 = 0.72;
/// Within a group only a face's own back is kept apart, since the two would cancel.
const GROUP_COSINE: f32 = -0.98;
/// Past this many fans at one position a face starts its own, which keeps the search short.
const MOST_FANS_SEARCHED: usize = 16;
/// Marks a corner's normal index as that of a fan.
const MADE: u32 = 1 << 31;

/// A unit vector in ten unsigned bits a side, with the top bits set. Every GPU reads this natively.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PackedNormal(u32);

impl PackedNormal {
    /// No normal.
    pub const NONE: Self = Self(0);

    /// Packs the direction of `vector`, if it has one.
    #[inline(always)]
    pub fn new(vector: Vec3A) -> Self {
        let Some(unit) = vector.try_normalize() else {
            return Self::NONE;
        };
        // Adding 2^23 leaves the nearest whole number in the low bits.
        let [x, y, z] =
            (unit * 511.0 + (512.0 + 8_388_608.0)).to_array().map(|value| value.to_bits() & 1023);
        Self(x | y << 10 | z << 20 | 3 << 30)
    }

    /// The vector, which is zero for [`PackedNormal::NONE`].
    pub fn unpack(self) -> Vec3A {
        let biased = Vec3A::from([0, 10, 20].map(|shift| (self.0 >> shift & 1023) as f32));
        if self == Self::NONE { Vec3A::ZERO } else { (biased - 512.0) / 511.0 }
    }
}

#[derive(Clone, Copy)]
struct Fan {
    sum: Vec3,
    group: u32,
    /// The next older fan at the same position, or 0.
    older: u32,
}

pub struct Fans {
    fans: Paged<Fan>,
    sides: Vec<Vec3A>,
}

impl Default for Fans {
    fn default() -> Self {
        let mut fans = Paged::default();
        fans.push(Fan { sum: Vec3::ZERO, group: 0, older: 0 });
        Self { fans, sides: Vec::new() }
    }
}

/// Whether a corner's normal index names a fan.
#[inline(always)]
pub fn is_made(normal: u32) -> bool {
    normal >= MADE && normal != Corner::ABSENT
}

/// The direction of `vector`, or zero. Narrowing first would lose models of extreme size.
#[inline(always)]
fn direction(vector: DVec3) -> Vec3A {
    (vector * (1.0 / (vector.length() + f64::MIN_POSITIVE))).as_vec3a()
}

impl Fans {
    /// Gives a fan to each corner of a face that has no normal. A flat triangle needs none.
    #[inline(always)]
    pub fn assign(
        &mut self,
        corners: &mut [Corner],
        smoothing: Smoothing,
        points: &mut Paged<Point>,
    ) {
        let rule = match smoothing {
            Smoothing::Unstated => Some((0, CREASE_COSINE)),
            Smoothing::Group(group) => Some((group, GROUP_COSINE)),
            Smoothing::Off => None,
        };
        match (corners, rule) {
            ([_, _, _], None) => {}
            ([a, b, c], Some(rule)) => self.assign_triangle([a, b, c], rule, points),
            (corners, rule) => self.assign_polygon(corners, rule, points),
        }
    }

    #[inline(always)]
    fn assign_triangle(
        &mut self,
        corners: [&mut Corner; 3],
        rule: (u32, f32),
        points: &mut Paged<Point>,
    ) {
        let [a, b, c] = [0, 1, 2].map(|corner| points[corners[corner].position].at);
        let [ab, bc, ca] = [direction(b - a), direction(c - b), direction(a - c)];
        let normal = ab.cross(bc).normalize_or_zero();
        for (corner, turn) in corners.into_iter().zip([ca.dot(ab), ab.dot(bc), bc.dot(ca)]) {
            self.join(corner, normal, turn, rule, points);
        }
    }

    #[inline(never)]
    fn assign_polygon(
        &mut self,
        corners: &mut [Corner],
        rule: Option<(u32, f32)>,
        points: &mut Paged<Point>,
    ) {
        let outline = corners.iter().map(|corner| points[corner.position].at);
        let normal = direction(super::polygon::area_vector(outline.clone()));
        let Some(rule) = rule else {
            let fan = self.fans.push(Fan { sum: normal.into(), group: 0, older: 0 });
            corners
                .iter_mut()
                .filter(|corner| corner.normal == Corner::ABSENT)
                .for_each(|corner| corner.normal = MADE | fan);
            return;
        };
        self.sides.clear();
        self.sides.extend(
            outline.clone().zip(outline.cycle().skip(1)).map(|(from, to)| direction(to - from)),
        );
        let mut incoming = self.sides[corners.len() - 1];
        for (index, corner) in corners.iter_mut().enumerate() {
            let outgoing = self.sides[index];
            self.join(corner, normal, incoming.dot(outgoing), rule, points);
            incoming = outgoing;
        }
    }

    /// Adds a face to the first fan at this corner that takes it. `turn` is the cosine between the
    /// sides that meet there. A face with no area fits any fan, and adds nothing.
    #[inline(always)]
    fn join(
        &mut self,
        corner: &mut Corner,
        normal: Vec3A,
        turn: f32,
        (group, cosine): (u32, f32),
        points: &mut Paged<Point>,
    ) {
        if corner.normal != Corner::ABSENT {
            return;
        }
        let share = normal * (1.001 + turn);
        let least = cosine * cosine.abs() * normal.length_squared();
        let newest = &mut points[corner.position].fan;
        let mut index = *newest;
        for _ in 0..MOST_FANS_SEARCHED {
            if index == 0 {
                break;
            }
            let fan = &mut self.fans[index];
            let sum = Vec3A::from(fan.sum);
            let along = sum.dot(normal);
            // Signed squares compare as the cosines do, with no square root.
            if fan.group == group && along * along.abs() >= least * sum.length_squared() {
                fan.sum = (sum + share).into();
                corner.normal = MADE | index;
                return;
            }
            index = fan.older;
        }
        *newest = self.fans.push(Fan { sum: share.into(), group, older: *newest });
        corner.normal = MADE | *newest;
    }

    /// The normal for a corner's normal index, be it the file's, a fan's or absent.
    #[inline(always)]
    pub fn resolve(&self, normal: u32, written: &Paged<PackedNormal>) -> PackedNormal {
        match normal {
            Corner::ABSENT => PackedNormal::NONE,
            MADE.. => PackedNormal::new(self.fans[normal - MADE].sum.into()),
            _ => written[normal],
        }
    }
}
