//! Numbers and indices, however they are spelt.

use super::Cursor;

impl Cursor<'_> {
    /// The next word as a number, which is NaN where the word is no number.
    pub fn number(&mut self) -> Option<f64> {
        self.has_word().then(|| self.word_as_number())
    }

    fn word_as_number(&mut self) -> f64 {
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
    pub fn numbers(&mut self, values: &mut [f64]) -> usize {
        values.iter_mut().map_while(|value| self.number().map(|number| *value = number)).count()
    }

    /// Reads a whole number right at the cursor. One that is too long to be an index saturates.
    pub fn index(&mut self) -> Option<i32> {
        let negative = self.peek() == b'-';
        self.at += usize::from(negative || self.peek() == b'+');
        let (start, mut value) = (self.at, 0_i32);
        while self.peek().is_ascii_digit() {
            value = value.saturating_mul(10).saturating_add(i32::from(self.peek() - b'0'));
            self.at += 1;
        }
        (self.at > start).then_some(if negative { -value } else { value })
    }

    /// Whether an index ends properly here. Array libraries write `1.0`, and scripts `1,`.
    pub fn finish_index(&mut self) -> bool {
        if self.eat(b".") {
            while self.eat(b"0") {}
        }
        self.eat(b",");
        self.at_word_end() || self.peek() == b'#'
    }
}
