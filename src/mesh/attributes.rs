//! The file's `v`, `vt` and `vn` lists.

use glam::DVec3;

use super::PackedNormal;
use super::colours::Colours;
use super::paged::Paged;
use crate::format::obj::Corner;

/// A position, with the heads of its two chains beside it so that one cache line serves a corner.
#[derive(Clone, Copy)]
pub struct Point {
    pub at: DVec3,
    /// The serial number of its newest vertex, or 0.
    pub vertex: u32,
    /// Its newest fan of faces, or 0.
    pub fan: u32,
}

#[derive(Default)]
pub struct Attributes {
    pub points: Paged<Point>,
    pub uvs: Paged<[f32; 2]>,
    pub normals: Paged<PackedNormal>,
    pub colours: Colours,
    /// Whether any entry only keeps a slot. Most files have none, and their corners need no look.
    pub has_broken: bool,
}

/// What mending an element's corners took.
#[derive(PartialEq, Eq)]
pub enum Mended {
    Nothing,
    DroppedAttribute,
    /// A position is missing or broken.
    Hopeless,
}

impl Attributes {
    /// Whether every index names something that has been read.
    pub fn hold(&self, corners: &[Corner]) -> bool {
        // An absent index wraps round to 0, which passes.
        corners.iter().all(|corner| {
            (corner.position < self.points.len())
                & (corner.uv.wrapping_add(1) <= self.uvs.len())
                & (corner.normal.wrapping_add(1) <= self.normals.len())
        })
    }

    /// Takes out the UVs and normals that are missing or broken.
    pub fn mend(&self, corners: &mut [Corner]) -> Mended {
        let mut mended = Mended::Nothing;
        for Corner { position, uv, normal } in corners {
            if *position >= self.points.len() || self.points[*position].at.x.is_nan() {
                return Mended::Hopeless;
            }
            let uv_is_good = *uv < self.uvs.len() && !self.uvs[*uv][0].is_nan();
            let normal_is_good =
                *normal < self.normals.len() && self.normals[*normal] != PackedNormal::NONE;
            for (index, is_good) in [(uv, uv_is_good), (normal, normal_is_good)] {
                if !is_good && *index != Corner::ABSENT {
                    (*index, mended) = (Corner::ABSENT, Mended::DroppedAttribute);
                }
            }
        }
        mended
    }
}
