//! The serial part of reading: running counts, the file's lists, and what only its end tells.

use std::mem::take;

use glam::DVec3;

use super::attributes::Attributes;
use super::bulk::bulk;
use super::chunk::ChunkReader;
use super::cloud;
use super::declarations::Declarations;
use super::draft::FULL_VERTICES;
use super::exchange::{Addition, Answer, BarePiece, Context, Gathered, Outcome, Request, Sections};
use super::fans::{Fans, is_made};
use super::mending::Mender;
use super::unfinished::Unfinished;
use crate::format::error::{Code, Result};
use crate::format::limits;
use crate::format::obj::{Counts, Parser, Setting, cut_in};
use crate::format::warning;
use crate::mesh::{Piece, Primitive, Summary, Update};

/// Answers the readers of a file's chunks, and hands out their pieces.
#[derive(Default)]
pub struct Builder {
    /// For its driver to take.
    pub updates: Vec<Update>,
    /// For each stage of [`Request`], the first chunk that has yet to pass it.
    turns: [usize; Request::STAGES],
    lines: u32,
    primitives: u64,
    first_uv_line: Option<u32>,
    has_broken: bool,
    attributes: Attributes,
    declarations: Declarations,
    mender: Mender,
    fans: Fans,
    origin: Option<DVec3>,
    /// How many positions there were at the last sketch.
    sketched: u32,
    unfinished: Vec<Unfinished>,
    summary: Summary,
}

impl Builder {
    /// Announces the libraries in a file's first bytes, so that they need not wait for a whole chunk.
    pub fn glance(&mut self, head: &[u8]) -> Result<()> {
        let mut parser = Parser::default();
        parser.read(&head[..cut_in(head).unwrap_or(0)])?;
        for (setting, line) in parser.finish()?.lists.settings {
            if let Setting::Libraries(names) = setting {
                self.updates.extend(self.declarations.name_libraries(names, line)?);
            }
        }
        Ok(())
    }

    /// Some of the positions so far as points, if more have come and the file may yet be a cloud. One
    /// that names a library is seldom that, and must not be shown without it.
    pub fn sketch(&mut self) -> Option<Piece> {
        let count = self.attributes.positions.len();
        let has_grown = std::mem::replace(&mut self.sketched, count) < count;
        let may_be_cloud = self.primitives == 0 && !self.declarations.names_libraries();
        (has_grown && may_be_cloud).then(|| cloud::sketch(&self.attributes))?
    }

    /// Whether all earlier chunks have got past this kind of request.
    pub fn is_turn_of(&self, chunk: usize, request: &Result<Request>) -> bool {
        // A file's first fault is the one to report. A crash may come when that turn is long past.
        self.turns[request.as_ref().map_or(0, Request::stage)] >= chunk
    }

    /// Answers a request whose turn it is. The last one of a chunk gets no answer.
    pub fn answer(&mut self, request: Request) -> Result<Option<Answer>> {
        let next = self.turns[request.stage()] + 1;
        self.turns[..=request.stage()].iter_mut().for_each(|turn| *turn = next.max(*turn));
        Ok(Some(match request {
            Request::Append(addition) => Answer::Appended(self.append(*addition)?),
            Request::Mend(batch) => Answer::Mended(self.mender.mend(
                batch,
                &self.attributes,
                false,
                &mut self.summary.warnings,
            )),
            Request::Gather { ids, makes_normals } => {
                Answer::Gathered(self.gather(&ids, makes_normals))
            }
            Request::Join(fans) => {
                let (first, shared) = self.fans.join(fans);
                Answer::Joined { first, shared }
            }
            Request::Finish(Outcome { pieces, faces, warnings }) => {
                self.summary.faces += faces;
                self.summary.warnings.merge(warnings, 0);
                pieces.into_iter().for_each(|piece| self.hand_out(piece));
                return Ok(None);
            }
        }))
    }

    fn append(&mut self, addition: Addition) -> Result<Context> {
        let Addition { lists, normals, has_broken, primitives, warnings } = addition;
        let (lines, counts) = (self.lines, self.attributes.counts());
        self.lines = lines.wrapping_add(lists.lines);
        self.has_broken |= has_broken;
        self.first_uv_line =
            self.first_uv_line.or(lists.first_uv_line.map(|line| line.wrapping_add(lines)));
        self.summary.warnings.merge(warnings, lines);

        self.attributes.append(&lists, &normals);
        let Counts { positions, uvs, normals } = self.attributes.counts();
        limits::VERTICES.check(positions.max(uvs).max(normals).into())?;
        self.primitives += primitives;
        limits::ELEMENTS.check(self.primitives)?;

        let mut sections =
            Sections { states: Vec::new(), first_uv_line: self.first_uv_line.unwrap_or(u32::MAX) };
        for (setting, line) in lists.settings {
            let (line, warnings) = (line.wrapping_add(lines), &mut self.summary.warnings);
            sections.states.extend(self.declarations.follow(
                setting,
                line,
                &mut self.updates,
                warnings,
            )?);
        }
        Ok(Context { lines, counts, sections, has_broken: self.has_broken })
    }

    fn gather(&mut self, ids: &[u32], makes_normals: bool) -> Gathered {
        let count = self.attributes.positions.len();
        Gathered {
            origin: self.origin(ids),
            positions: self.attributes.gather_positions(ids),
            fans: if makes_normals { self.fans.claim(ids, count) } else { Vec::new() },
        }
    }

    /// It lies among the first positions that are drawn.
    fn origin(&mut self, ids: &[u32]) -> DVec3 {
        *self.origin.get_or_insert_with(|| self.attributes.typical_position(ids))
    }

    fn hand_out(
        &mut self,
        BarePiece { mut piece, uv_ids, mut normal_ids, longest_side }: BarePiece,
    ) {
        let Self { attributes, summary, .. } = self;
        summary.bounds = summary.bounds.union(piece.bounds);
        for span in &piece.spans {
            let count = (span.indices[1] - span.indices[0]) / piece.primitive as u32;
            let part = &mut self.declarations.names.parts[span.part as usize];
            part.holds_something = true;
            match piece.primitive {
                Primitive::Points => summary.points += count,
                Primitive::Lines => summary.lines += count,
                Primitive::Triangles => {
                    summary.triangles += count;
                    part.triangles += count;
                }
            }
        }
        if piece.spans.iter().any(|span| span.has_uvs != 0) {
            piece.uvs = attributes.gather_uvs(&uv_ids);
        }
        if !normal_ids.iter().any(|&id| is_made(id)) {
            piece.normals = self.fans.resolve(&take(&mut normal_ids), &attributes.normals);
        }
        piece.colours = attributes.colours.pack(&piece.position_ids);
        let awaits_uvs = self.mender.awaits_uvs && !uv_ids.is_empty();
        self.unfinished.push(Unfinished {
            primitive: piece.primitive,
            longest_side,
            position_ids: piece.position_ids.clone(),
            colour_version: attributes.colours.version(),
            normal_ids,
            awaited_uvs: awaits_uvs.then(|| (uv_ids, piece.spans.clone())),
        });
        self.updates.push(Update::Piece(piece.into()));
    }

    /// Settles what only the end of the file tells, once every chunk has finished. `take` gets the
    /// updates that are left, as they are made.
    pub fn finish(
        mut self,
        mut reader: ChunkReader,
        mut take: impl FnMut(Update),
    ) -> Result<Summary> {
        self.updates.drain(..).for_each(&mut take);
        if self.attributes.positions.len() == 0 {
            return Err(self.declarations.explain_no_vertices(&self.summary.warnings));
        } else if self.primitives == 0 {
            self.add_cloud(&mut take)?;
        }
        for batch in std::mem::take(&mut self.mender.waiting) {
            let batch = self.mender.mend(batch, &self.attributes, true, &mut self.summary.warnings);
            let mut answer = Some(Answer::Mended(batch));
            while let Some(last) = answer {
                answer = self.answer(reader.resume(last))?;
            }
            self.updates.drain(..).for_each(&mut take);
        }
        let Self { attributes, declarations, mut summary, .. } = self;
        let warnings = &mut summary.warnings;
        if summary.bounds.is_empty() {
            return Err(Code::Empty.because(if warnings.has(warning::COUNTS_FROM_ZERO) {
                "There is nothing to draw: the file counts its vertices from 0, but OBJ counts from 1. Add 1 to each index."
            } else {
                "There is nothing to draw: every face uses a vertex that is missing or broken. Export the model again."
            }));
        }
        let bulk = bulk(&self.unfinished, &attributes.positions, summary.bounds);
        let mut has_all_uvs = true;
        for (index, piece) in self.unfinished.into_iter().enumerate() {
            has_all_uvs &= piece.finish(index, &attributes, &self.fans, &mut take);
        }
        if let Some((line, count)) = self.mender.unwarned.filter(|_| !has_all_uvs) {
            warnings.add(warning::BAD_ATTRIBUTE, line).count += count - 1;
        }
        warnings.sort();
        if bulk.is_some() {
            warnings.add(warning::FAR_OFF, 0);
        }
        Ok(Summary {
            vertices: attributes.positions.len(),
            bulk: bulk.unwrap_or(summary.bounds),
            parts: declarations.names.parts,
            embedded: declarations.embedded,
            ..summary
        })
    }

    /// Vertices with no elements are points.
    fn add_cloud(&mut self, take: &mut impl FnMut(Update)) -> Result<()> {
        if self.summary.warnings.has(warning::FREE_FORM) {
            return Err(Code::FreeForm.because(
                "The file holds only free-form curves or surfaces. Export it again as a polygon mesh.",
            ));
        }
        let state = self.declarations.state(&mut self.updates)?;
        let mut all = 0..self.attributes.positions.len();
        loop {
            let sound = all.by_ref().filter(|&id| self.attributes.has_position(id));
            let ids: Vec<u32> = sound.take(FULL_VERTICES).collect();
            if ids.is_empty() {
                return Ok(());
            }
            let origin = self.origin(&ids);
            self.hand_out(cloud::piece(ids, &self.attributes, origin, state));
            self.updates.drain(..).for_each(&mut *take);
        }
    }
}
