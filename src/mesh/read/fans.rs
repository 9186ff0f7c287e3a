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
use glam::{DVec3, Vec3A, Vec3Swizzles, Vec4};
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
    run.shape == Shape::Face && (fills_flat || !matches!((run.size, smoothing), (3, Smoothing::Off)))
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
        Self { fans: Vec::with_capacity(newest.len()), position_ids, newest, shared: Vec::new() }
    }

    /// Gives a fan to each corner that has no normal, among faces of `size` corners.
    pub fn assign(&mut self, corners: &mut [Corner], size: usize, smoothing: Smoothing, positions: &[DVec3]) {
        let rule = match smoothing {
            Smoothing::Unstated => Some(Rule { group: 0, least_cosine: CREASE_COSINE }),
            Smoothing::Group(group) => Some(Rule { group, least_cosine: GROUP_COSINE }),
            Smoothing::Off => None,
        };
        if let (3, Some(rule)) = (size, rule) {
            let triangles = corners.as_chunks_mut().0;
            return triangles.iter_mut().for_each(|triangle| self.assign_triangle(triangle, rule, positions));
        }
        for face in corners.chunks_exact_mut(size) {
            if face.iter().any(|corner| corner.normal == Corner::ABSENT) {
                self.assign_polygon(face, rule, positions);
            }
        }
    }

    /// The three sides go through the sums together, one in each lane.
    #[inline(always)]
    fn assign_triangle(&mut self, [a, b, c]: &mut [Corner; 3], rule: Rule, positions: &[DVec3]) {
        let at = |corner: &Corner| positions[corner.position as usize];
        let (p, q, r) = (at(a), at(b), at(c));
        let lanes =
            |p: f64, q: f64, r: f64| Vec3A::new((q - p) as f32, (r - q) as f32, (p - r) as f32);
        let (x, y, z) = (lanes(p.x, q.x, r.x), lanes(p.y, q.y, r.y), lanes(p.z, q.z, r.z));
        let scale = (x * x + y * y + z * z + 1e-36).sqrt().recip();
        let (x, y, z) = (x * scale, y * scale, z * scale);
        let turns = x * x.zxy() + y * y.zxy() + z * z.zxy();
        let face = unit_face(Vec3A::new(x.x, y.x, z.x).cross(Vec3A::new(x.y, y.y, z.y)));
        self.join(a, face, rule, turns.x);
        self.join(b, face, rule, turns.y);
        self.join(c, face, rule, turns.z);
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
    pub fn join(&mut self, NewFans { position_ids, newest, mut fans, shared }: NewFans) -> (u32, Vec<u32>) {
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
            MADE.. => PackedNormal::new(Vec3A::from_vec4(self.fans[(id - MADE) as usize].sum.into())),
            _ => written[id as usize],
        };
        ids.iter().map(normal).collect()
    }
}
