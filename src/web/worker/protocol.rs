//! What the page asks of a worker, and what it hears back.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, ImageBitmap};

use super::wire::{Wire, wire_as, wire_enums, wire_structs};
use crate::format::error::Error;
use crate::format::image::{Format, Header, Traits};
use crate::format::warning::Warnings;
use crate::load::Decoding;
use crate::mesh::{Bounds, Primitive, Summary};
use crate::render::store::{StoredPiece, from_bytes, to_bytes};
use crate::scene::surface::{Finish, Surface};
use crate::scene::texturing::{Textures, Usage};
use crate::web::io::file::Contents;
use crate::web::js;

pub enum Job {
    /// Read the model at a URL, with credentials or without.
    Fetch(String, bool),
    /// Read a model that is at hand.
    Read(Contents),
    /// Read an image's header.
    Probe(Contents),
    Decode(Encoded, Decoding),
    /// Make coarse copies of a piece, one for each cell size. The sizes stay the same for a worker.
    Simplify(StoredPiece, Vec<f32>),
    /// Keep a piece for one of the next two.
    Take(StoredPiece),
    Mark(Marking),
    /// Write a GLB of some models, with this orientation.
    Export(Vec<Exported>, [f64; 16]),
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

/// All of a model but its pieces. Names are parted by newlines.
pub struct Exported {
    pub name: String,
    pub pieces: u32,
    pub placement: [f64; 16],
    pub part_names: String,
    pub part_numbers: Uint8Array,
    /// 1 or 0, by the numbers that spans use.
    pub hidden_parts: Vec<u8>,
    pub material_names: String,
    pub surfaces: Vec<Surface>,
    pub images: Vec<Option<Encoded>>,
}

pub enum Reply {
    /// The first reply to a job that reads a model.
    Started,
    /// The model's URL after redirects.
    Answered(String),
    /// The share of the file that has been read.
    Progress(f64),
    Libraries(Vec<u8>, u32),
    /// The next materials: their names parted by newlines, and their lines.
    Materials(Vec<u8>, Uint8Array),
    Piece(StoredPiece),
    Normals(u32, Uint8Array),
    Colours(u32, Uint8Array),
    /// Lines or points to draw over a model, by the number of their colour.
    Marks(u32, StoredPiece),

    // Each of these is the last reply to its job.
    Read(Facts),
    /// The model turned out to be a zip.
    Zip(Blob),
    Probed(Encoded),
    Value(JsValue),
    Decoded(ImageBitmap, Traits),
    /// The coarse copies, and the area of each.
    Levels(Vec<StoredPiece>, Vec<f64>),
    Failed(Error),
}

impl Reply {
    /// For a job that gives a plain value.
    pub fn into_value(self) -> Result<JsValue, Error> {
        match self {
            Self::Value(value) => Ok(value),
            Self::Failed(error) => Err(error),
            _ => unreachable!("the job has another kind of reply"),
        }
    }

    pub fn is_last(&self) -> bool {
        matches!(
            self,
            Self::Read(_)
                | Self::Zip(_)
                | Self::Probed(_)
                | Self::Value(_)
                | Self::Decoded(..)
                | Self::Levels(..)
                | Self::Failed(_)
        )
    }
}

/// A [`Summary`] as the page needs it. Lists of parts stay packed, since there may be a million.
#[derive(Default)]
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
        let info = js::object(&[
            ("counts", to_bytes(&counts).into()),
            (
                "bounds",
                to_bytes(&[summary.bounds.min.to_array(), summary.bounds.max.to_array()]).into(),
            ),
            ("partNames", names.into()),
            ("partObjects", objects.into()),
            ("partTriangles", to_bytes(&triangles).into()),
            ("warnings", describe(&summary.warnings)),
        ]);
        Self { info, part_numbers: to_bytes(&numbers) }
    }
}

/// Warnings as plain objects.
pub fn describe(warnings: &Warnings) -> JsValue {
    let describe = |warning: &crate::format::warning::Warning| {
        js::object(&[
            ("code", warning.problem.code.into()),
            ("message", warning.message().into()),
            ("line", warning.line.into()),
            ("count", warning.count.into()),
        ])
    };
    warnings.iter().map(describe).collect::<js_sys::Array>().into()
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
    Exported { name, pieces, placement, part_names, part_numbers, hidden_parts, material_names, surfaces, images }
    Facts { info, part_numbers }
    Surface { colour, tint, opacity, finish, textures }
    Header { format, size, may_have_alpha }
    StoredPiece { primitive, has_long_indices, origin, bounds, columns }
    Traits { has_alpha, is_pixel_art, mean }
    Usage { as_colour, ignores_alpha, as_relief }
}

wire_enums! {
    Format { Web, Tga, Dds, Tiff }
    Primitive { Points, Lines, Triangles }
    Job { Fetch(url, credentials), Read(contents), Probe(contents), Decode(image, decoding), Simplify(piece, cells),
        Take(piece), Mark(marking), Export(models, orientation) }
    Marking { Polygons, Sharp, Faults }
    Reply {
        Started, Answered(url), Progress(share), Libraries(names, line), Materials(names, lines), Piece(piece),
        Normals(piece, normals), Colours(piece, colours), Read(facts), Zip(blob), Probed(image), Value(value), Marks(colour, piece),
        Decoded(image, traits), Levels(pieces, areas), Failed(error)
    }
}
