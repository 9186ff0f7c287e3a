//! What one chunk of a file says. Lines and counts are from the start of the chunk.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::{Corner, Counts, Elements, Run, Shape};
use crate::format::error::Result;
use crate::format::warning::{self, Warnings};
use crate::format::{column, limits};

/// Coordinates past this would overflow single precision on the GPU.
const LARGEST_VALUE: f64 = 1e30;
pub const NO_COLOUR: [f32; 3] = [f32::NAN; 3];

/// How faces without normals are shaded.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum Smoothing {
    /// No `s` has been met.
    #[default]
    Unstated,
    /// `s off`
    Off,
    /// Faces with the same number are smoothed together.
    Group(u32),
}

/// A statement whose meaning reaches beyond its chunk.
#[derive(Serialize, Deserialize)]
pub enum Setting {
    /// `o`
    Object(Vec<u8>),
    /// `g`
    Group(Vec<u8>),
    /// `usemtl`
    Material(Vec<u8>),
    /// `s`
    Smoothing(Smoothing),
    /// `mtllib`, with all the names on its line.
    Libraries(Vec<u8>),
    /// It is no OBJ statement, but may belong to a material.
    Other { keyword: Vec<u8>, rest: Vec<u8> },
    /// Here start elements that have no setting between them.
    Section,
}

/// A colour on a line of its own, from `vc` or ZBrush's `#MRGB`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ListedColour {
    pub colour: [f32; 3],
    /// How many positions came before it.
    pub positions: u32,
    /// How many came before the last element, or [`Corner::ABSENT`] if that is in an earlier chunk.
    pub positions_at_element: u32,
}

/// What a chunk adds to the file's lists. A value that could not be read is NaN.
#[derive(Default, Serialize, Deserialize)]
pub struct Lists {
    pub lines: u32,
    #[serde(with = "column")]
    pub positions: Vec<DVec3>,
    /// For each position up to the last that has one, in the file's own range.
    #[serde(with = "column")]
    pub colours: Vec<[f32; 3]>,
    #[serde(with = "column")]
    pub listed_colours: Vec<ListedColour>,
    #[serde(with = "column")]
    pub uvs: Vec<[f32; 2]>,
    /// Each with its line.
    pub settings: Vec<(Setting, u32)>,
    /// How many positions came before the last element.
    pub positions_at_element: Option<u32>,
    /// That of the first face that names a UV.
    pub first_uv_line: Option<u32>,
}

#[derive(Default)]
pub struct Statements {
    pub lists: Lists,
    /// Exporters give a face of no area a broken normal, so one matters only where it is used.
    pub normals: Vec<Vec3A>,
    pub elements: Elements,
    pub warnings: Warnings,
    pub(super) sections: u32,
}

impl Statements {
    /// The first `N` values, of which `needed` must be written. If any is bad, all are NaN.
    #[inline(always)]
    fn values<const N: usize>(&mut self, written: &[f64], needed: usize, line: u32) -> [f64; N] {
        let (mut values, mut are_good) = ([0.0; N], written.len() >= needed);
        for (value, &written) in values.iter_mut().zip(written) {
            (*value, are_good) = (written, are_good & (written.abs() < LARGEST_VALUE));
        }
        if are_good {
            return values;
        }
        self.warnings.add(warning::BAD_NUMBER, line);
        [f64::NAN; N]
    }

    /// One more number after a position is a weight. Three or more start with a colour.
    #[inline(always)]
    pub(super) fn position(&mut self, written: &[f64], line: u32) {
        if let [_, _, _, colour @ ..] = written
            && colour.len() >= 3
            && let colour = self.values(colour, 3, line).map(|value| value as f32)
            && !colour[0].is_nan()
        {
            self.lists.colours.resize(self.lists.positions.len(), NO_COLOUR);
            self.lists.colours.push(colour);
        }
        let position = self.values(written, 2, line);
        self.lists.positions.push(position.into());
    }

    pub(super) fn colour(&mut self, written: &[f64], line: u32) {
        let colour = self.values(written, 3, line).map(|value| value as f32);
        self.lists.listed_colours.push(ListedColour {
            colour,
            positions: self.lists.positions.len() as u32,
            positions_at_element: self.lists.positions_at_element.unwrap_or(Corner::ABSENT),
        });
    }

    #[inline(always)]
    pub(super) fn uv(&mut self, written: &[f64], line: u32) {
        let uv = self.values(written, 1, line).map(|value| value as f32);
        self.lists.uvs.push(uv);
    }

    #[inline(always)]
    pub(super) fn normal(&mut self, written: &[f64]) {
        self.normals
            .push(written.first_chunk().map_or(Vec3A::NAN, |&xyz| DVec3::from(xyz).as_vec3a()));
    }

    pub(super) fn set(&mut self, setting: Setting, line: u32) {
        self.lists.settings.push((setting, line));
    }

    /// Makes an element of the corners from `first` on.
    #[inline(always)]
    pub(super) fn end_element(&mut self, shape: Shape, first: usize, line: u32) -> Result<()> {
        let corners = &self.elements.corners[first..];
        if corners.first().is_some_and(|corner| corner.uv != Corner::ABSENT) {
            self.lists.first_uv_line.get_or_insert(line);
        }
        let size = corners.len() as u32;
        if self.elements.extend_run(shape, size, line) {
            return Ok(());
        }
        self.start_run(shape, size, line)
    }

    #[inline(never)]
    fn start_run(&mut self, shape: Shape, size: u32, line: u32) -> Result<()> {
        let Self { lists, normals, elements, .. } = self;
        if size < shape as u32 {
            elements.corners.truncate(elements.corners.len() - size as usize);
            self.warnings.add(warning::BAD_ELEMENT, line);
            return Ok(());
        }
        if shape == Shape::Face {
            limits::FACE_CORNERS.check(size.into())?;
        }
        if !matches!(lists.settings.last(), Some((Setting::Section, _))) {
            lists.settings.push((Setting::Section, line));
            self.sections += 1;
        }
        let [positions, uvs, normals] =
            [lists.positions.len(), lists.uvs.len(), normals.len()].map(|count| count as u32);
        let before = Counts { positions, uvs, normals };
        elements.runs.push(Run { shape, size, count: 1, line, section: self.sections - 1, before });
        lists.positions_at_element = Some(positions);
        Ok(())
    }
}
