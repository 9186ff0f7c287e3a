//! The work on one chunk, which any thread can do.

use std::mem::take;

use glam::DVec3;

use super::exchange::{Addition, Answer, Batch, Context, Gathered, Outcome, Request};
use super::fans::{self, NewFans};
use super::renumber::Renumbering;
use super::shaper::Shaper;
use crate::format::error::Result;
use crate::format::obj::{Corner, Parser, Shape, Statements};
use crate::mesh::PackedNormal;

/// Reads one chunk after another, and keeps its memory between them.
#[derive(Default)]
pub struct ChunkReader {
    /// Whether flat triangles get normals too, which the viewer's shader does without.
    fills_flat: bool,
    batch: Batch,
    renumbering: Renumbering,
    position_ids: Vec<u32>,
    gathered: Gathered,
    shaper: Shaper,
}

impl ChunkReader {
    pub fn new(fills_flat: bool) -> Self {
        Self { fills_flat, ..Self::default() }
    }

    /// For the next chunk's text.
    pub fn parser(&mut self) -> Parser {
        Parser::reusing(take(&mut self.batch.elements))
    }

    /// The first request of the chunk that `parser` has been fed.
    pub fn start(&mut self, parser: Parser) -> Result<Request> {
        let Statements { lists, normals, elements, warnings, .. } = parser.finish()?;
        let normals: Vec<_> = normals.iter().map(|&normal| PackedNormal::new(normal)).collect();
        let has_broken = lists.positions.iter().any(|position| position.x.is_nan())
            || lists.uvs.iter().any(|uv| uv[0].is_nan())
            || normals.contains(&PackedNormal::NONE);
        let primitives = elements.primitives();
        self.batch.elements = elements;
        Ok(Request::Append(Addition { lists, normals, has_broken, primitives, warnings }.into()))
    }

    /// The next request, given the answer to the last.
    pub fn resume(&mut self, answer: Answer) -> Request {
        match answer {
            Answer::Appended(Context { lines, counts, sections, has_broken }) => {
                self.batch.sections = sections;
                let are_sound = self.batch.elements.place(lines, counts) && !has_broken;
                if are_sound || self.batch.elements.runs.is_empty() {
                    self.ask_for_positions()
                } else {
                    Request::Mend(take(&mut self.batch))
                }
            }
            Answer::Mended(batch) => {
                self.batch = batch;
                self.ask_for_positions()
            }
            Answer::Gathered(gathered) => {
                self.gathered = gathered;
                if self.gathered.fans.is_empty() { self.finish(0) } else { self.make_fans() }
            }
            Answer::Joined { first, shared } => {
                fans::settle_shared(&mut self.batch.elements.corners, &shared, first);
                self.finish(first)
            }
        }
    }

    fn ask_for_positions(&mut self) -> Request {
        if self.batch.elements.runs.is_empty() {
            return Request::Finish(Outcome::default());
        }
        self.imply_uvs();
        let Batch { elements, sections } = &mut self.batch;
        let makes_normals = elements.iter_mut().any(|(run, corners)| {
            fans::are_needed(run, sections.states[run.section as usize].smoothing, self.fills_flat)
                && corners.iter().any(|corner| corner.normal == Corner::ABSENT)
        });
        self.position_ids = self.renumbering.renumber(&mut elements.corners);
        Request::Gather { ids: self.position_ids.clone(), makes_normals }
    }

    /// Where there is a UV for each position and no face has named one, they go with the positions.
    fn imply_uvs(&mut self) {
        let Batch { elements, sections } = &mut self.batch;
        for (run, corners) in elements.iter_mut() {
            if run.shape != Shape::Face || run.before.uvs != run.before.positions {
                continue;
            }
            let faces = corners.chunks_exact_mut(run.size as usize);
            for face in faces.take(sections.first_uv_line.saturating_sub(run.line) as usize) {
                if face.iter().all(|corner| corner.uv & corner.normal == Corner::ABSENT) {
                    face.iter_mut().for_each(|corner| corner.uv = corner.position);
                }
            }
        }
    }

    fn make_fans(&mut self) -> Request {
        let Batch { elements, sections } = &mut self.batch;
        let positions: &[DVec3] = &self.gathered.positions;
        let mut fans = NewFans::new(self.position_ids.clone(), take(&mut self.gathered.fans));
        for (run, corners) in elements.iter_mut() {
            let smoothing = sections.states[run.section as usize].smoothing;
            if fans::are_needed(run, smoothing, self.fills_flat) {
                fans.assign(corners, run.size as usize, smoothing, positions);
            }
        }
        Request::Join(fans)
    }

    fn finish(&mut self, first_fan: u32) -> Request {
        let mut outcome =
            self.shaper.shape(&mut self.batch, &self.position_ids, &take(&mut self.gathered));
        for piece in &mut outcome.pieces {
            fans::renumber(&mut piece.normal_ids, first_fan);
        }
        Request::Finish(outcome)
    }
}
