//! Reads a line of numbers as nearly all exporters spell it, several times as fast as a [`Cursor`].
//!
//! One look at 32 bytes finds all the marks between digits, so no word waits for the length of the
//! one before. That is the method of Langdale and Lemire, "Parsing Gigabytes of JSON per Second".

use wide::i8x16;

use super::Cursor;

const POWERS_OF_TEN: [i32; 9] =
    [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
/// Less than this and eight decimals stay below 2^53, so one division rounds them correctly.
const WHOLE_BOUND: u32 = 10_000_000;

/// Reads the rest of a line. A method gives nothing where that is not plain, and leaves it to the cursor.
pub struct Plain<'a> {
    bytes: &'a [u8],
    at: usize,
    /// The last mark that was passed: any byte but a digit or a minus sign.
    mark: u8,
    /// A bit for each mark that has been seen from `at` on.
    marks: u64,
}

/// What lies before a mark.
#[derive(Clone, Copy)]
struct Word<'a> {
    /// From its start, with enough after it.
    bytes: &'a [u8; 48],
    length: usize,
}

#[inline(always)]
fn marks(lanes: &[u8; 16]) -> u32 {
    let lanes: i8x16 = bytemuck::cast(*lanes);
    let is_digit = lanes.simd_gt(b'0' as i8 - 1) & lanes.simd_lt(b'9' as i8 + 1);
    (is_digit | lanes.simd_eq(b'-' as i8)).to_bitmask() ^ 0xFFFF
}

impl Word<'_> {
    /// The value of one to eight digits after `skipped` bytes, all at once as in Lemire, "Number
    /// Parsing at a Gigabyte per Second".
    #[inline(always)]
    fn digits(self, skipped: usize) -> Option<u32> {
        let count @ 1..=8 = self.length - skipped else { return None };
        let eight = u64::from_le_bytes(*self.bytes[skipped..].first_chunk()?);
        let ones = (eight ^ 0x3030_3030_3030_3030) << (64 - 8 * count);
        if ones & 0x1010_1010_1010_1010 != 0 {
            // That is a minus sign.
            return None;
        }
        let hundreds = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
        let myriads = (hundreds.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
        Some((myriads.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
    }

    #[inline(always)]
    fn index(self) -> Option<i32> {
        match self.digits(0) {
            Some(index) => Some(index as i32),
            None if self.bytes[0] == b'-' => Some(-(self.digits(1)? as i32)),
            None => None,
        }
    }
}

impl<'a> Plain<'a> {
    /// For what follows a keyword of this length.
    #[inline(always)]
    pub fn after(length: usize, cursor: &Cursor<'a>) -> Self {
        Self { bytes: cursor.bytes, at: cursor.at + length, mark: 0, marks: 0 }
    }

    /// Passes the next mark.
    #[inline(always)]
    fn word(&mut self) -> Option<Word<'a>> {
        let bytes: &[u8; 48] = self.bytes.get(self.at..)?.first_chunk()?;
        if self.marks == 0 {
            let [low, high, _] = bytes.as_chunks().0 else { return None };
            self.marks = u64::from(marks(low) | marks(high) << 16);
        }
        let length @ ..32 = self.marks.trailing_zeros() as usize else { return None };
        (self.at, self.mark) = (self.at + length + 1, bytes[length]);
        self.marks >>= length + 1;
        Some(Word { bytes, length })
    }

    #[inline(always)]
    fn is_at_blank(&self) -> bool {
        self.mark == b' ' || self.mark == b'\t'
    }

    /// Takes the cursor to the next line, if this one has ended.
    #[inline(always)]
    fn end_line(&self, cursor: &mut Cursor) -> Option<()> {
        cursor.at = match self.mark {
            b'\n' => self.at,
            b'\r' => self.at + usize::from(self.bytes[self.at] == b'\n'),
            _ => return None,
        };
        cursor.line = cursor.line.wrapping_add(1);
        Some(())
    }

    /// Reads numbers into `values`, and gives those that the line has.
    #[inline(always)]
    pub fn numbers<'v>(mut self, cursor: &mut Cursor, values: &'v mut [f64]) -> Option<&'v [f64]> {
        let mut count = 0;
        loop {
            let word = self.word()?;
            if word.length > 0 {
                *values.get_mut(count)? = self.number(word)?;
                count += 1;
            }
            if !self.is_at_blank() {
                self.end_line(cursor)?;
                return Some(&values[..count]);
            }
        }
    }

    #[inline(always)]
    fn number(&mut self, word: Word) -> Option<f64> {
        let (start, negative) = (self.at - word.length - 1, word.bytes[0] == b'-');
        let whole = match (word.length - usize::from(negative), word.bytes[usize::from(negative)]) {
            (1, digit @ b'0'..) => Some(u32::from(digit - b'0')),
            _ => word.digits(negative.into()),
        };
        let (mut decimals, mut places) = (Some(0), 0);
        if self.mark == b'.' {
            let word = self.word()?;
            (decimals, places) = (word.digits(0), word.length);
        }
        if let (Some(whole @ ..WHOLE_BOUND), Some(decimals), ..=b' ') = (whole, decimals, self.mark)
        {
            let scale = POWERS_OF_TEN[places];
            let digits = i64::from(whole) * i64::from(scale) + i64::from(decimals);
            return Some(digits as f64 / f64::from(scale * (1 - 2 * i32::from(negative))));
        }
        while self.mark > b' ' {
            self.word()?;
        }
        long_number(&self.bytes[start..self.at - 1])
    }

    /// Reads corners, each of three indices that are 0 where they are not written.
    #[inline(always)]
    pub fn corners(mut self, cursor: &mut Cursor, mut take: impl FnMut([i32; 3])) -> Option<()> {
        loop {
            let word = self.word()?;
            if word.length > 0 {
                take([word.index()?, self.index_after_slash()?, self.index_after_slash()?]);
            }
            if !self.is_at_blank() {
                return self.end_line(cursor);
            }
        }
    }

    #[inline(always)]
    fn index_after_slash(&mut self) -> Option<i32> {
        if self.mark != b'/' {
            return Some(0);
        }
        let word = self.word()?;
        if word.length == 0 { Some(0) } else { word.index() }
    }
}

#[inline(never)]
fn long_number(word: &[u8]) -> Option<f64> {
    fast_float2::parse(word).ok()
}
