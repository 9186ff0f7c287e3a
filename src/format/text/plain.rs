//! Reads lines of numbers as nearly all exporters spell them, several times as fast as a [`Cursor`].
//!
//! One look at 64 bytes finds all the marks between digits, so no word waits for the length of the
//! one before. That is the method of Langdale and Lemire, "Parsing Gigabytes of JSON per Second".

use std::ops::Range;

use wide::i8x16;

use super::Cursor;

const BLOCK_BYTES: usize = 64;
const POWERS_OF_TEN: [f64; 9] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];
/// Less than this and eight decimals stay below 2^53, so one division rounds them correctly.
const WHOLE_BOUND: u32 = 10_000_000;

/// Reads on from where a cursor stands. A method gives nothing where the line is not plain, and the
/// cursor must then read that line.
pub struct Plain<'a> {
    bytes: &'a [u8],
    at: usize,
    /// The last mark that was passed: any byte but a digit or a minus sign.
    mark: u8,
    block: usize,
    /// A bit for each mark in the block that has yet to be passed.
    marks: u64,
}

#[inline(always)]
fn marks(bytes: &[u8]) -> u64 {
    let in_lanes = |lanes: &[u8; 16]| {
        let lanes: i8x16 = bytemuck::cast(*lanes);
        let is_digit = lanes.simd_gt(b'0' as i8 - 1) & lanes.simd_lt(b'9' as i8 + 1);
        u64::from((is_digit | lanes.simd_eq(b'-' as i8)).to_bitmask())
    };
    let quarters = bytes[..BLOCK_BYTES].as_chunks().0;
    !quarters.iter().rev().fold(0, |bits, lanes| bits << 16 | in_lanes(lanes))
}

impl<'a> Plain<'a> {
    #[inline(always)]
    pub fn new(&Cursor { bytes, at, .. }: &Cursor<'a>) -> Self {
        Self { bytes, at, mark: 0, block: at, marks: marks(&bytes[at..]) }
    }

    /// Takes the cursor past the line that has just been read.
    #[inline(always)]
    pub fn advance(&self, cursor: &mut Cursor) {
        (cursor.at, cursor.line) = (self.at, cursor.line.wrapping_add(1));
    }

    /// Steps over `keyword`, which has no digit, if it comes next.
    #[inline(always)]
    pub fn eat<const N: usize>(&mut self, keyword: &[u8; N]) -> bool {
        let found = self.bytes[self.at..].first_chunk() == Some(keyword);
        if found {
            keyword.iter().for_each(|_| _ = self.word());
        }
        found
    }

    /// Passes the next mark, and gives what lay before it.
    #[inline(always)]
    fn word(&mut self) -> Range<usize> {
        while self.marks == 0 {
            self.block += BLOCK_BYTES;
            self.marks = marks(&self.bytes[self.block..]);
        }
        let word = self.at..self.block + self.marks.trailing_zeros() as usize;
        self.marks &= self.marks - 1;
        (self.at, self.mark) = (word.end + 1, self.bytes[word.end]);
        word
    }

    #[inline(always)]
    fn is_at_blank(&self) -> bool {
        self.mark == b' ' || self.mark == b'\t'
    }

    #[inline(always)]
    fn end_line(&mut self) -> Option<()> {
        if self.mark == b'\r' {
            self.eat(b"\n");
        }
        matches!(self.mark, b'\n' | b'\r').then_some(())
    }

    /// The value of one to eight digits, all at once as in Lemire, "Number Parsing at a Gigabyte per Second".
    #[inline(always)]
    fn digits(&self, Range { start, end }: Range<usize>) -> Option<u32> {
        let count @ 1..=8 = end - start else { return None };
        let word = u64::from_le_bytes(*self.bytes[start..].first_chunk()?);
        let ones = (word ^ 0x3030_3030_3030_3030) << (64 - 8 * count);
        let has_minus = ones & 0x1010_1010_1010_1010 != 0;
        let hundreds = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
        let myriads = (hundreds.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
        (!has_minus).then_some((myriads.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
    }

    /// Reads the rest of the line into `values`, and gives those that it has.
    #[inline(always)]
    pub fn numbers<'v>(&mut self, values: &'v mut [f64]) -> Option<&'v [f64]> {
        let mut count = 0;
        loop {
            let word = self.word();
            if !word.is_empty() {
                *values.get_mut(count)? = self.number(word)?;
                count += 1;
            }
            if !self.is_at_blank() {
                return self.end_line().map(|()| &values[..count]);
            }
        }
    }

    #[inline(always)]
    fn number(&mut self, Range { start, end }: Range<usize>) -> Option<f64> {
        let negative = self.bytes[start] == b'-';
        let whole = self.digits(start + usize::from(negative)..end);
        let (mut decimals, mut places) = (Some(0), 0);
        if self.mark == b'.' {
            let word = self.word();
            (places, decimals) = (word.len(), self.digits(word));
        }
        if let (Some(whole @ ..WHOLE_BOUND), Some(decimals), ..=b' ') = (whole, decimals, self.mark) {
            let scale = POWERS_OF_TEN[places];
            let value = (f64::from(whole) * scale + f64::from(decimals)) / scale;
            return Some(f64::from_bits(value.to_bits() | u64::from(negative) << 63));
        }
        while self.mark > b' ' {
            self.word();
        }
        long_number(&self.bytes[start..self.at - 1])
    }

    /// Reads the rest of the line as corners, each of three indices that are 0 where not written.
    #[inline(always)]
    pub fn corners(&mut self, mut take: impl FnMut([i32; 3])) -> Option<()> {
        loop {
            let word = self.word();
            if !word.is_empty() {
                take([self.index(word)?, self.index_after_slash()?, self.index_after_slash()?]);
            }
            if !self.is_at_blank() {
                return self.end_line();
            }
        }
    }

    #[inline(always)]
    fn index_after_slash(&mut self) -> Option<i32> {
        if self.mark != b'/' {
            return Some(0);
        }
        let word = self.word();
        if word.is_empty() { Some(0) } else { self.index(word) }
    }

    #[inline(always)]
    fn index(&self, word: Range<usize>) -> Option<i32> {
        match self.digits(word.clone()) {
            Some(index) => Some(index as i32),
            None if self.bytes[word.start] == b'-' => {
                self.digits(word.start + 1..word.end).map(|back| -(back as i32))
            }
            None => None,
        }
    }
}

#[inline(never)]
fn long_number(word: &[u8]) -> Option<f64> {
    fast_float2::parse(word).ok()
}
