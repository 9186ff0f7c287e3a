//! Tells from its first bytes what a file is, whatever its name or type says.

use super::error::{Code, Result};

/// How many bytes are enough to tell.
pub const HEAD_BYTES: usize = 512;

/// How a file is wrapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapping {
    /// Not at all.
    None,
    /// As one gzipped file.
    Gzip,
    /// As an archive of several.
    Zip,
    /// As UTF-16 with a byte-order mark. Holds the encoding's label.
    Utf16(&'static str),
}

/// The wrapping of the file that starts with `head`.
pub fn wrapping(head: &[u8]) -> Wrapping {
    match head {
        [0x1F, 0x8B, ..] => Wrapping::Gzip,
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Wrapping::Zip,
        [0xFF, 0xFE, ..] => Wrapping::Utf16("utf-16le"),
        [0xFE, 0xFF, ..] => Wrapping::Utf16("utf-16be"),
        _ => Wrapping::None,
    }
}

fn first_text(head: &[u8]) -> &[u8] {
    head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(head).trim_ascii_start()
}

/// Whether this is HTML or XML, which is how servers answer for a file that they lack.
pub fn is_web_page(head: &[u8]) -> bool {
    first_text(head).starts_with(b"<")
}

/// A kind of text file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Text {
    /// A model.
    Obj,
    /// A material library.
    Mtl,
}

/// The kind of file whose first statement is in `head`.
pub fn text(head: &[u8]) -> Option<Text> {
    let mut lines = first_text(head).split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let statement = lines.find(|line| !matches!(line, [] | [b'#', ..]))?;
    match &statement.split(u8::is_ascii_whitespace).next()?.to_ascii_lowercase()[..] {
        b"mtllib" | b"usemtl" | b"o" | b"g" | b"s" | b"v" | b"vt" | b"vn" => Some(Text::Obj),
        b"newmtl" => Some(Text::Mtl),
        _ => None,
    }
}

/// Refuses a file that is plainly something else than OBJ, and says what it is.
pub fn expect_obj(head: &[u8]) -> Result<()> {
    const EXPORT: &str = "Export the model as OBJ.";
    const UNPACK: &str = "Unpack it, or pack it as a zip.";
    const TOGETHER: &str = "Open it together with its OBJ file.";
    const KINDS: [(&[u8], &str, &str); 13] = [
        (b"<", "a web page or XML", "Download the model itself, with a raw or direct link."),
        (b"version https://git-lfs", "a Git LFS pointer", "Run “git lfs pull” to get the model."),
        (b"Kaydara FBX", "an FBX file", EXPORT),
        (b"; FBX", "an FBX file", EXPORT),
        (b"glTF", "a GLB file", EXPORT),
        (b"{", "JSON, glTF or rich text", EXPORT),
        (b"solid", "an STL file", EXPORT),
        (b"ply", "a PLY file", EXPORT),
        (b"BLENDER", "a Blender file", EXPORT),
        (b"Rar!", "a RAR archive", UNPACK),
        (b"7z\xBC\xAF", "a 7z archive", UNPACK),
        (b"\x89PNG", "an image", TOGETHER),
        (b"\xFF\xD8\xFF", "an image", TOGETHER),
    ];
    let refuse = |kind, advice| {
        Err(Code::NotObj.because(format!("This is {kind}, not an OBJ model. {advice}")))
    };
    let text = first_text(&head[..head.len().min(HEAD_BYTES)]);
    if let Some((_, kind, advice)) = KINDS.iter().find(|(start, ..)| text.starts_with(start)) {
        return refuse(*kind, *advice);
    }
    // NULs at the very end are padding, which text files have too.
    let unpadded = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    if unpadded.iter().filter(|&&byte| byte < b'\t').count() > 4 + unpadded.len() / 100 {
        return refuse(
            "binary data, or UTF-16 with no byte-order mark",
            "Export or save it as plain text.",
        );
    }
    Ok(())
}
