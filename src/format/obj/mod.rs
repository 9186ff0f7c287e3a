//! The OBJ parser. It reads one chunk of a file, knowing nothing of the others.

mod cut;
mod elements;
mod statements;

pub use cut::{BLOCK_BYTES, check_uncut, chunks, cut_in, gather_chunks};
pub use elements::{Corner, Counts, Elements, Run, Shape};
pub use statements::{ListedColour, Lists, NO_COLOUR, Setting, Smoothing, Statements};

use super::error::Result;
use super::text::{Cursor, Lines, Plain, lowercase};
use super::warning;

/// Statements of the format that change nothing in a picture of its polygons.
#[rustfmt::skip]
const IGNORED: &[&[u8]] = &[
    b"vp", b"cstype", b"deg", b"bmat", b"step", b"parm", b"trim", b"hole", b"scrv", b"sp", b"end",
    b"con", b"mg", b"bevel", b"c_interp", b"d_interp", b"lod", b"shadow_obj", b"trace_obj",
    b"ctech", b"stech", b"maplib", b"usemap",
];

/// Reads a chunk in slices, which may be cut anywhere.
#[derive(Default)]
pub struct Parser {
    lines: Lines,
    statements: Statements,
}

impl Parser {
    /// Slices of about this size stay in the processor's cache while they are read.
    pub const BEST_SLICE_BYTES: usize = 64 << 10;

    /// A parser that fills the memory of `elements` again.
    pub fn reusing(mut elements: Elements) -> Self {
        elements.runs.clear();
        elements.corners.clear();
        Self { statements: Statements { elements, ..Statements::default() }, ..Self::default() }
    }

    /// Lets `fill` write the next `length` bytes, and reads them.
    pub fn feed(&mut self, length: usize, fill: impl FnOnce(&mut [u8])) -> Result<()> {
        self.lines.feed(length, fill, |cursor| read(cursor, &mut self.statements))
    }

    /// Reads the next bytes.
    pub fn read(&mut self, text: &[u8]) -> Result<()> {
        let mut slices = text.chunks(Self::BEST_SLICE_BYTES);
        slices.try_for_each(|slice| self.feed(slice.len(), |spare| spare.copy_from_slice(slice)))
    }

    /// Reads the last line, and gives what the chunk says.
    pub fn finish(mut self) -> Result<Statements> {
        self.statements.lists.lines =
            self.lines.finish(|cursor| read(cursor, &mut self.statements))?;
        Ok(self.statements)
    }
}

fn read(cursor: &mut Cursor, statements: &mut Statements) -> Result<()> {
    while cursor.has_statements() {
        let line = cursor.line;
        read_plain_faces(cursor, statements)?;
        read_plain_attributes(cursor, statements);
        if cursor.line == line {
            read_any_statement(cursor, statements)?;
            if std::mem::take(&mut cursor.met_decimal_comma) {
                statements.warnings.add(warning::DECIMAL_COMMA, line);
            }
            cursor.next_line();
        }
    }
    Ok(())
}

#[inline(never)]
fn read_plain_faces(cursor: &mut Cursor, statements: &mut Statements) -> Result<()> {
    while cursor.has_statements() && cursor.ahead() == *b"f " {
        let corners = &mut statements.elements.corners;
        let (line, first) = (cursor.line, corners.len());
        let take = |indices| corners.push(Corner::new(indices));
        if Plain::after(2, cursor).corners(cursor, take).is_none() {
            corners.truncate(first);
            break;
        }
        statements.end_element(Shape::Face, first, line)?;
    }
    Ok(())
}

#[inline(never)]
fn read_plain_attributes(cursor: &mut Cursor, statements: &mut Statements) {
    let mut values = [0.0; 8];
    while cursor.has_statements() {
        let (line, keyword) = (cursor.line, cursor.ahead());
        let length = match keyword {
            [b'v', b' ', _] => 2,
            [b'v', b't' | b'n', b' '] => 3,
            _ => break,
        };
        let Some(values) = Plain::after(length, cursor).numbers(cursor, &mut values) else { break };
        match keyword[1] {
            b't' => statements.uv(values, line),
            b'n' => statements.normal(values),
            _ => statements.position(values, line),
        }
    }
}

#[inline(never)]
fn read_any_statement(cursor: &mut Cursor, statements: &mut Statements) -> Result<()> {
    let (line, keyword) = (cursor.line, cursor.keyword());
    let (mut lower, mut values) = ([0; 10], [0.0; 6]);
    match lowercase(keyword, &mut lower) {
        b"v" => statements.position(numbers(cursor, &mut values), line),
        b"vt" => statements.uv(numbers(cursor, &mut values[..2]), line),
        b"vn" => statements.normal(numbers(cursor, &mut values[..3])),
        b"vc" => statements.colour(numbers(cursor, &mut values[..3]), line),
        b"f" | b"fo" => read_element(Shape::Face, cursor, statements)?,
        b"l" => read_element(Shape::Line, cursor, statements)?,
        b"p" => read_element(Shape::Points, cursor, statements)?,
        b"o" => statements.set(Setting::Object(cursor.name()), line),
        b"g" => statements.set(Setting::Group(cursor.name()), line),
        b"s" => statements.set(Setting::Smoothing(smoothing(cursor.word())), line),
        b"usemtl" => statements.set(Setting::Material(cursor.name()), line),
        b"mtllib" => statements.set(Setting::Libraries(cursor.file_names()), line),
        b"#mrgb" => polypaint(cursor.word()).for_each(|colour| statements.colour(&colour, line)),
        _ if matches!(keyword, [] | [b'#', ..]) => {}
        other => {
            let rest = cursor.text();
            match other {
                b"curv" | b"curv2" | b"surf" => {
                    _ = statements.warnings.add(warning::FREE_FORM, line)
                }
                _ if IGNORED.contains(&other) => {}
                _ => statements.set(Setting::Other { keyword: keyword.into(), rest }, line),
            }
        }
    }
    Ok(())
}

fn numbers<'a>(cursor: &mut Cursor, values: &'a mut [f64]) -> &'a [f64] {
    let count = cursor.numbers(values);
    &values[..count]
}

fn read_element(shape: Shape, cursor: &mut Cursor, statements: &mut Statements) -> Result<()> {
    let corners = &mut statements.elements.corners;
    let (line, first) = (cursor.line, corners.len());
    while cursor.has_word() {
        match corner(cursor) {
            Some(indices) if shape == Shape::Face => corners.push(Corner::new(indices)),
            // Lines and points draw no UV or normal, so it does not matter if those dangle.
            Some([position, ..]) => corners.push(Corner::new([position, 0, 0])),
            None => {
                corners.truncate(first);
                cursor.text();
            }
        }
    }
    statements.end_element(shape, first, line)
}

/// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`.
fn corner(cursor: &mut Cursor) -> Option<[i32; 3]> {
    let mut indices = [cursor.index()?, 0, 0];
    for index in &mut indices[1..] {
        if cursor.eat(b"/") {
            *index = cursor.index().unwrap_or(0);
        }
    }
    cursor.finish_index().then_some(indices)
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
fn polypaint(word: &[u8]) -> impl Iterator<Item = [f64; 3]> {
    let hex = |byte: u8| f64::from(char::from(byte).to_digit(16).unwrap_or(0));
    let colour = move |digits: &[u8; 8]| {
        [2, 4, 6].map(|at| (hex(digits[at]) * 16.0 + hex(digits[at + 1])) / 255.0)
    };
    word.as_chunks().0.iter().map(colour)
}
