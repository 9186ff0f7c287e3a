//! Bytes to data: OBJ, MTL, zip directories and images.

pub mod error;
#[cfg(feature = "extras")]
pub mod glb;
pub mod image;
pub mod limits;
pub mod mtl;
pub mod obj;
pub mod sniff;
mod text;
pub mod warning;
pub mod zip;

use crate::prelude::*;

/// A number's digits, without the download that `core::fmt` is.
pub(crate) fn decimal(number: u32) -> String {
    let mut text = if number < 10 { String::new() } else { decimal(number / 10) };
    text.push(char::from(b'0' + (number % 10) as u8));
    text
}
