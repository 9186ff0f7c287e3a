//! What the page asks of a worker, and what it hears back.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::wire::{Message, Wire, wire_as, wire_enums, wire_structs};
use crate::format::image::{Format, Header, Traits};
use crate::format::warning::Warnings;
use crate::load::Decoding;
use crate::mesh::{Bounds, Primitive, Summary};
use crate::prelude::*;
use crate::render::store::{Column, StoredPiece, from_bytes, to_bytes};
use crate::scene::surface::{Finish, Surface};
use crate::scene::texturing::{Textures, Usage};
use crate::web::io::file::Contents;
use crate::web::js;

/// What a message to a worker starts with. Each says what follows, and what [`Reply::Done`] then brings.
#[derive(Clone, Copy)]
pub enum Job {
    /// A model's URL, and whether to send credentials. Brings [`Facts`].
    Fetch,
    /// A model's [`Contents`]. Brings [`Facts`].
    Read,
    /// An image's [`Contents`]. Brings it [`Encoded`], or nothing if it is for the on-demand module.
    Probe,
    /// An [`Encoded`] image and its [`Decoding`]. Brings a bitmap and its [`Traits`].
    Decode,
    /// A piece, then cell sizes to the end, which stay the same for a worker. Brings a coarse copy
    /// and its area for each.
    Simplify,
    /// A piece to keep for one of the next two.
    Take,
    /// A [`Marking`]. Brings the mesh check's figures.
    Mark,
    /// The scene's orientation, then models to the end, as `Model::export` puts them. Brings a GLB.
    Export,
}

/// What a message from a worker starts with. The last three end their job.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    /// The first reply to a job that reads a model.
    Started,
    /// The model's URL after redirects.
    Answered,
    /// The share of the file that has been read.
    Progress,
    /// The names on an `mtllib` line, and its number.
    Libraries,
    /// The next materials: their names parted by newlines, and their lines.
    Materials,
    Piece,
    /// A piece's number, one of its columns, and that column's final bytes.
    Patch,
    /// The number of a colour, and a piece to draw over the model in it.
    Marks,
    /// The zip that the model turned out to be.
    Zip,
    Done,
    /// An error.
    Failed,
}

/// The start of the last reply to a job that went well.
pub fn done() -> Message {
    Message::of(Reply::Done)
}

/// An image that is ready for a decoder.
#[derive(Clone)]
pub struct Encoded {
    pub blob: Blob,
    pub header: Header,
}

/// Which edges to mark.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marking {
    Polygons,
    Sharp,
    Faults,
}

/// A [`Summary`] as the page needs it. Lists of parts stay packed, since there may be a million.
pub struct Facts {
    /// The fields of `RawInfo` in `www/element/info.ts` that the model's own file gives.
    pub info: JsValue,
    /// For each part that holds something, the number by which spans know it.
    pub part_numbers: Uint8Array,
}

impl Facts {
    pub fn new(summary: &Summary) -> Self {
        let (mut numbers, mut triangles, mut names, mut objects) =
            (Vec::new(), Vec::new(), String::new(), String::new());
        for (number, part) in
            summary.parts.iter().enumerate().filter(|(_, part)| part.holds_something)
        {
            numbers.push(number as u32);
            triangles.push(part.triangles);
            names.extend([part.name(), "\n"]);
            objects.extend([&part.object, "\n"]);
        }
        let counts =
            [summary.vertices, summary.faces, summary.triangles, summary.lines, summary.points];
        let info = js::object! {
            "counts": to_bytes(&counts),
            "bounds": to_bytes(&[summary.bounds.min.to_array(), summary.bounds.max.to_array()]),
            "partNames": names,
            "partObjects": objects,
            "partTriangles": to_bytes(&triangles),
            "warnings": describe(&summary.warnings),
        };
        Self { info, part_numbers: to_bytes(&numbers) }
    }
}

/// Warnings as plain objects.
pub fn describe(warnings: &Warnings) -> JsValue {
    let describe = |warning: &crate::format::warning::Warning| {
        js::object! {
            "code": warning.problem.code,
            "message": warning.message(),
            "line": warning.line,
            "count": warning.count,
        }
    };
    warnings.iter().map(describe).collect::<Array>().into()
}

wire_as! {
    Finish: Uint8Array = |value| to_bytes(&[*value]), from_bytes(&value)[0];
    Textures: Uint8Array = |value| to_bytes(&value.0), Textures(from_bytes(&value));
}

wire_structs! {
    Bounds { min, max }
    Contents { blob, is_deflated }
    Decoding { size, usage }
    Encoded { blob, header }
    Facts { info, part_numbers }
    Surface { colour, tint, opacity, finish, textures }
    Header { format, size, may_have_alpha }
    StoredPiece { primitive, has_long_indices, origin, bounds, columns }
    Traits { has_alpha, is_pixel_art, mean }
    Usage { as_colour, ignores_alpha, as_relief }
}

wire_enums! {
    Column { Positions, Normals, Uvs, Colours }
    Format { Web, Tga, Dds, Tiff }
    Job { Fetch, Read, Probe, Decode, Simplify, Take, Mark, Export }
    Marking { Polygons, Sharp, Faults }
    Primitive { Points, Lines, Triangles }
    Reply { Started, Answered, Progress, Libraries, Materials, Piece, Patch, Marks, Zip, Done, Failed }
}
