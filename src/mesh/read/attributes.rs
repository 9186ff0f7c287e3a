//! The file's `v`, `vt` and `vn` lists.

use glam::DVec3;

use super::colours::Colours;
use super::paged::Paged;
use crate::format::obj::{Counts, Lists};
use crate::mesh::PackedNormal;

#[derive(Default)]
pub struct Attributes {
    pub positions: Paged<DVec3>,
    pub uvs: Paged<[f32; 2]>,
    pub normals: Paged<PackedNormal>,
    pub colours: Colours,
}

impl Attributes {
    pub fn counts(&self) -> Counts {
        Counts { positions: self.positions.len(), uvs: self.uvs.len(), normals: self.normals.len() }
    }

    pub fn append(&mut self, lists: &Lists, normals: &[PackedNormal]) {
        self.colours.append(lists, self.positions.len());
        self.positions.extend(&lists.positions);
        self.uvs.extend(&lists.uvs);
        self.normals.extend(normals);
    }

    pub fn has_position(&self, index: u32) -> bool {
        self.positions.get(index).is_some_and(|position| !position.x.is_nan())
    }

    pub fn has_uv(&self, index: u32) -> bool {
        self.uvs.get(index).is_some_and(|uv| !uv[0].is_nan())
    }

    pub fn has_normal(&self, index: u32) -> bool {
        self.normals.get(index).is_some_and(|normal| normal != PackedNormal::NONE)
    }

    /// The median of three of these positions, which one stray cannot draw away.
    pub fn typical_position(&self, ids: &[u32]) -> DVec3 {
        let at = |halves: usize| self.positions[ids[(ids.len() - 1) * halves / 2] as usize];
        let [a, b, c] = [0, 1, 2].map(at);
        c.clamp(a.min(b), a.max(b))
    }

    pub fn gather_positions(&self, ids: &[u32]) -> Vec<DVec3> {
        ids.iter().map(|&id| self.positions[id as usize]).collect()
    }

    /// The UVs at these indices, with zero for any that is missing.
    pub fn gather_uvs(&self, ids: &[u32]) -> Vec<[f32; 2]> {
        let uv = |&id: &u32| self.uvs.get(id).filter(|uv| !uv[0].is_nan()).unwrap_or_default();
        ids.iter().map(uv).collect()
    }
}
