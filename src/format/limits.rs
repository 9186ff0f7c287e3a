//! The stated limits. `docs/files.md` lists them for users.

use super::error::{Code, Result};

/// The most of something that a model may have.
#[derive(Clone, Copy)]
pub struct Limit {
    /// The largest count that is accepted.
    pub most: u64,
    what: &'static str,
}

impl Limit {
    /// Refuses a count that is past this limit.
    pub fn check(&self, count: u64) -> Result<()> {
        if count <= self.most { Ok(()) } else { self.refuse() }
    }

    #[cold]
    fn refuse(&self) -> Result<()> {
        let Self { most, what } = *self;
        let most = grouped(most);
        Err(Code::TooLarge.because(format!("The model is past the limit of {most} {what}.")))
    }
}

/// `1234567` as `1,234,567`.
fn grouped(number: u64) -> String {
    let mut text = number.to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

const fn limit(most: u64, what: &'static str) -> Limit {
    Limit { most, what }
}

/// Bytes in one statement, with its continuation lines.
pub const LINE_BYTES: Limit = limit(16_000_000, "bytes in one line");
/// Corners of one face.
pub const FACE_CORNERS: Limit = limit(200_000, "corners in one face");
/// Statements of each of `v`, `vt` and `vn`.
pub const VERTICES: Limit = limit(100_000_000, "vertices, UVs or normals");
/// Triangles, line segments and points together.
pub const ELEMENTS: Limit = limit(200_000_000, "triangles, lines and points");
/// Objects and groups that hold something.
pub const PARTS: Limit = limit(1_000_000, "objects and groups");
/// Materials in use, and materials in one library.
pub const MATERIALS: Limit = limit(250_000, "materials");
/// Different names on `mtllib` lines.
pub const LIBRARIES: Limit = limit(10_000, "material libraries");
/// Bytes in one material library.
pub const LIBRARY_BYTES: Limit = limit(64_000_000, "bytes in one material library");
/// Pixels in one image.
pub const IMAGE_PIXELS: Limit = limit(300_000_000, "pixels in one image");
/// Bytes in one image file.
pub const IMAGE_BYTES: Limit = limit(1_500_000_000, "bytes in one image");
/// Bytes in the directory of a zip.
pub const ZIP_DIRECTORY_BYTES: Limit = limit(32_000_000, "bytes of file names in a zip");

/// Bytes that a compressed file of `packed` bytes may unpack to. OBJ text shrinks to a tenth or so.
pub fn unpacked_bytes(packed: u64) -> Limit {
    let most = packed.saturating_mul(200).clamp(256_000_000, 8_000_000_000);
    limit(most, "unpacked bytes for a compressed file of its size")
}

#[test]
fn a_refusal_states_the_limit() {
    assert_eq!(FACE_CORNERS.check(200_000), Ok(()));
    let error = FACE_CORNERS.check(200_001).unwrap_err();
    assert_eq!(error.message, "The model is past the limit of 200,000 corners in one face.");
    assert_eq!([999, 1000, 16_000_000].map(grouped), ["999", "1,000", "16,000,000"]);
}
