//! The streaming OBJ parser: bytes in, statements out, with nothing allocated for a vertex or face.

use super::error::{Code, Result};
use super::limits;
use super::text::{Cursor, Lines, lowercase};
use super::warning::{self, Warnings};

/// One corner of an element, as indices from 0. They may point past what has been read so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corner {
    /// Which `v`.
    pub position: u32,
    /// Which `vt`, or [`Corner::ABSENT`].
    pub uv: u32,
    /// Which `vn`, or [`Corner::ABSENT`].
    pub normal: u32,
}

impl Corner {
    /// No index was written.
    pub const ABSENT: u32 = u32::MAX;
    /// The index counted back past the start of the file.
    pub const DANGLING: u32 = u32::MAX - 1;
    /// The position's index was zero. For a UV or a normal, that means none.
    pub const ZERO: u32 = u32::MAX - 2;
}

/// What an element's corners make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `f`
    Face,
    /// `l`
    Line,
    /// `p`
    Points,
}

/// How faces without normals are shaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Smoothing {
    /// No `s` has been met.
    #[default]
    Unstated,
    /// `s off`
    Off,
    /// Faces with the same number are smoothed together.
    Group(u32),
}

/// A statement that sets the state for the elements after it, or names a file.
#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// `newmtl`, or a statement of the material that it starts.
    Definition(Vec<u8>),
}

/// Receives a file's statements in order. A value that could not be read is NaN.
pub trait Sink {
    /// `v`, with its colour in the file's own range.
    fn position(&mut self, position: [f64; 3], colour: Option<[f32; 3]>);
    /// The colour of the next vertex that has none, from `vc` or ZBrush's `#MRGB`.
    fn colour(&mut self, colour: [f32; 3]);
    /// `vt`
    fn uv(&mut self, uv: [f32; 2]);
    /// `vn`
    fn normal(&mut self, normal: [f32; 3]);
    /// `f`, `l` or `p`, with enough corners to make one.
    fn element(&mut self, shape: Shape, corners: &mut [Corner], line: u32, warnings: &mut Warnings);
    /// Any other statement that matters.
    fn set(&mut self, setting: Setting, line: u32) -> Result<()>;
}

/// Coordinates past this would overflow single precision on the GPU.
const LARGEST_VALUE: f64 = 1e30;

/// Statements of the format that change nothing in a picture of its polygons.
#[rustfmt::skip]
const IGNORED: &[&[u8]] = &[
    b"vp", b"cstype", b"deg", b"bmat", b"step", b"parm", b"trim", b"hole", b"scrv", b"sp", b"end",
    b"con", b"mg", b"bevel", b"c_interp", b"d_interp", b"lod", b"shadow_obj", b"trace_obj",
    b"ctech", b"stech", b"maplib", b"usemap",
];

/// Reads an OBJ file in chunks, which may be cut anywhere.
#[derive(Default)]
pub struct Parser {
    lines: Lines,
    statements: Statements,
}

impl Parser {
    /// Chunks of about this size stay in the processor's cache while they are read.
    pub const BEST_CHUNK_BYTES: usize = 64 << 10;

    /// Lets `fill` write the next `length` bytes of the file, and reads them into `sink`.
    pub fn feed(
        &mut self,
        length: usize,
        fill: impl FnOnce(&mut [u8]),
        sink: &mut impl Sink,
    ) -> Result<()> {
        self.lines.feed(length, fill, |cursor| self.statements.read(cursor, sink))
    }

    /// Reads the last line. Refuses a file that has no vertices, or only curves and surfaces.
    pub fn finish(mut self, sink: &mut impl Sink) -> Result<Warnings> {
        self.lines.finish(|cursor| self.statements.read(cursor, sink))?;
        let Statements { counts, elements, warnings, is_in_material, .. } = self.statements;
        let met = |problem| warnings.iter().any(|warning| warning.problem == problem);
        if counts.positions > 0 && elements == 0 && met(warning::FREE_FORM) {
            Err(Code::FreeForm.because(
                "The file holds only free-form curves or surfaces. Export it again as a polygon mesh.",
            ))
        } else if counts.positions > 0 {
            Ok(warnings)
        } else if is_in_material {
            Err(Code::NotObj.because(
                "This is a material library, not an OBJ model. Open it together with its OBJ file.",
            ))
        } else if met(warning::UNKNOWN_STATEMENT) {
            Err(Code::NotObj
                .because("This is not an OBJ model: it has no vertices, and other text."))
        } else {
            Err(Code::Empty
                .because("The file is empty: it has no vertices. Export the model again."))
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Counts {
    positions: u32,
    uvs: u32,
    normals: u32,
}

#[derive(Default)]
struct Statements {
    counts: Counts,
    elements: u64,
    corners: Vec<Corner>,
    /// Whether a `newmtl` has come, and no `endmtl` since.
    is_in_material: bool,
    warnings: Warnings,
}

impl Statements {
    fn read(&mut self, cursor: &mut Cursor, sink: &mut impl Sink) -> Result<()> {
        while cursor.has_statements() {
            let line = cursor.line;
            if cursor.eat(b"f ") {
                self.element(Shape::Face, cursor, sink)?;
            } else if cursor.eat(b"v ") {
                self.position(cursor, sink);
            } else if cursor.eat(b"vt ") {
                self.uv(cursor, sink);
            } else if cursor.eat(b"vn ") {
                self.normal(cursor, sink);
            } else {
                self.any_statement(cursor, sink)?;
            }
            if std::mem::take(&mut cursor.met_decimal_comma) {
                self.warnings.add(warning::DECIMAL_COMMA, line);
            }
            cursor.next_line();
        }
        let Counts { positions, uvs, normals } = self.counts;
        limits::VERTICES.check(positions.max(uvs).max(normals).into())?;
        limits::ELEMENTS.check(self.elements)
    }

    #[inline(never)]
    fn any_statement(&mut self, cursor: &mut Cursor, sink: &mut impl Sink) -> Result<()> {
        let line = cursor.line;
        let keyword = cursor.keyword();
        let mut lower = [0; 10];
        match lowercase(keyword, &mut lower) {
            b"v" => self.position(cursor, sink),
            b"vt" => self.uv(cursor, sink),
            b"vn" => self.normal(cursor, sink),
            b"vc" => sink.colour(self.values(cursor, 3).map(|value| value as f32)),
            b"f" | b"fo" => self.element(Shape::Face, cursor, sink)?,
            b"l" => self.element(Shape::Line, cursor, sink)?,
            b"p" => self.element(Shape::Points, cursor, sink)?,
            b"o" => sink.set(Setting::Object(cursor.name()), line)?,
            b"g" => sink.set(Setting::Group(cursor.name()), line)?,
            b"s" => sink.set(Setting::Smoothing(smoothing(cursor.word())), line)?,
            b"usemtl" => sink.set(Setting::Material(cursor.name()), line)?,
            b"mtllib" => sink.set(Setting::Libraries(cursor.file_names()), line)?,
            b"#mrgb" => polypaint(cursor.word(), sink),
            _ if matches!(keyword, [] | [b'#', ..]) => {}
            other => {
                let rest = cursor.text();
                match other {
                    b"curv" | b"curv2" | b"surf" => _ = self.warnings.add(warning::FREE_FORM, line),
                    _ if IGNORED.contains(&other) => {}
                    _ if self.is_in_material || other == b"newmtl" => {
                        self.is_in_material = other != b"endmtl";
                        sink.set(Setting::Definition([keyword, &rest].join(&b' ')), line)?;
                    }
                    _ => self.warnings.add_named(warning::UNKNOWN_STATEMENT, line, keyword),
                }
            }
        }
        Ok(())
    }

    /// Reads `N` values, of which `needed` must be written. If any is bad, all are NaN.
    fn values<const N: usize>(&mut self, cursor: &mut Cursor, needed: usize) -> [f64; N] {
        let mut values = [0.0; N];
        let count = cursor.numbers(&mut values);
        if count >= needed && values.iter().all(|value| value.abs() < LARGEST_VALUE) {
            return values;
        }
        self.warnings.add(warning::BAD_NUMBER, cursor.line);
        [f64::NAN; N]
    }

    fn position(&mut self, cursor: &mut Cursor, sink: &mut impl Sink) {
        let position = self.values(cursor, 2);
        let colour = if cursor.has_word() { self.colour(cursor) } else { None };
        sink.position(position, colour);
        self.counts.positions += 1;
    }

    /// One more number after a position is a weight. Three or more start with a colour.
    #[inline(never)]
    fn colour(&mut self, cursor: &mut Cursor) -> Option<[f32; 3]> {
        let mut colour = [0.0; 3];
        if cursor.numbers(&mut colour) < 3 {
            return None;
        }
        if !colour.iter().all(|value| value.abs() < LARGEST_VALUE) {
            self.warnings.add(warning::BAD_NUMBER, cursor.line);
            return None;
        }
        Some(colour.map(|value| value as f32))
    }

    fn uv(&mut self, cursor: &mut Cursor, sink: &mut impl Sink) {
        sink.uv(self.values(cursor, 1).map(|value| value as f32));
        self.counts.uvs += 1;
    }

    /// Exporters give a face of no area a broken normal, so one matters only where it is used.
    fn normal(&mut self, cursor: &mut Cursor, sink: &mut impl Sink) {
        let mut values = [f64::NAN; 3];
        cursor.numbers(&mut values);
        sink.normal(values.map(|value| value as f32));
        self.counts.normals += 1;
    }

    fn element(&mut self, shape: Shape, cursor: &mut Cursor, sink: &mut impl Sink) -> Result<()> {
        let line = cursor.line;
        self.corners.clear();
        let (mut local, counts) = (*cursor, self.counts);
        while local.has_word() {
            match corner(&mut local, counts) {
                Some(corner) => self.corners.push(corner),
                None => {
                    self.corners.clear();
                    local.aside(Cursor::text);
                }
            }
        }
        cursor.catch_up(&local);
        let fewest = match shape {
            Shape::Face => 3,
            Shape::Line => 2,
            Shape::Points => 1,
        };
        if self.corners.len() < fewest {
            self.warnings.add(warning::BAD_ELEMENT, line);
            return Ok(());
        }
        if shape == Shape::Face {
            limits::FACE_CORNERS.check(self.corners.len() as u64)?;
        }
        self.elements += (self.corners.len() + 1 - fewest) as u64;
        sink.element(shape, &mut self.corners, line, &mut self.warnings);
        Ok(())
    }
}

/// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`.
#[inline(always)]
fn corner(cursor: &mut Cursor, counts: Counts) -> Option<Corner> {
    let position = resolve(cursor.index()?, counts.positions, Corner::ZERO);
    let (mut uv, mut normal) = (Corner::ABSENT, Corner::ABSENT);
    if cursor.eat(b"/") {
        uv = attribute(cursor, counts.uvs);
        if cursor.eat(b"/") {
            normal = attribute(cursor, counts.normals);
        }
    }
    cursor.finish_index().then_some(Corner { position, uv, normal })
}

#[inline(always)]
fn attribute(cursor: &mut Cursor, count: u32) -> u32 {
    match cursor.index() {
        Some(index) => resolve(index, count, Corner::ABSENT),
        None => Corner::ABSENT,
    }
}

fn resolve(index: i32, count: u32, zero: u32) -> u32 {
    match index {
        1.. => index as u32 - 1,
        0 => zero,
        _ => count.checked_add_signed(index).unwrap_or(Corner::DANGLING),
    }
}

fn smoothing(word: &[u8]) -> Smoothing {
    if word.eq_ignore_ascii_case(b"off") || word.iter().all(|&byte| byte == b'0') {
        return Smoothing::Off;
    }
    // Numbers keep their value, and a word such as `on` gets one.
    let digit =
        |group: u32, byte: &u8| group.wrapping_mul(10).wrapping_add(byte.wrapping_sub(b'0').into());
    Smoothing::Group(word.iter().fold(0, digit))
}

/// ZBrush writes eight hexadecimal digits for each vertex: mask, red, green and blue.
fn polypaint(word: &[u8], sink: &mut impl Sink) {
    for digits in word.as_chunks::<8>().0 {
        let hex = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0);
        sink.colour(
            [2, 4, 6].map(|at| (hex(digits[at]) * 16 + hex(digits[at + 1])) as f32 / 255.0),
        );
    }
}
