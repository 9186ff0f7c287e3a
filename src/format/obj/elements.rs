//! Faces, lines and points, as lists of indices.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::format::column;

/// One corner of an element, as indices from 0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
}

impl Corner {
    /// No index was written, or 0.
    pub const ABSENT: u32 = u32::MAX;
    /// The index counted back past the start of the file.
    pub const DANGLING: u32 = u32::MAX - 1;

    /// From indices as they are written. A negative one then awaits [`Elements::place`].
    #[inline(always)]
    pub(super) fn new([position, uv, normal]: [i32; 3]) -> Self {
        Self { position: (position - 1) as u32, uv: (uv - 1) as u32, normal: (normal - 1) as u32 }
    }
}

/// How many `v`, `vt` and `vn` statements there are.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub positions: u32,
    pub uvs: u32,
    pub normals: u32,
}

impl Counts {
    /// Whether every index names one of these.
    pub fn hold(self, corners: &[Corner]) -> bool {
        // An absent index wraps round to 0, which passes.
        corners.iter().all(|corner| {
            (corner.position < self.positions)
                & (corner.uv.wrapping_add(1) <= self.uvs)
                & (corner.normal.wrapping_add(1) <= self.normals)
        })
    }

    fn resolve(self, Corner { position, uv, normal }: &mut Corner) {
        for (index, count) in [(position, self.positions), (uv, self.uvs), (normal, self.normals)] {
            if let back @ ..0 = index.wrapping_add(1) as i32 {
                *index = count.checked_add_signed(back).unwrap_or(Corner::DANGLING);
            }
        }
    }
}

/// What an element's corners make. The value is the fewest that it needs.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// `p`
    Points = 1,
    /// `l`
    Line = 2,
    /// `f`
    Face = 3,
}

/// Elements of one shape and size, on lines that follow each other.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Run {
    pub shape: Shape,
    /// The corners in each element.
    pub size: u32,
    pub count: u32,
    /// That of the first element.
    pub line: u32,
    /// Which of the chunk's [`Setting::Section`](super::Setting::Section)s it is in.
    pub section: u32,
    /// What came before its lines.
    pub before: Counts,
}

/// A chunk's elements in order.
#[derive(Default, Serialize, Deserialize)]
pub struct Elements {
    pub runs: Vec<Run>,
    #[serde(with = "column")]
    pub corners: Vec<Corner>,
}

impl Elements {
    /// Each run with its corners.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&mut Run, &mut [Corner])> {
        let mut rest = &mut self.corners[..];
        self.runs.iter_mut().map_while(move |run| {
            let corners = rest.split_off_mut(..(run.size * run.count) as usize)?;
            Some((run, corners))
        })
    }

    /// Counts one more element in the last run, if it fits there.
    #[inline(always)]
    pub(super) fn extend_run(&mut self, shape: Shape, size: u32, line: u32) -> bool {
        let fits = |run: &&mut Run| {
            (run.shape, run.size, run.line.wrapping_add(run.count)) == (shape, size, line)
        };
        self.runs.last_mut().filter(fits).map(|run| run.count += 1).is_some()
    }

    /// Adds the element at `line` of another list's run.
    pub fn push(&mut self, run: &Run, line: u32, corners: &[Corner]) {
        if !self.extend_run(run.shape, run.size, line) {
            self.runs.push(Run { line, count: 1, ..*run });
        }
        self.corners.extend_from_slice(corners);
    }

    /// How many points, segments and triangles they make.
    pub fn primitives(&self) -> u64 {
        let in_run = |run: &Run| u64::from(run.count * (run.size + 1 - run.shape as u32));
        self.runs.iter().map(in_run).sum()
    }

    /// Goes from counting within the chunk to counting within the file, given what came before it.
    /// Tells whether every index then names something that came before its line.
    pub fn place(&mut self, lines: u32, counts: Counts) -> bool {
        let mut are_sound = true;
        for (Run { line, before, .. }, corners) in self.iter_mut() {
            *line = line.wrapping_add(lines);
            before.positions += counts.positions;
            before.uvs += counts.uvs;
            before.normals += counts.normals;
            if !before.hold(corners) {
                corners.iter_mut().for_each(|corner| before.resolve(corner));
                are_sound &= before.hold(corners);
            }
        }
        are_sound
    }
}
