//! Takes a file's statements as they stream by, and hands out pieces as they fill.

use glam::{DVec3, Vec3A};

use super::attributes::{Attributes, Mended, Point};
use super::bulk::bulk;
use super::draft::{Draft, Style, Uvs};
use super::names::{MaterialUse, Names, Numbering};
use super::normals::{Fans, is_made};
use super::polygon::{Triangulator, has_area, splits_at_first};
use super::unfinished::Unfinished;
use super::{PackedNormal, Piece, Primitive, Summary, Update};
use crate::format::error::{Code, Result};
use crate::format::limits;
use crate::format::mtl::Embedded;
use crate::format::obj::{Corner, Setting, Shape, Sink, Smoothing};
use crate::format::warning::{self, Warnings};

/// Past this many elements that wait, a face is drawn at once if its positions have come. Files that
/// name UVs or normals which they never give are common, and would wait whole.
const MOST_WAITING: usize = 20_000;

/// An element with the state in force at its line.
#[derive(Clone, Copy)]
struct Element {
    shape: Shape,
    part: u32,
    material: u32,
    smoothing: Smoothing,
    line: u32,
}

/// A [`Sink`] that builds pieces.
pub struct Builder<'a> {
    hand_out: Box<dyn FnMut(Update) + 'a>,
    attributes: Attributes,
    names: Names,
    libraries: Numbering,
    smoothing: Smoothing,
    /// How many positions there were at the last element.
    block_start: u32,
    fans: Fans,
    triangulator: Triangulator,
    /// Points, lines and triangles.
    drafts: [Draft; 3],
    origin: Option<DVec3>,
    unfinished: Vec<Unfinished>,
    /// Elements that name something not yet read, each with its number of corners.
    waiting: Vec<(Element, usize)>,
    waiting_corners: Vec<Corner>,
    /// The first line and the count of the faces that were drawn ahead of their UVs, with no warning.
    awaiting_uvs: Option<(u32, u32)>,
    /// Whether any face has named a UV.
    names_uvs: bool,
    welded: Vec<u32>,
    summary: Summary,
}

const POINTS: usize = 0;
const LINES: usize = 1;
const TRIANGLES: usize = 2;

impl Sink for Builder<'_> {
    fn position(&mut self, position: [f64; 3], colour: Option<[f32; 3]>) {
        self.attributes.has_broken |= position[0].is_nan();
        let index = self.attributes.points.push(Point { at: position.into(), vertex: 0, fan: 0 });
        if let Some(colour) = colour {
            self.attributes.colours.set(index, colour);
        }
    }

    fn colour(&mut self, colour: [f32; 3]) {
        // With no vertices since the last element, the colours are for all that came before.
        let has_new = self.attributes.points.len() > self.block_start;
        self.attributes.colours.append(colour, if has_new { self.block_start } else { 0 });
    }

    fn uv(&mut self, uv: [f32; 2]) {
        self.attributes.has_broken |= uv[0].is_nan();
        self.attributes.uvs.push(uv);
    }

    fn normal(&mut self, normal: [f32; 3]) {
        let normal = PackedNormal::new(Vec3A::from(normal));
        self.attributes.has_broken |= normal == PackedNormal::NONE;
        self.attributes.normals.push(normal);
    }

    fn element(
        &mut self,
        shape: Shape,
        corners: &mut [Corner],
        line: u32,
        warnings: &mut Warnings,
    ) {
        let element = self.current(shape, line);
        self.block_start = self.attributes.points.len();
        if shape != Shape::Face {
            // Lines and points draw neither, so it does not matter if they dangle.
            corners
                .iter_mut()
                .for_each(|corner| (corner.uv, corner.normal) = (Corner::ABSENT, Corner::ABSENT));
        }
        if !self.attributes.hold(corners) {
            self.put_off(element, corners, warnings);
        } else if !self.attributes.has_broken
            || self.mend(corners, u32::MAX, line, warnings) != Mended::Hopeless
        {
            self.add(element, corners, warnings);
        }
    }

    fn set(&mut self, setting: Setting, line: u32) -> Result<()> {
        match setting {
            Setting::Object(name) => self.names.set_object(name),
            Setting::Group(name) => self.names.set_group(name),
            Setting::Material(name) => self.names.set_material(MaterialUse { name, line }),
            Setting::Smoothing(smoothing) => self.smoothing = smoothing,
            Setting::Libraries(names) => {
                if self.libraries.number(&names).1 {
                    limits::LIBRARIES.check(self.libraries.count())?;
                    (self.hand_out)(Update::Libraries(names, line));
                }
            }
            Setting::Definition(statement) => {
                let Embedded { text, lines } = &mut self.summary.embedded;
                text.extend(statement.into_iter().chain([b'\n']));
                lines.push(line);
                limits::LIBRARY_BYTES.check(text.len() as u64)?;
            }
        }
        self.check_limits()
    }
}

impl<'a> Builder<'a> {
    /// A builder that gives each update to `hand_out`.
    pub fn new(hand_out: impl FnMut(Update) + 'a) -> Self {
        Self {
            hand_out: Box::new(hand_out),
            attributes: Attributes::default(),
            names: Names::default(),
            libraries: Numbering::default(),
            smoothing: Smoothing::default(),
            block_start: 0,
            fans: Fans::default(),
            triangulator: Triangulator::default(),
            drafts: [Primitive::Points, Primitive::Lines, Primitive::Triangles].map(Draft::new),
            origin: None,
            unfinished: Vec::new(),
            waiting: Vec::new(),
            waiting_corners: Vec::new(),
            awaiting_uvs: None,
            names_uvs: false,
            welded: Vec::new(),
            summary: Summary::default(),
        }
    }

    /// Gives flat triangles normals too, which the viewer's shader does without.
    pub fn with_every_normal(mut self) -> Self {
        self.fans.fills_flat = true;
        self
    }

    /// Settles what only the end of the file tells. `warnings` are the parser's.
    pub fn finish(mut self, mut warnings: Warnings) -> Result<Summary> {
        if self.names.parts.is_empty() {
            self.add_cloud();
        }
        let mut corners = &mut std::mem::take(&mut self.waiting_corners)[..];
        for (element, count) in std::mem::take(&mut self.waiting) {
            let own;
            (own, corners) = corners.split_at_mut(count);
            if self.mend(own, u32::MAX, element.line, &mut warnings) != Mended::Hopeless {
                self.add(element, own, &mut warnings);
            }
        }
        for draft in [TRIANGLES, LINES, POINTS] {
            self.close(draft);
        }
        self.check_limits()?;
        if self.summary.bounds.is_empty() {
            let is_from_zero = warnings.iter().any(|met| met.problem == warning::COUNTS_FROM_ZERO);
            return Err(Code::Empty.because(if is_from_zero {
                "There is nothing to draw: the file counts its vertices from 0, but OBJ counts from 1. Add 1 to each index."
            } else {
                "There is nothing to draw: every face uses a vertex that is missing or broken. Export the model again."
            }));
        }
        let bulk = bulk(&self.unfinished, &self.attributes.points, self.summary.bounds);
        if bulk.is_some() {
            warnings.add(warning::FAR_OFF, 0);
        }
        let mut has_all_uvs = true;
        for (index, piece) in self.unfinished.into_iter().enumerate() {
            has_all_uvs &= piece.finish(index, &self.attributes, &self.fans, &mut self.hand_out);
        }
        if let Some((line, count)) = self.awaiting_uvs.filter(|_| !has_all_uvs) {
            warnings.add(warning::BAD_ATTRIBUTE, line).count += count - 1;
        }
        Ok(Summary {
            vertices: self.attributes.points.len(),
            bulk: bulk.unwrap_or(self.summary.bounds),
            parts: self.names.parts,
            warnings,
            ..self.summary
        })
    }

    fn check_limits(&self) -> Result<()> {
        limits::PARTS.check(self.names.parts.len() as u64)?;
        limits::MATERIALS.check(self.names.material_numbers.count())
    }

    fn current(&mut self, shape: Shape, line: u32) -> Element {
        let (part, material) =
            self.names.current(|material| (self.hand_out)(Update::Material(material)));
        Element { shape, part, material, smoothing: self.smoothing, line }
    }

    /// Takes an element that names something which has not been read.
    #[inline(never)]
    fn put_off(&mut self, element: Element, corners: &mut [Corner], warnings: &mut Warnings) {
        let (positions, uvs) = (self.attributes.points.len(), self.attributes.uvs.len());
        if self.waiting.len() < MOST_WAITING
            || corners.iter().any(|corner| corner.position >= positions)
        {
            self.waiting.push((element, corners.len()));
            self.waiting_corners.extend_from_slice(corners);
            return;
        }
        let mended = self.mend(corners, uvs, element.line, warnings);
        if mended == Mended::Nothing {
            self.awaiting_uvs.get_or_insert((element.line, 0)).1 += 1;
        }
        if mended != Mended::Hopeless {
            self.add(element, corners, warnings);
        }
    }

    /// Repairs an element but for its UVs from `awaited_uvs` on, and warns of that.
    #[cold]
    fn mend(
        &self,
        corners: &mut [Corner],
        awaited_uvs: u32,
        line: u32,
        warnings: &mut Warnings,
    ) -> Mended {
        let mended = self.attributes.mend(corners, awaited_uvs);
        if mended == Mended::Hopeless {
            warnings.add(warning::BAD_VERTEX, line);
            if corners.iter().any(|corner| corner.position == Corner::ZERO) {
                warnings.add(warning::COUNTS_FROM_ZERO, line);
            }
        } else if mended == Mended::DroppedAttribute && has_area(corners, &self.attributes.points) {
            warnings.add(warning::BAD_ATTRIBUTE, line);
        }
        mended
    }

    fn add(&mut self, element: Element, corners: &mut [Corner], warnings: &mut Warnings) {
        self.names.parts[element.part as usize].holds_something = true;
        match element.shape {
            Shape::Face => self.add_face(element, corners, warnings),
            Shape::Line => {
                corners.windows(2).for_each(|ends| self.add_unwelded(LINES, element, ends))
            }
            Shape::Points => {
                corners.chunks(1).for_each(|point| self.add_unwelded(POINTS, element, point))
            }
        }
    }

    #[inline(never)]
    fn add_face(&mut self, element: Element, corners: &mut [Corner], warnings: &mut Warnings) {
        let Element { part, material, smoothing, line, .. } = element;
        let triangles = corners.len() as u32 - 2;
        self.summary.faces += 1;
        self.summary.triangles += triangles;
        self.names.parts[part as usize].triangles += triangles;

        let uvs = self.uvs_of(corners);
        let (points, draft) = (&mut self.attributes.points, &mut self.drafts[TRIANGLES]);
        if corners.iter().any(|corner| corner.normal == Corner::ABSENT) {
            self.fans.assign(corners, smoothing, points);
        }
        draft.select(Style { part, material, uvs });
        match *corners {
            [p, q, r] => {
                let triangle =
                    [draft.weld(p, points), draft.weld(q, points), draft.weld(r, points)];
                draft.add_triangle(triangle, 0b111 | Piece::ENDS_FACE);
            }
            [p, q, r, s] => {
                let (a, b) = (draft.weld(p, points), draft.weld(q, points));
                let (c, d) = (draft.weld(r, points), draft.weld(s, points));
                let at = |corner: Corner| points[corner.position].at;
                let is_split_at_a = splits_at_first([at(p), at(q), at(r), at(s)]);
                let [a, b, c, d] = if is_split_at_a { [a, b, c, d] } else { [b, c, d, a] };
                draft.add_triangle([a, b, c], 0b011);
                draft.add_triangle([c, d, a], 0b011 | Piece::ENDS_FACE);
            }
            _ => self.add_polygon(corners, line, warnings),
        }
        if self.drafts[TRIANGLES].is_full() {
            self.close(TRIANGLES);
        }
    }

    /// Where there is a UV for each position and no face names one, they go with the positions.
    fn uvs_of(&mut self, corners: &mut [Corner]) -> Uvs {
        let Attributes { points, uvs, .. } = &self.attributes;
        if corners[0].uv != Corner::ABSENT {
            self.names_uvs = true;
            return if corners[0].uv < uvs.len() { Uvs::Read } else { Uvs::Awaited };
        }
        let is_bare = |corner: &Corner| corner.uv & corner.normal == Corner::ABSENT;
        if uvs.len() != points.len() || self.names_uvs || !corners.iter().all(is_bare) {
            return Uvs::Absent;
        }
        corners.iter_mut().for_each(|corner| corner.uv = corner.position);
        Uvs::Read
    }

    #[inline(never)]
    fn add_polygon(&mut self, corners: &[Corner], line: u32, warnings: &mut Warnings) {
        let (points, draft) = (&mut self.attributes.points, &mut self.drafts[TRIANGLES]);
        self.welded.clear();
        self.welded.extend(corners.iter().map(|&corner| draft.weld(corner, points)));
        if !self.triangulator.cut(corners, points) {
            warnings.add(warning::TANGLED_FACE, line);
        }
        let is_edge = |from: u32, to: u32| {
            u8::from(from.abs_diff(to) == 1 || from.abs_diff(to) as usize == corners.len() - 1)
        };
        let welded = |corner: u32| self.welded[corner as usize];
        for (number, &[a, b, c]) in (3..).zip(&self.triangulator.triangles) {
            let end = if number == corners.len() { Piece::ENDS_FACE } else { 0 };
            let edges = is_edge(a, b) | is_edge(b, c) << 1 | is_edge(c, a) << 2;
            draft.add_triangle([a, b, c].map(welded), edges | end);
        }
    }

    /// Adds one point or segment.
    fn add_unwelded(
        &mut self,
        draft: usize,
        Element { part, material, .. }: Element,
        corners: &[Corner],
    ) {
        *if draft == POINTS { &mut self.summary.points } else { &mut self.summary.lines } += 1;
        self.drafts[draft].select(Style { part, material, uvs: Uvs::Absent });
        corners.iter().for_each(|corner| self.drafts[draft].push(corner.position, corner.normal));
        if self.drafts[draft].is_full() {
            self.close(draft);
        }
    }

    /// Vertices with no elements are points, and normals that match them in number are theirs.
    fn add_cloud(&mut self) {
        let element = self.current(Shape::Points, 0);
        self.names.parts[element.part as usize].holds_something = true;
        let count = self.attributes.points.len();
        let has_normals = self.attributes.normals.len() == count;
        for position in 0..count {
            if !self.attributes.points[position].at.x.is_nan() {
                let normal = if has_normals { position } else { Corner::ABSENT };
                let corner = Corner { position, uv: Corner::ABSENT, normal };
                self.add_unwelded(POINTS, element, &[corner]);
            }
        }
    }

    #[inline(never)]
    fn close(&mut self, draft: usize) {
        let draft = &mut self.drafts[draft];
        if draft.vertices.is_empty() {
            return;
        }
        let origin = *self.origin.get_or_insert_with(|| draft.typical_position(&self.attributes));
        let mut normal_ids: Vec<u32> =
            draft.vertices.iter().map(|vertex| vertex.corner.normal).collect();
        let uv_ids = draft
            .awaits_uvs
            .then(|| draft.vertices.iter().map(|vertex| vertex.corner.uv).collect());
        let longest_side = draft.longest_side(&self.attributes);
        let mut piece = draft.take(&self.attributes, origin);
        if !normal_ids.iter().any(|&id| is_made(id)) {
            if normal_ids.iter().any(|&id| id != Corner::ABSENT) {
                piece.normals = self.fans.resolve(&normal_ids, &self.attributes.normals);
            }
            normal_ids = Vec::new();
        }
        self.summary.bounds = self.summary.bounds.union(piece.bounds);
        let colour_version = self.attributes.colours.version();
        self.unfinished.push(Unfinished {
            primitive: piece.primitive,
            longest_side,
            position_ids: piece.position_ids.clone(),
            colour_version,
            normal_ids,
            awaited_uvs: uv_ids.map(|ids| (ids, piece.spans.clone())),
        });
        (self.hand_out)(Update::Piece(piece.into()));
    }
}
