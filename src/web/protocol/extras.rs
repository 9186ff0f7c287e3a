//! The jobs of the on-demand module.

use glam::DMat4;
use js_sys::JsString;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use web_sys::Blob;

use super::{Decoded, Encoded, ReplyTo};
use crate::load::Decoding;
use crate::mesh::Mark;
use crate::scene::surface::Surface;
use crate::web::js::Js;
use crate::web::store::{Packed, StoredPiece};

#[derive(Serialize, Deserialize)]
pub enum ExtrasJob {
    /// Decodes an image of a format that browsers lack, or one whose clear texels they spoil.
    Decode(Encoded, Decoding, ReplyTo<Decoded>),
    /// Keeps a piece for the next `Mark` or `AddModel`.
    Keep(StoredPiece, ReplyTo<()>),
    /// Checks the mesh, and draws the edges that have these marks.
    Mark(Vec<Mark>, ReplyTo<Marking>),
    /// Adds a model to what `Export` gives.
    AddModel(ExportedModel, ReplyTo<()>),
    Export {
        orientation: DMat4,
        reply_to: ReplyTo<Js<Blob>>,
    },
}

/// News of a mesh that is being marked.
#[derive(Serialize, Deserialize)]
pub enum Marking {
    Piece(Mark, StoredPiece),
    Done(MeshCheck),
}

/// What `model.check()` found, in the file's units. Vertices at the same place count as one.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct MeshCheck {
    pub area: f64,
    /// `null` unless the faces enclose a volume.
    pub volume: Option<f64>,
    pub open_edges: u32,
    pub non_manifold_edges: u32,
    /// Edges whose two faces disagree on which side is the front.
    pub inconsistent_edges: u32,
    pub degenerate_faces: u32,
    /// Sets of faces that hang together by their edges.
    pub shells: u32,
    /// Closed shells that bound a hollow, which `volume` leaves out.
    pub cavities: u32,
    /// Closed shells that face the wrong way, as a mirrored part does.
    pub inside_out_shells: u32,
}

/// All that a GLB needs of a model besides its pieces.
#[derive(Serialize, Deserialize)]
pub struct ExportedModel {
    pub name: String,
    pub placement: DMat4,
    pub flips_v: bool,
    /// For each part that holds something, the number by which spans know it.
    pub part_numbers: Packed<u32>,
    /// The names of those parts, parted by newlines.
    pub part_names: Js<JsString>,
    /// By the numbers that spans use: 1 for a part that is hidden.
    pub hidden_parts: Packed<u8>,
    /// By the numbers that spans use: each material's name and surface.
    pub materials: Vec<(String, Surface)>,
    /// By the ids that surfaces use.
    pub images: Vec<Option<Encoded>>,
}
