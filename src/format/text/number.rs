//! Numbers and indices. The common spellings are read eight digits at a time.

use super::cursor::{Cursor, LOOKAHEAD_BYTES};
use super::decimal::{self, POWERS_OF_TEN};
use crate::prelude::*;

/// Seven whole digits and eight decimals stay below 2^53, so one division rounds them correctly.
const MOST_WHOLE_DIGITS: usize = 7;

#[inline(always)]
fn digits_at(text: &[u8; LOOKAHEAD_BYTES], at: usize) -> (u32, usize) {
    let Some(&bytes) = text.split_at_checked(at).and_then(|(_, rest)| rest.first_chunk()) else {
        unreachable!()
    };
    decimal::leading_digits(bytes)
}

impl Cursor<'_> {
    /// Reads up to eight digits, and gives their value and how many there were.
    #[inline(always)]
    fn digits(&mut self) -> (u32, usize) {
        let (value, count) = decimal::leading_digits(*self.ahead());
        self.at += count;
        (value, count)
    }

    /// The next word as a number, which is NaN where the word is no number.
    #[inline(always)]
    fn number(&mut self) -> Option<f64> {
        if !self.has_word() {
            return None;
        }
        // One look at the buffer's end serves the whole number.
        let text = self.ahead::<LOOKAHEAD_BYTES>();
        let negative = text[0] == b'-';
        let (whole, whole_digits) = digits_at(text, usize::from(negative));
        let mut length = usize::from(negative) + whole_digits;
        let (mut decimals, mut decimal_digits) = (0, 0);
        if text[length] == b'.' {
            (decimals, decimal_digits) = digits_at(text, length + 1);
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
        if let Some((value, length)) = decimal::read(&self.bytes[start..]) {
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
        let mut has_comma = false;
        let respell = |&byte: &u8| match byte {
            b',' => {
                has_comma = true;
                b'.'
            }
            b'd' | b'D' => b'e',
            _ => byte,
        };
        let plain: Vec<u8> = bare.iter().map(respell).collect();
        match decimal::read(&plain) {
            Some((value, length)) if length == plain.len() => {
                self.met_decimal_comma |= has_comma;
                value
            }
            _ => f64::NAN,
        }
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
    #[inline(always)]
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
