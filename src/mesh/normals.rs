//! Makes normals in one pass, as faces stream by.
//!
//! The faces around a position are sorted into fans, and a fan's normal is the sum of its faces'.
//! A corner knows its fan at once, so vertices are split for good when they are welded, and only
//! the normals' values wait for the end of the file. Faces count by their angle at the corner, after
//! Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", with 1 - cos for the angle.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3A, Vec3Swizzles, Vec4};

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
    pub fn new(vector: Vec3A) -> Self {
        let Some(unit) = vector.try_normalize() else { return Self::NONE };
        // Adding 2^23 leaves the nearest whole number in the low bits.
        let biased = unit * 511.0 + (512.0 + 8_388_608.0);
        let bits = |value: f32| value.to_bits() & 1023;
        Self(bits(biased.x) | bits(biased.y) << 10 | bits(biased.z) << 20 | 3 << 30)
    }

    /// The vector, which is zero for [`PackedNormal::NONE`].
    pub fn unpack(self) -> Vec3A {
        let biased = Vec3A::from([0, 10, 20].map(|shift| (self.0 >> shift & 1023) as f32));
        if self == Self::NONE { Vec3A::ZERO } else { (biased - 512.0) / 511.0 }
    }
}

#[derive(Clone, Copy, Default)]
struct Fan {
    /// The weighted sum of its faces' normals, and the sum of the weights.
    sum: [f32; 4],
    group: u32,
    /// The next older fan at the same position, or 0.
    older: u32,
}

/// What a face brings to the fans at its corners.
#[derive(Clone, Copy)]
struct Face {
    /// Its unit normal and 1, or all zero if it has no area: it then fits any fan and adds nothing.
    share: Vec4,
    /// Its dot product with a fan's sum is not negative where the face may join.
    test: Vec4,
    group: u32,
}

impl Face {
    fn new(area: Vec3A, (group, cosine): (u32, f32)) -> Self {
        let length = area.length();
        let share = if length > 1e-18 { (area / length).extend(1.0) } else { Vec4::ZERO };
        Self { share, test: share * Vec4::new(1.0, 1.0, 1.0, -cosine), group }
    }
}

pub struct Fans {
    pub fills_flat: bool,
    fans: Paged<Fan>,
}

impl Default for Fans {
    fn default() -> Self {
        let mut fans = Paged::default();
        fans.push(Fan::default());
        Self { fans, fills_flat: false }
    }
}

/// Whether a corner's normal index names a fan.
pub fn is_made(normal: u32) -> bool {
    normal >= MADE && normal != Corner::ABSENT
}

impl Fans {
    /// Gives a fan to each corner of a face that has no normal. A flat triangle needs none.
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
            ([_, _, _], None) if !self.fills_flat => {}
            ([a, b, c], Some(rule)) => self.assign_triangle([a, b, c], rule, points),
            (corners, rule) => self.assign_polygon(corners, rule, points),
        }
    }

    /// The three sides go through the sums together, one in each lane.
    fn assign_triangle(
        &mut self,
        [a, b, c]: [&mut Corner; 3],
        rule: (u32, f32),
        points: &mut Paged<Point>,
    ) {
        let (p, q, r) = (points[a.position].at, points[b.position].at, points[c.position].at);
        let lanes =
            |p: f64, q: f64, r: f64| Vec3A::new((q - p) as f32, (r - q) as f32, (p - r) as f32);
        let (x, y, z) = (lanes(p.x, q.x, r.x), lanes(p.y, q.y, r.y), lanes(p.z, q.z, r.z));
        let scale = (x * x + y * y + z * z + 1e-36).sqrt().recip();
        let (x, y, z) = (x * scale, y * scale, z * scale);
        let turns = x * x.zxy() + y * y.zxy() + z * z.zxy();
        let face = Face::new(Vec3A::new(x.x, y.x, z.x).cross(Vec3A::new(x.y, y.y, z.y)), rule);
        self.join(a, face, turns.x, points);
        self.join(b, face, turns.y, points);
        self.join(c, face, turns.z, points);
    }

    #[inline(never)]
    fn assign_polygon(
        &mut self,
        corners: &mut [Corner],
        rule: Option<(u32, f32)>,
        points: &mut Paged<Point>,
    ) {
        let area = super::polygon::area_vector(corners, points);
        let face = Face::new(area.normalize_or_zero().as_vec3a(), rule.unwrap_or_default());
        if rule.is_none() {
            let fan = MADE | self.fans.push(Fan { sum: face.share.into(), ..Fan::default() });
            corners
                .iter_mut()
                .filter(|corner| corner.normal == Corner::ABSENT)
                .for_each(|corner| corner.normal = fan);
            return;
        }
        let side = |from: Corner, to: Corner, points: &Paged<Point>| {
            (points[to.position].at - points[from.position].at).as_vec3a().normalize_or_zero()
        };
        let mut incoming = side(corners[corners.len() - 1], corners[0], points);
        for index in 0..corners.len() {
            let outgoing =
                side(corners[index], *corners.get(index + 1).unwrap_or(&corners[0]), points);
            self.join(&mut corners[index], face, incoming.dot(outgoing), points);
            incoming = outgoing;
        }
    }

    /// Adds a face to the first fan at this corner that takes it. `turn` is the cosine between the
    /// sides that meet there.
    #[inline(always)]
    fn join(&mut self, corner: &mut Corner, face: Face, turn: f32, points: &mut Paged<Point>) {
        if corner.normal != Corner::ABSENT {
            return;
        }
        let share = face.share * (1.001 + turn);
        let newest = &mut points[corner.position].fan;
        let (mut index, mut searched) = (*newest, 0);
        while index != 0 && searched < MOST_FANS_SEARCHED {
            let fan = &mut self.fans[index];
            let sum = Vec4::from(fan.sum);
            if fan.group == face.group && sum.dot(face.test) >= 0.0 {
                fan.sum = (sum + share).into();
                corner.normal = MADE | index;
                return;
            }
            (index, searched) = (fan.older, searched + 1);
        }
        *newest = self.fans.push(Fan { sum: share.into(), group: face.group, older: *newest });
        corner.normal = MADE | *newest;
    }

    /// The normals for corners' normal indices, be they the file's, fans' or absent.
    pub fn resolve(&self, ids: &[u32], written: &Paged<PackedNormal>) -> Vec<PackedNormal> {
        let normal = |&id: &u32| match id {
            Corner::ABSENT => PackedNormal::NONE,
            MADE.. => PackedNormal::new(Vec3A::from_vec4(self.fans[id - MADE].sum.into())),
            _ => written[id],
        };
        ids.iter().map(normal).collect()
    }
}
