//! Turns a chunk's elements into pieces: it cuts faces into triangles, and welds their corners.

use glam::DVec3;

use super::draft::{Draft, Style, Uvs};
use super::exchange::{Batch, Gathered, Outcome, State};
use crate::format::obj::{Corner, Run, Shape};
use crate::format::warning;
use crate::mesh::polygon::{Triangulator, splits_at_first};
use crate::mesh::{Piece, Primitive};

/// Keeps its buffers from chunk to chunk.
pub struct Shaper {
    /// For faces, lines and points.
    drafts: [Draft; 3],
    faces: Faces,
}

impl Default for Shaper {
    fn default() -> Self {
        let drafts = [Primitive::Triangles, Primitive::Lines, Primitive::Points].map(Draft::new);
        Self { drafts, faces: Faces::default() }
    }
}

impl Shaper {
    /// The corners' positions count among those that are gathered, and `position_ids` has the file's.
    pub fn shape(
        &mut self,
        batch: &mut Batch,
        position_ids: &[u32],
        gathered: &Gathered,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        self.faces.newest.clear();
        self.faces.newest.resize(position_ids.len(), 0);
        self.drafts.iter_mut().for_each(Draft::restart);
        for (&mut Run { shape, size, count, line, section, before }, corners) in
            batch.elements.iter_mut()
        {
            let State { part, material, .. } = batch.sections.states[section as usize];
            let draft = &mut self.drafts[Shape::Face as usize - shape as usize];
            let elements = corners.chunks_exact(size as usize);
            let mut close_if_full = |draft: &mut Draft| {
                if draft.is_full() {
                    outcome.pieces.push(draft.take(position_ids, gathered));
                }
            };
            if shape != Shape::Face {
                for primitive in elements.flat_map(|corners| corners.windows(shape as usize)) {
                    draft.select(Style { part, material, uvs: Uvs::Absent });
                    primitive.iter().for_each(|&corner| draft.push(corner));
                    close_if_full(draft);
                }
                continue;
            }
            outcome.faces += count;
            for (number, face) in (0..).zip(elements) {
                let uvs = match face[0].uv {
                    Corner::ABSENT => Uvs::Absent,
                    uv if uv < before.uvs => Uvs::Read,
                    _ => Uvs::Awaited,
                };
                draft.select(Style { part, material, uvs });
                if !self.faces.add(face, &gathered.positions, draft) {
                    outcome.warnings.add(warning::TANGLED_FACE, line.wrapping_add(number));
                }
                close_if_full(draft);
            }
        }
        let unclosed = self.drafts.iter_mut().filter(|draft| !draft.is_empty());
        outcome.pieces.extend(unclosed.map(|draft| draft.take(position_ids, gathered)));
        outcome
    }
}

#[derive(Default)]
struct Faces {
    /// For [`Draft::weld`].
    newest: Vec<u32>,
    triangulator: Triangulator,
    welded: Vec<u32>,
}

impl Faces {
    /// Tells whether the triangles cover just the face.
    #[inline(always)]
    fn add(&mut self, face: &[Corner], positions: &[DVec3], draft: &mut Draft) -> bool {
        let newest = &mut self.newest[..];
        match *face {
            [p, q, r] => {
                let triangle =
                    [draft.weld(p, newest), draft.weld(q, newest), draft.weld(r, newest)];
                draft.add_triangle(triangle, 0b111 | Piece::ENDS_FACE);
            }
            [p, q, r, s] => {
                let (a, b) = (draft.weld(p, newest), draft.weld(q, newest));
                let (c, d) = (draft.weld(r, newest), draft.weld(s, newest));
                let at = |corner: Corner| positions[corner.position as usize];
                let is_split_at_a = splits_at_first([at(p), at(q), at(r), at(s)]);
                let [a, b, c, d] = if is_split_at_a { [a, b, c, d] } else { [b, c, d, a] };
                draft.add_triangle([a, b, c], 0b011);
                draft.add_triangle([c, d, a], 0b011 | Piece::ENDS_FACE);
            }
            _ => return self.add_polygon(face, positions, draft),
        }
        true
    }

    #[inline(never)]
    fn add_polygon(&mut self, face: &[Corner], positions: &[DVec3], draft: &mut Draft) -> bool {
        self.welded.clear();
        self.welded.extend(face.iter().map(|&corner| draft.weld(corner, &mut self.newest)));
        let is_covered =
            self.triangulator.cut(face.iter().map(|corner| positions[corner.position as usize]));
        let is_edge = |from: u32, to: u32| {
            u8::from(from.abs_diff(to) == 1 || from.abs_diff(to) as usize == face.len() - 1)
        };
        let welded = |corner: u32| self.welded[corner as usize];
        for (number, &[a, b, c]) in (3..).zip(&self.triangulator.triangles) {
            let end = if number == face.len() { Piece::ENDS_FACE } else { 0 };
            let edges = is_edge(a, b) | is_edge(b, c) << 1 | is_edge(c, a) << 2;
            draft.add_triangle([a, b, c].map(welded), edges | end);
        }
        is_covered
    }
}
