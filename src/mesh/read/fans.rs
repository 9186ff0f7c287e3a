//! Makes normals in one pass, as faces stream by.
//!
//! The faces around a position are sorted into fans, and a fan's normal is the sum of its faces'.
//! A corner knows its fan at once, so vertices are split for good when they are welded, and only
//! the normals' values wait for the end of the file. Faces count by their angle at the corner, after
//! Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", with 1 - cos for the angle.
//!
//! A chunk makes the fans at the positions that it is the first to use. Its corners at the others
//! are **shared**, and join the file's fans in the file's order, so a cut changes no normal.

use std::ops::IndexMut;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Mat4, Vec3A, Vec4};
use serde::{Deserialize, Serialize};

use super::paged::Paged;
use crate::format::column;
use crate::format::obj::{Corner, Run, Shape, Smoothing};
use crate::mesh::PackedNormal;
use crate::mesh::polygon::area_vector;

/// The cosine of 44°. Without `s`, a face that is further than this from a fan starts another, so
/// that a 45° chamfer stays hard.
const CREASE_COSINE: f32 = 0.72;
/// Within a group only a face's own back is kept apart, since the two would cancel.
const GROUP_COSINE: f32 = -0.98;
/// Past this many fans at one position a face starts its own, which keeps the search short.
const MOST_FANS_SEARCHED: usize = 16;
/// Marks a corner's normal index as that of a fan. Below it, a chunk counts from its own first fan,
/// and so counts back to those of earlier chunks.
const MADE: u32 = 1 << 31;
const FAN_BITS: u32 = (1 << 30) - 1;
/// Marks the normal index of a shared corner, until its fan is known.
const PENDING: u32 = MADE | 1 << 30;

/// In place of the newest fan at a position: there is none.
const NO_FAN: u32 = u32::MAX;
/// Or, to a chunk: an earlier one has used the position. To the file: no chunk has.
pub const SHARED: u32 = u32::MAX - 1;
const UNUSED: u32 = SHARED;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Fan {
    /// The weighted sum of its faces' normals, and the sum of the weights.
    sum: [f32; 4],
    group: u32,
    /// The next older fan at the same position.
    older: u32,
}

/// Which fans a face may join.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Rule {
    group: u32,
    least_cosine: f32,
}

/// What a face brings to the fans at one of its corners.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Share {
    /// Its unit normal and 1, or all zero if it has no area: it then fits any fan and adds nothing.
    face: [f32; 4],
    weight: f32,
    rule: Rule,
    position: u32,
}

fn unit_face(area: Vec3A) -> [f32; 4] {
    let length = area.length();
    if length > 1e-18 { (area / length).extend(1.0).into() } else { [0.0; 4] }
}

/// For up to four triangles, one in each lane: their [`Share::face`]s, and at each corner the cosine
/// between the sides that meet there.
#[inline(always)]
fn measure(triangles: &[[Corner; 3]], positions: &[DVec3]) -> ([[f32; 4]; 4], [[f32; 4]; 3]) {
    let sides = |lane: usize| {
        let [a, b, c] = &triangles[lane.min(triangles.len() - 1)];
        let at = |corner: &Corner| positions[corner.position as usize];
        [(at(b) - at(a)).as_vec3().extend(0.0), (at(c) - at(b)).as_vec3().extend(0.0)]
    };
    let (a, b, c, d) = (sides(0), sides(1), sides(2), sides(3));
    let (p, q) = (Lanes::new(a[0], b[0], c[0], d[0]), Lanes::new(a[1], b[1], c[1], d[1]));
    let r = Lanes(-p.0 - q.0, -p.1 - q.1, -p.2 - q.2);
    let (p, q, r) = (p.unit(), q.unit(), r.unit());
    let Lanes(x, y, z) = p.cross(q).unit();
    let has_area =
        Vec4::select((x * x + y * y + z * z).cmpgt(Vec4::splat(0.5)), Vec4::ONE, Vec4::ZERO);
    let faces = Mat4::from_cols(x * has_area, y * has_area, z * has_area, has_area).transpose();
    (faces.to_cols_array_2d(), [r.dot(p).into(), p.dot(q).into(), q.dot(r).into()])
}

/// Four vectors, by axis.
#[derive(Clone, Copy)]
struct Lanes(Vec4, Vec4, Vec4);

impl Lanes {
    #[inline(always)]
    fn new(a: Vec4, b: Vec4, c: Vec4, d: Vec4) -> Self {
        let by_axis = Mat4::from_cols(a, b, c, d).transpose();
        Self(by_axis.x_axis, by_axis.y_axis, by_axis.z_axis)
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Vec4 {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    #[inline(always)]
    fn cross(self, Self(x, y, z): Self) -> Self {
        Self(self.1 * z - self.2 * y, self.2 * x - self.0 * z, self.0 * y - self.1 * x)
    }

    /// One of next to no length stays short.
    #[inline(always)]
    fn unit(self) -> Self {
        let scale = (self.dot(self) + 1e-36).sqrt().recip();
        Self(self.0 * scale, self.1 * scale, self.2 * scale)
    }
}

impl Share {
    /// Joins the first fan that takes it, from `newest` on. Else gives the fan that it starts.
    #[inline(always)]
    fn join(&self, newest: u32, fans: &mut impl IndexMut<usize, Output = Fan>) -> Result<u32, Fan> {
        let (face, Rule { group, least_cosine }) = (Vec4::from(self.face), self.rule);
        let test = face * Vec4::new(1.0, 1.0, 1.0, -least_cosine);
        let (mut index, mut searched) = (newest, 0);
        while index != NO_FAN && searched < MOST_FANS_SEARCHED {
            let fan = &mut fans[index as usize];
            let sum = Vec4::from(fan.sum);
            if fan.group == group && sum.dot(test) >= 0.0 {
                fan.sum = (sum + face * self.weight).into();
                return Ok(index);
            }
            (index, searched) = (fan.older, searched + 1);
        }
        Err(Fan { sum: (face * self.weight).into(), group, older: newest })
    }
}

/// Whether these elements get a normal where they have none. A flat triangle needs none.
pub fn are_needed(run: &Run, smoothing: Smoothing, fills_flat: bool) -> bool {
    run.shape == Shape::Face
        && (fills_flat || !matches!((run.size, smoothing), (3, Smoothing::Off)))
}

/// Whether a corner's normal index names a fan.
pub fn is_made(normal: u32) -> bool {
    (MADE..PENDING).contains(&normal)
}

/// Gives shared corners the fans that they have joined.
pub fn settle_shared(corners: &mut [Corner], joined: &[u32], first_fan: u32) {
    for Corner { normal, .. } in corners {
        if let Some(fan) = joined.get(normal.wrapping_sub(PENDING) as usize) {
            *normal = MADE | fan.wrapping_sub(first_fan) & FAN_BITS;
        }
    }
}

/// Goes from a chunk's numbers for fans to the file's.
pub fn renumber(normals: &mut [u32], first_fan: u32) {
    for normal in normals.iter_mut().filter(|normal| is_made(**normal)) {
        *normal = MADE | (*normal + first_fan) & FAN_BITS;
    }
}

/// What one chunk adds to the fans. Positions go by the chunk's numbers.
#[derive(Serialize, Deserialize)]
pub struct NewFans {
    #[serde(with = "column")]
    position_ids: Vec<u32>,
    /// For each position.
    #[serde(with = "column")]
    newest: Vec<u32>,
    #[serde(with = "column")]
    fans: Vec<Fan>,
    #[serde(with = "column")]
    shared: Vec<Share>,
}

impl NewFans {
    pub fn new(position_ids: Vec<u32>, newest: Vec<u32>) -> Self {
        // A vertex of a closed mesh of triangles has six corners.
        let shared = newest.iter().filter(|&&fan| fan == SHARED).count();
        let (fans, shared) =
            (Vec::with_capacity(newest.len() - shared), Vec::with_capacity(6 * shared));
        Self { position_ids, newest, fans, shared }
    }

    /// Gives a fan to each corner that has no normal, among faces of `size` corners.
    pub fn assign(
        &mut self,
        corners: &mut [Corner],
        size: usize,
        smoothing: Smoothing,
        positions: &[DVec3],
    ) {
        let rule = match smoothing {
            Smoothing::Unstated => Some(Rule { group: 0, least_cosine: CREASE_COSINE }),
            Smoothing::Group(group) => Some(Rule { group, least_cosine: GROUP_COSINE }),
            Smoothing::Off => None,
        };
        if let (3, Some(rule)) = (size, rule) {
            return self.assign_triangles(corners.as_chunks_mut().0, rule, positions);
        }
        for face in corners.chunks_exact_mut(size) {
            if face.iter().any(|corner| corner.normal == Corner::ABSENT) {
                self.assign_polygon(face, rule, positions);
            }
        }
    }

    #[inline(never)]
    fn assign_triangles(&mut self, triangles: &mut [[Corner; 3]], rule: Rule, positions: &[DVec3]) {
        for four in triangles.chunks_mut(4) {
            let (faces, turns) = measure(four, positions);
            for (lane, [a, b, c]) in four.iter_mut().enumerate() {
                self.join(a, faces[lane], rule, turns[0][lane]);
                self.join(b, faces[lane], rule, turns[1][lane]);
                self.join(c, faces[lane], rule, turns[2][lane]);
            }
        }
    }

    #[inline(never)]
    fn assign_polygon(&mut self, corners: &mut [Corner], rule: Option<Rule>, positions: &[DVec3]) {
        let at = |corner: &Corner| positions[corner.position as usize];
        let face = unit_face(area_vector(corners.iter().map(at)).normalize_or_zero().as_vec3a());
        let Some(rule) = rule else {
            let fan = MADE | self.add(Fan { sum: face, group: 0, older: NO_FAN });
            let bare = corners.iter_mut().filter(|corner| corner.normal == Corner::ABSENT);
            return bare.for_each(|corner| corner.normal = fan);
        };
        let side = |from: &Corner, to: &Corner| (at(to) - at(from)).as_vec3a().normalize_or_zero();
        let mut incoming = side(&corners[corners.len() - 1], &corners[0]);
        for index in 0..corners.len() {
            let outgoing = side(&corners[index], corners.get(index + 1).unwrap_or(&corners[0]));
            self.join(&mut corners[index], face, rule, incoming.dot(outgoing));
            incoming = outgoing;
        }
    }

    /// `turn` is the cosine between the sides that meet at the corner.
    #[inline(always)]
    fn join(&mut self, corner: &mut Corner, face: [f32; 4], rule: Rule, turn: f32) {
        if corner.normal != Corner::ABSENT {
            return;
        }
        let share = Share { face, weight: 1.001 + turn, rule, position: corner.position };
        let newest = self.newest[corner.position as usize];
        if newest == SHARED {
            corner.normal = PENDING | self.shared.len() as u32;
            return self.shared.push(share);
        }
        corner.normal = MADE
            | share.join(newest, &mut self.fans).unwrap_or_else(|fan| {
                let index = self.add(fan);
                self.newest[corner.position as usize] = index;
                index
            });
    }

    #[inline(always)]
    fn add(&mut self, fan: Fan) -> u32 {
        self.fans.push(fan);
        self.fans.len() as u32 - 1
    }
}

/// The fans of the whole file.
#[derive(Default)]
pub struct Fans {
    /// For each position.
    newest: Paged<u32>,
    fans: Paged<Fan>,
}

impl Fans {
    /// Tells a chunk which of its positions are its own to make fans at, among `count` in all.
    pub fn claim(&mut self, position_ids: &[u32], count: u32) -> Vec<u32> {
        self.newest.pad(count, UNUSED);
        let claim = |&id: &u32| match &mut self.newest[id as usize] {
            newest @ &mut UNUSED => {
                *newest = NO_FAN;
                NO_FAN
            }
            _ => SHARED,
        };
        position_ids.iter().map(claim).collect()
    }

    /// Gives the number that the chunk's first fan gets, and the fan of each of its shared corners.
    pub fn join(
        &mut self,
        NewFans { position_ids, newest, mut fans, shared }: NewFans,
    ) -> (u32, Vec<u32>) {
        let first = self.fans.len();
        fans.iter_mut().for_each(|fan| fan.older = fan.older.saturating_add(first));
        self.fans.extend(&fans);
        for (&id, &fan) in position_ids.iter().zip(&newest).filter(|(_, fan)| **fan < SHARED) {
            self.newest[id as usize] = first + fan;
        }
        let join = |share: &Share| {
            let newest = &mut self.newest[position_ids[share.position as usize] as usize];
            share.join(*newest, &mut self.fans).unwrap_or_else(|fan| {
                *newest = self.fans.len();
                self.fans.extend(&[fan]);
                *newest
            })
        };
        (first, shared.iter().map(join).collect())
    }

    /// The normals for corners' normal indices, be they the file's, fans' or absent.
    pub fn resolve(&self, ids: &[u32], written: &Paged<PackedNormal>) -> Vec<PackedNormal> {
        let normal = |&id: &u32| match id {
            Corner::ABSENT => PackedNormal::NONE,
            MADE.. => {
                PackedNormal::new(Vec3A::from_vec4(self.fans[(id - MADE) as usize].sum.into()))
            }
            _ => written[id as usize],
        };
        ids.iter().map(normal).collect()
    }
}
