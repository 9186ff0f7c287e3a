//! The text rules that OBJ and MTL share: lines, words, names and numbers.

mod cursor;
mod lines;
mod number;
mod plain;

pub use cursor::{Cursor, without_comment};
pub use lines::{Lines, last_statement_end};
pub use plain::Plain;

/// `keyword` in lower case, or as it is where it is too long for `buffer` to be a known one.
pub fn lowercase<'a>(keyword: &'a [u8], buffer: &'a mut [u8]) -> &'a [u8] {
    let Some(lower) = buffer.get_mut(..keyword.len()) else {
        return keyword;
    };
    lower.copy_from_slice(keyword);
    lower.make_ascii_lowercase();
    lower
}
