//! A position in a run of whole statements.

/// How far past the end of a statement a reader may peek.
pub const LOOKAHEAD_BYTES: usize = 64;

const BYTE_ORDER_MARK: &[u8; 3] = b"\xEF\xBB\xBF";
/// Text that was copied from a web page has these for spaces.
const NO_BREAK_SPACE: &[u8; 2] = b"\xC2\xA0";

/// Reads words, names and numbers. The text always ends in a line end, which stops every loop.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) at: usize,
    end: usize,
    /// The current line, from 1.
    pub line: u32,
    /// Set when a number had a decimal comma, for the caller to report and clear.
    pub met_decimal_comma: bool,
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// Control bytes count as blanks, since files end in NULs and DOS end-of-file marks.
pub fn is_blank(byte: u8) -> bool {
    byte <= b' ' && !is_line_end(byte)
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], end: usize, line: u32) -> Self {
        Self { bytes, at: 0, end, line, met_decimal_comma: false }
    }

    pub fn has_statements(&self) -> bool {
        self.at < self.end
    }

    pub fn peek(&self) -> u8 {
        self.bytes[self.at]
    }

    /// The next `N` bytes, which may run past the statement.
    #[inline(always)]
    pub fn ahead<const N: usize>(&self) -> [u8; N] {
        *self.bytes[self.at..].first_chunk().expect("the buffer is padded")
    }

    /// Steps over `text` if it comes next.
    pub fn eat(&mut self, text: &[u8]) -> bool {
        let found = self.bytes[self.at..].starts_with(text);
        if found {
            self.at += text.len();
        }
        found
    }

    /// Steps to the next word of this statement, and tells whether there is one before any comment.
    pub fn has_word(&mut self) -> bool {
        self.skip_blanks();
        !is_line_end(self.peek()) && self.peek() != b'#'
    }

    fn skip_blanks(&mut self) {
        loop {
            if is_blank(self.peek()) {
                self.at += 1;
            } else if self.at_continuation() {
                self.next_line();
            } else if !self.eat(NO_BREAK_SPACE) {
                return;
            }
        }
    }

    /// A backslash joins lines only where nothing follows it.
    fn at_continuation(&self) -> bool {
        let mut rest = self.bytes[self.at + 1..].iter().copied();
        self.peek() == b'\\' && rest.find(|&byte| !is_blank(byte)).is_some_and(is_line_end)
    }

    pub(super) fn at_word_end(&self) -> bool {
        self.peek() <= b' '
            || self.at_continuation()
            || self.bytes[self.at..].starts_with(NO_BREAK_SPACE)
    }

    /// The next word, or nothing at the end of the statement.
    pub fn word(&mut self) -> &'a [u8] {
        self.skip_blanks();
        let start = self.at;
        while !self.at_word_end() {
            self.at += 1;
        }
        &self.bytes[start..self.at]
    }

    /// Steps over the next word if it is `word`, in any case.
    pub fn eat_word(&mut self, word: &[u8]) -> bool {
        let mut ahead = *self;
        let found = ahead.word().eq_ignore_ascii_case(word);
        if found {
            *self = ahead;
        }
        found
    }

    /// The text between an earlier position and this one.
    pub fn since(&self, earlier: &Self) -> &'a [u8] {
        &self.bytes[earlier.at..self.at]
    }

    /// The first word of a statement. Joined files carry byte-order marks on any line.
    pub fn keyword(&mut self) -> &'a [u8] {
        while self.eat(BYTE_ORDER_MARK) {}
        self.word()
    }

    /// The rest of this line as it stands, which for a comment is never continued.
    pub fn rest_of_line(&mut self) -> &'a [u8] {
        let rest = &self.bytes[self.at..self.end];
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(0);
        self.at += length;
        &rest[..length]
    }

    /// The rest of the statement, with its inner spaces and without the outer ones.
    pub fn text(&mut self) -> Vec<u8> {
        let mut text = Vec::new();
        loop {
            self.skip_blanks();
            let line = trim_end(self.rest_of_line());
            let Some(continued) = line.strip_suffix(b"\\") else {
                text.extend_from_slice(line);
                text.truncate(trim_end(&text).len());
                return text;
            };
            text.extend_from_slice(trim_end(continued));
            text.push(b' ');
            self.next_line();
        }
    }

    /// The rest of the statement as the name of a material or part.
    /// 3ds Max writes `Material #25`, so only a `#` that stands alone starts a comment.
    pub fn name(&mut self) -> Vec<u8> {
        let mut name = self.text();
        let alone = |_: &[u8], after: &[u8]| after.first().is_none_or(|&byte| is_blank(byte));
        name.truncate(without_comment(&name, alone).len());
        name
    }

    /// The rest of the statement as file names, after whose extension a comment may start.
    pub fn file_names(&mut self) -> Vec<u8> {
        let mut names = self.text();
        let after_extension = |before: &[u8], _: &[u8]| {
            let ending = &before[before.len().saturating_sub(5)..];
            let mut parts = ending.rsplit(|&byte| byte == b'.');
            let extension = parts.next().unwrap_or_default();
            parts.next().is_some() && extension.iter().any(u8::is_ascii_alphabetic)
        };
        names.truncate(without_comment(&names, after_extension).len());
        names
    }

    /// Steps to the start of the next line.
    pub fn next_line(&mut self) {
        self.rest_of_line();
        if !self.eat(b"\r\n") {
            self.at += 1;
        }
        self.line = self.line.wrapping_add(1);
    }
}

fn trim_end(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1)]
}

/// `text` up to the first `#` after a blank that `starts_comment`, given the text on either side.
pub fn without_comment(text: &[u8], starts_comment: impl Fn(&[u8], &[u8]) -> bool) -> &[u8] {
    for at in memchr::memchr_iter(b'#', text) {
        let before = trim_end(&text[..at]);
        if (at == 0 || before.len() < at) && starts_comment(before, &text[at + 1..]) {
            return before;
        }
    }
    text
}
