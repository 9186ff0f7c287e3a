//! Texture statements and their options.

use serde::Serialize;

use crate::format::text::{Cursor, lowercase};

/// What a texture controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Slot {
    /// `map_Kd`
    #[serde(rename = "color")]
    Colour,
    /// `map_d`
    Opacity,
    /// `map_Ks`
    Specular,
    /// `map_Ns`
    Shininess,
    /// `map_Ke`
    Emissive,
    /// `map_Ka`
    Ambient,
    /// `map_ao`
    Occlusion,
    /// `bump` or `map_Bump`, which may hold heights or normals.
    Bump,
    /// `norm`
    Normal,
    /// `map_Pr`
    Roughness,
    /// `map_Pm`
    Metallic,
    /// `map_Ps`
    Sheen,
    /// `disp`
    Displacement,
    /// `decal`
    Decal,
    /// `refl`
    Reflection,
    /// Any other `map_` statement.
    Other,
}

impl Slot {
    pub(super) fn named(keyword: &[u8]) -> Option<Self> {
        let bare = keyword.strip_prefix(b"map_");
        Some(match bare.unwrap_or(keyword) {
            b"kd" => Self::Colour,
            b"d" | b"opacity" => Self::Opacity,
            b"ks" => Self::Specular,
            b"ns" => Self::Shininess,
            b"ke" => Self::Emissive,
            b"ka" => Self::Ambient,
            b"ao" => Self::Occlusion,
            b"bump" => Self::Bump,
            b"norm" | b"normal" | b"kn" => Self::Normal,
            b"pr" => Self::Roughness,
            b"pm" => Self::Metallic,
            b"ps" => Self::Sheen,
            b"disp" => Self::Displacement,
            b"decal" => Self::Decal,
            b"refl" => Self::Reflection,
            _ => bare.map(|_| Self::Other)?,
        })
    }
}

/// Which part of an image gives a single value, from `-imfchan`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// `r`
    Red,
    /// `g`
    Green,
    /// `b`
    Blue,
    /// `m`, the matte.
    Alpha,
    /// `l`
    Luminance,
}

/// One texture statement.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// What it controls.
    pub slot: Slot,
    /// The file as the library spells it.
    pub file: Vec<u8>,
    /// The statement's line.
    pub line: u32,
    /// `-o`
    pub offset: [f32; 2],
    /// `-s`
    pub scale: [f32; 2],
    /// `-clamp on`
    pub clamp: bool,
    /// `-bm`
    pub strength: f32,
    /// `-mm`: a base that is added to each value, and a gain that multiplies it first.
    pub range: [f32; 2],
    /// `-imfchan`
    pub channel: Option<Channel>,
}

impl Map {
    /// A statement with no options.
    pub fn new(slot: Slot, file: Vec<u8>, line: u32) -> Self {
        let (offset, scale, range) = ([0.0; 2], [1.0; 2], [0.0, 1.0]);
        Self { slot, file, line, offset, scale, clamp: false, strength: 1.0, range, channel: None }
    }
}

/// Reads the options and the name, in either order. Gives nothing if no file is named.
pub(super) fn read(slot: Slot, cursor: &mut Cursor) -> Option<Map> {
    let mut map = Map::new(slot, Vec::new(), cursor.line);
    while option(&mut map, cursor) {}

    // Maya writes options after the name, which may itself hold spaces.
    let (start, mut ahead) = (*cursor, *cursor);
    map.file = cursor.file_names();
    while !ahead.word().is_empty() {
        let name = ahead.since(&start).trim_ascii();
        if name.len() < map.file.len() && option(&mut map, &mut ahead) {
            while option(&mut map, &mut ahead) {}
            map.file = name.to_vec();
            break;
        }
    }
    // Blender writes a dot for an image that has no file.
    (!matches!(map.file[..], [] | [b'.'])).then_some(map)
}

/// Reads one option if one comes next.
fn option(map: &mut Map, cursor: &mut Cursor) -> bool {
    let mut ahead = *cursor;
    let mut buffer = [0; 12];
    match lowercase(ahead.word(), &mut buffer) {
        b"-o" => values(&mut ahead, &mut map.offset, 3),
        b"-s" => values(&mut ahead, &mut map.scale, 3),
        b"-mm" => values(&mut ahead, &mut map.range, 2),
        b"-bm" => values(&mut ahead, std::slice::from_mut(&mut map.strength), 1),
        b"-t" => values(&mut ahead, &mut [], 3),
        b"-boost" | b"-texres" => values(&mut ahead, &mut [], 1),
        b"-clamp" => map.clamp = ahead.word().eq_ignore_ascii_case(b"on"),
        b"-imfchan" => {
            map.channel = match ahead.word().first().map(u8::to_ascii_lowercase) {
                Some(b'r') => Some(Channel::Red),
                Some(b'g') => Some(Channel::Green),
                Some(b'b') => Some(Channel::Blue),
                Some(b'm') => Some(Channel::Alpha),
                Some(b'l') => Some(Channel::Luminance),
                _ => None,
            }
        }
        b"-blendu" | b"-blendv" | b"-cc" | b"-type" | b"-colorspace" => _ = ahead.word(),
        _ => return false,
    }
    *cursor = ahead;
    true
}

/// Reads up to `most` numbers, and keeps as many as `kept` holds.
fn values(cursor: &mut Cursor, kept: &mut [f32], most: usize) {
    for index in 0..most {
        let mut ahead = *cursor;
        let Some(value) = super::scalar(&mut ahead) else {
            return;
        };
        *cursor = ahead;
        if let Some(kept) = kept.get_mut(index) {
            *kept = value;
        }
    }
}
