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

    pub fn has_uv(&self, index: u32) -> bool {
        self.uvs.get(index).is_some_and(|uv| !uv[0].is_nan())
    }

    /// The UVs at these indices, with zero for any that is missing.
    pub fn gather_uvs(&self, indices: impl Iterator<Item = u32>) -> Vec<[f32; 2]> {
        indices
            .map(|index| self.uvs.get(index).filter(|uv| !uv[0].is_nan()).unwrap_or_default())
            .collect()
    }

    /// Takes out the UVs and normals that are missing or broken. UVs from `awaited_uvs` on stay.
    pub fn mend(&self, corners: &mut [Corner], awaited_uvs: u32) -> Mended {
        let mut mended = Mended::Nothing;
        for Corner { position, uv, normal } in corners {
            if self.points.get(*position).is_none_or(|point| point.at.x.is_nan()) {
                return Mended::Hopeless;
            }
            let uv_is_good = self.has_uv(*uv) || (awaited_uvs..Corner::ZERO).contains(uv);
            let normal_is_good =
                self.normals.get(*normal).is_some_and(|normal| normal != PackedNormal::NONE);
            for (index, is_good) in [(uv, uv_is_good), (normal, normal_is_good)] {
                if !is_good && *index != Corner::ABSENT {
                    (*index, mended) = (Corner::ABSENT, Mended::DroppedAttribute);
                }
            }
        }
        mended
    }
}
