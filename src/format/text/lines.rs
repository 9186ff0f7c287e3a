//! Turns slices that are cut anywhere into runs of whole statements.

use super::cursor::{Cursor, LOOKAHEAD_BYTES, is_blank};
use crate::format::{error::Result, limits};

/// Holds the unfinished statement between one slice and the next.
#[derive(Default)]
pub struct Lines {
    buffer: Vec<u8>,
    held: usize,
    lines_read: u32,
}

impl Lines {
    /// Lets `fill` write `length` more bytes, then has `read` go through the whole statements.
    pub fn feed(
        &mut self,
        length: usize,
        fill: impl FnOnce(&mut [u8]),
        read: impl FnOnce(&mut Cursor) -> Result<()>,
    ) -> Result<()> {
        let filled = self.held + length;
        if self.buffer.len() < filled + LOOKAHEAD_BYTES {
            self.buffer.resize(filled + LOOKAHEAD_BYTES, 0);
        }
        fill(&mut self.buffer[self.held..filled]);

        let end = last_statement_end(&self.buffer[..filled], self.held.saturating_sub(1));
        if end > 0 {
            let mut cursor = Cursor::new(&self.buffer, end, self.lines_read.wrapping_add(1));
            read(&mut cursor)?;
            self.lines_read = cursor.line.wrapping_sub(1);
            self.buffer.copy_within(end..filled, 0);
        }
        self.held = filled - end;
        limits::LINE_BYTES.check(self.held as u64)
    }

    /// Reads the last statement, which needs no line end. Gives how many lines there were, if it had one.
    pub fn finish(&mut self, read: impl FnOnce(&mut Cursor) -> Result<()>) -> Result<u32> {
        let ends_in_cr = self.buffer[..self.held].ends_with(b"\r");
        // Enough to complete a CR, end a continued line, and end the empty line after it.
        self.feed(2, |spare| spare.fill(b'\n'), read)?;
        Ok(self.lines_read.wrapping_sub(if ends_in_cr { 1 } else { 2 }))
    }
}

/// The offset after the last line end at or past `from` that surely ends a statement, or 0. `text`
/// may start and stop anywhere.
pub fn last_statement_end(text: &[u8], from: usize) -> usize {
    for at in memchr::memrchr2_iter(b'\n', b'\r', &text[from..]).map(|at| from + at) {
        let line = match text[at] {
            // Only the next byte tells whether a CR stands alone.
            b'\r' if text.get(at + 1).is_none_or(|&next| next == b'\n') => continue,
            b'\r' => &text[..at],
            _ => text[..at].strip_suffix(b"\r").unwrap_or(&text[..at]),
        };
        if line.iter().rfind(|&&byte| !is_blank(byte)).is_some_and(|&last| last != b'\\') {
            return at + 1;
        }
    }
    0
}
