//! Paths as models write them: bytes, with either kind of slash.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode, percent_encode};

/// The part after the last slash.
pub fn file_name(path: &[u8]) -> &[u8] {
    path.rsplit(|&byte| byte == b'/' || byte == b'\\').next().unwrap_or(path)
}

/// The part up to and including the last slash.
pub fn folder(path: &[u8]) -> &[u8] {
    &path[..path.len() - file_name(path).len()]
}

/// `path` without `ending`, which may be in any case.
pub fn strip_ending<'a>(path: &'a [u8], ending: &str) -> Option<&'a [u8]> {
    let (rest, end) = path.split_at(path.len().checked_sub(ending.len())?);
    end.eq_ignore_ascii_case(ending.as_bytes()).then_some(rest)
}

/// `path` without the extension of its file name.
pub fn stem(path: &[u8]) -> &[u8] {
    let dot = file_name(path).iter().rposition(|&byte| byte == b'.');
    dot.map_or(path, |dot| &path[..folder(path).len() + dot])
}

/// Whether `path` ends in one of the extensions, in any case.
pub fn has_extension(path: &[u8], extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| strip_ending(path, extension).is_some())
}

/// Whether `path` is named as an OBJ file is.
pub fn is_model(path: &[u8]) -> bool {
    has_extension(path, &[".obj", ".obj.gz"])
}

/// Whether `path` names a drive, a network share, a home folder or a URL's scheme.
pub fn is_elsewhere(path: &[u8]) -> bool {
    let scheme = path.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    matches!(path, [b'/' | b'\\', b'/' | b'\\', ..] | [b'~', b'/', ..])
        || (scheme > 0 && matches!(path[scheme..], [b':', b'/' | b'\\', ..]))
}

/// Whether `path` is a URL of the web.
pub fn is_url(path: &[u8]) -> bool {
    path.starts_with(b"http://") || path.starts_with(b"https://")
}

/// `name` as seen from `folder`, with forward slashes and no needless `.` or `..`.
pub fn join(folder: &[u8], name: &[u8]) -> Vec<u8> {
    let is_slash = |byte: &u8| *byte == b'/' || *byte == b'\\';
    let folder = if name.first().is_some_and(is_slash) { b"/" } else { folder };
    let mut parts: Vec<&[u8]> = Vec::new();
    for part in folder.split(is_slash).chain(name.split(is_slash)) {
        match part {
            b"" | b"." => {}
            b".." if parts.last().is_some_and(|last| *last != b"..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    if folder.starts_with(b"/") {
        parts.insert(0, b"");
    }
    parts.join(&b'/')
}

/// A path as a relative URL. A file name is not a URL, so `#`, `%` and `?` stay part of it.
pub fn to_url(path: &[u8]) -> String {
    #[rustfmt::skip]
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.')
        .remove(b'~').remove(b'(').remove(b')').remove(b'!').remove(b',').remove(b'@').remove(b'=');
    percent_encode(path, ESCAPED).collect()
}

/// The bytes that a URL's path stands for.
pub fn from_url(url: &[u8]) -> Vec<u8> {
    percent_decode(url).collect()
}
