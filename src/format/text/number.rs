//! Numbers and indices. The common spellings are read eight digits at a time.

use super::Cursor;
use super::cursor::LOOKAHEAD_BYTES;

const POWERS_OF_TEN: [f64; 9] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];

/// Seven whole digits and eight decimals stay below 2^53, so one division rounds them correctly.
const MOST_WHOLE_DIGITS: usize = 7;

/// The value of the digits, up to eight, that `text` starts with, and how many there are.
///
/// The method is the SWAR one of Lemire, "Number Parsing at a Gigabyte per Second".
#[inline(always)]
fn leading_digits(text: &[u8]) -> (u32, usize) {
    let bytes = text.first_chunk().expect("the buffer is padded");
    let word = u64::from_le_bytes(*bytes) ^ 0x3030_3030_3030_3030;
    let others = (word.wrapping_add(0x7676_7676_7676_7676) | word) & 0x8080_8080_8080_8080;
    let count = others.trailing_zeros() as usize / 8;
    if count == 0 {
        return (0, 0);
    }
    let ones = word << (64 - 8 * count);
    let hundreds = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let myriads = (hundreds.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    ((myriads.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, count)
}

impl Cursor<'_> {
    /// Reads up to eight digits, and gives their value and how many there were.
    #[inline(always)]
    fn digits(&mut self) -> (u32, usize) {
        let (value, count) = leading_digits(self.ahead::<8>());
        self.at += count;
        (value, count)
    }

    /// The next word as a number, which is NaN where the word is no number.
    #[inline(always)]
    pub fn number(&mut self) -> Option<f64> {
        if !self.has_word() {
            return None;
        }
        // One look at the buffer's end serves the whole number.
        let text = self.ahead::<LOOKAHEAD_BYTES>();
        let negative = text[0] == b'-';
        let (whole, whole_digits) = leading_digits(&text[usize::from(negative)..]);
        let mut length = usize::from(negative) + whole_digits;
        let (mut decimals, mut decimal_digits) = (0, 0);
        if text[length] == b'.' {
            (decimals, decimal_digits) = leading_digits(&text[length + 1..]);
            length += 1 + decimal_digits;
        }
        if text[length] > b' ' || !(1..=MOST_WHOLE_DIGITS).contains(&whole_digits) {
            return Some(self.aside(Self::any_number));
        }
        self.at += length;
        let scale = POWERS_OF_TEN[decimal_digits];
        let value = (f64::from(whole) * scale + f64::from(decimals)) / scale;
        Some(f64::from_bits(value.to_bits() | u64::from(negative) << 63))
    }

    #[inline(never)]
    fn any_number(&mut self) -> f64 {
        let start = self.at;
        if let Ok((value, length)) = fast_float2::parse_partial(&self.bytes[start..]) {
            self.at += length;
            // `1#` starts a comment, but `1.#IND` is how Windows spells NaN.
            if self.at_word_end() || (self.peek() == b'#' && self.bytes[self.at - 1] != b'.') {
                return value;
            }
        }
        self.at = start;
        let word = self.word();
        // Lists and C floats leave a mark after the number. Fortran writes D for E.
        let bare = match word {
            [bare @ .., b',' | b';' | b'f'] => bare,
            _ => word,
        };
        let respell = |&byte: &u8| match byte {
            b',' => b'.',
            b'd' | b'D' => b'e',
            _ => byte,
        };
        let plain: Vec<u8> = bare.iter().map(respell).collect();
        let value = fast_float2::parse(&plain);
        self.met_decimal_comma |= value.is_ok() && bare.contains(&b',');
        value.unwrap_or(f64::NAN)
    }

    /// Reads numbers into `values` until either runs out, and gives how many were read.
    #[inline(never)]
    pub fn numbers(&mut self, values: &mut [f64]) -> usize {
        let (mut local, mut count) = (*self, 0);
        while count < values.len()
            && let Some(number) = local.number()
        {
            values[count] = number;
            count += 1;
        }
        self.catch_up(&local);
        count
    }

    /// Reads a whole number right at the cursor. One that is too long to be an index saturates.
    #[inline(always)]
    pub fn index(&mut self) -> Option<i32> {
        match self.digits() {
            (value, 1..8) => Some(value as i32),
            (_, 0) if !matches!(self.peek(), b'-' | b'+') => None,
            (_, count) => {
                self.at -= count;
                self.aside(Self::any_index)
            }
        }
    }

    #[inline(never)]
    fn any_index(&mut self) -> Option<i32> {
        let negative = self.peek() == b'-';
        self.at += usize::from(negative || self.peek() == b'+');
        let (first, count) = self.digits();
        let mut value = first as i32;
        while self.peek().is_ascii_digit() {
            value = value.saturating_mul(10).saturating_add(i32::from(self.peek() - b'0'));
            self.at += 1;
        }
        (count > 0).then_some(if negative { -value } else { value })
    }

    /// Whether an index ends properly here. Array libraries write `1.0`, and scripts `1,`.
    pub fn finish_index(&mut self) -> bool {
        self.peek() <= b' ' || self.aside(Self::finish_odd_index)
    }

    #[cold]
    fn finish_odd_index(&mut self) -> bool {
        if self.eat(b".") {
            while self.eat(b"0") {}
        }
        self.eat(b",");
        self.at_word_end() || self.peek() == b'#'
    }
}
