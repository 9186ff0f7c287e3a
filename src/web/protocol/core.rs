//! The jobs of the viewer's own module.

use serde::{Deserialize, Serialize};
use web_sys::{Blob, MessagePort};

use super::{Decoded, Delivery, Encoded, ReplyTo};
use crate::load::Decoding;
use crate::mesh::{Bounds, PackedNormal, Span};
use crate::web::io::contents::Contents;
use crate::web::io::fetch::Requester;
use crate::web::js::Js;
use crate::web::store::{Packed, StoredPiece};
use crate::web::summary::Geometry;

#[derive(Serialize, Deserialize)]
pub enum CoreJob {
    /// With the number of cores that helpers may have.
    Read(Origin, u32, ReplyTo<Reading>),
    /// Helps with another worker's `Read`, until the session ends.
    Help([Js<MessagePort>; 2], ReplyTo<()>),
    /// Reads an image's header.
    Probe(Contents, ReplyTo<Encoded>),
    /// Decodes an image of a format that the browser has.
    Decode(Encoded, Decoding, Delivery, ReplyTo<Decoded>),
    /// Takes a file out of a zip.
    Unpack(Contents, ReplyTo<Js<Blob>>),
    /// Makes a copy for each cell size. Those must stay the same through a session.
    Simplify { piece: StoredPiece, cell_sizes: Packed<f32>, reply_to: ReplyTo<Vec<CoarsePiece>> },
}

/// Where a model is read from.
#[derive(Serialize, Deserialize)]
pub enum Origin {
    Server { url: String, requester: Requester },
    File(Contents),
}

/// News of a model that is being read. `Zip` and `Done` end it.
#[derive(Serialize, Deserialize)]
pub enum Reading {
    /// The worker has begun, or a busy server has told it to try again.
    Started,
    /// The server has answered from this URL, after any redirects.
    Answered {
        url: String,
    },
    Progress {
        share: f64,
    },
    /// An `mtllib` line.
    Libraries {
        names: Packed<u8>,
        line: u32,
    },
    /// The next materials in use, with their names parted by newlines.
    Materials {
        names: Packed<u8>,
        lines: Packed<u32>,
    },
    /// The ports for a `Help` job.
    WantsHelp([Js<MessagePort>; 2]),
    /// Points to show in place of the last such, until there are pieces.
    Sketch(StoredPiece),
    Piece(StoredPiece),
    Normals {
        piece: usize,
        normals: Packed<PackedNormal>,
    },
    Colours {
        piece: usize,
        colours: Packed<[u8; 4]>,
    },
    Uvs {
        piece: usize,
        uvs: Packed<[f32; 2]>,
        spans: Packed<Span>,
    },
    /// An `mtl::Embedded`.
    Embedded {
        text: Packed<u8>,
        lines: Packed<u32>,
    },
    /// The model has turned out to be a zip.
    Zip(Js<Blob>),
    Done {
        geometry: Geometry,
        bulk: Bounds,
    },
}

#[derive(Serialize, Deserialize)]
pub struct CoarsePiece {
    pub piece: StoredPiece,
    pub area: f64,
}
