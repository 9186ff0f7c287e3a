//! Decimal numbers of any length, with or without an exponent.
//!
//! The digits are scaled as the sum of two doubles, after Dekker, "A floating-point technique for
//! extending the available precision". That carries some thirty digits, so a result is the nearest
//! double unless it is that close to a tie. The tables that settle those would be 10 kB of download.

/// All that a double holds exactly.
pub const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];

/// Past this a number is zero or infinite, whatever its digits.
const LARGEST_EXPONENT: i32 = 400;

/// The value of the digits that `bytes` start with, and how many there are.
///
/// The method is the SWAR one of Lemire, "Number Parsing at a Gigabyte per Second".
#[inline(always)]
pub fn leading_digits(bytes: [u8; 8]) -> (u32, usize) {
    let word = u64::from_le_bytes(bytes) ^ 0x3030_3030_3030_3030;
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

/// The number that `text` starts with, and its length. One that overflows is not finite.
pub fn read(text: &[u8]) -> Option<(f64, usize)> {
    let (sign, mut at) = read_sign(text, 0);
    // The first eighteen digits that count, then the rest as a fraction of the last of those.
    let (mut head, mut tail, mut tail_unit) = (0_i64, 0.0, 1.0);
    let (mut exponent, mut has_digits, mut has_point) = (0, false, false);
    while at < text.len() {
        match text[at].wrapping_sub(b'0') {
            digit @ 0..10 => {
                has_digits = true;
                exponent -= i32::from(has_point);
                if head < const { 10_i64.pow(10) }
                    && let Some((_, rest)) = text.split_at_checked(at)
                    && let Some(&bytes) = rest.first_chunk()
                {
                    let (value, count) = leading_digits(bytes);
                    head = head * POWERS_OF_TEN[count] as i64 + i64::from(value);
                    exponent -= i32::from(has_point) * (count as i32 - 1);
                    at += count - 1;
                } else if head < const { 10_i64.pow(17) } {
                    head = head * 10 + i64::from(digit);
                } else {
                    tail_unit *= 0.1;
                    tail += f64::from(digit) * tail_unit;
                    exponent += 1;
                }
            }
            _ if text[at] == b'.' && !has_point => has_point = true,
            _ => break,
        }
        at += 1;
    }
    if let Some(b'e' | b'E') = text.get(at) {
        let (sign, mut next) = read_sign(text, at + 1);
        let mut written = 0;
        while let Some(digit @ b'0'..=b'9') = text.get(next) {
            written = i32::min(written * 10 + i32::from(digit - b'0'), 100_000_000);
            next += 1;
            at = next;
        }
        exponent += sign * written;
    }
    let high = head as f64;
    let value = scale(high, (head - high as i64) as f64 + tail, exponent);
    has_digits.then_some((f64::from(sign) * value, at))
}

/// 1 or -1, and where the digits start.
#[inline(always)]
fn read_sign(text: &[u8], at: usize) -> (i32, usize) {
    match text.get(at) {
        Some(b'-') => (-1, at + 1),
        Some(b'+') => (1, at + 1),
        _ => (1, at),
    }
}

/// `high + low`, times ten to the power of `exponent`.
fn scale(mut high: f64, mut low: f64, exponent: i32) -> f64 {
    let mut left = exponent.abs().min(LARGEST_EXPONENT) as usize;
    while left > 0 {
        let step = left.min(POWERS_OF_TEN.len() - 1);
        let power = POWERS_OF_TEN[step];
        (high, low) = if exponent > 0 {
            (high * power, product_error(high, power) + low * power)
        } else {
            let quotient = high / power;
            let remainder = (high - quotient * power) - product_error(quotient, power);
            (quotient, (remainder + low) / power)
        };
        left -= step;
    }
    high + low
}

/// What rounding takes from `a * b`, exactly.
fn product_error(a: f64, b: f64) -> f64 {
    let upper_half = |value: f64| {
        let spread = value * f64::from((1 << 27) + 1);
        spread - (spread - value)
    };
    let (a_high, b_high) = (upper_half(a), upper_half(b));
    let (a_low, b_low) = (a - a_high, b - b_high);
    ((a_high * b_high - a * b) + a_high * b_low + a_low * b_high) + a_low * b_low
}
