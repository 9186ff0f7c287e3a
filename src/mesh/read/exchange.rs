//! What a chunk's reader asks of the builder, and what it hears back.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::fans::NewFans;
use crate::format::column;
use crate::format::obj::{Counts, Elements, Lists, Smoothing};
use crate::format::warning::Warnings;
use crate::mesh::{PackedNormal, Piece};

/// A chunk makes these in this order, and skips any but the first and last that it does not need.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Add these to the file's lists.
    Append(Box<Addition>),
    /// Some of these elements may name what is broken or has not come.
    Mend(Batch),
    /// Give the positions at these indices.
    Gather {
        #[serde(with = "column")]
        ids: Vec<u32>,
        makes_normals: bool,
    },
    /// Add these to the file's fans.
    Join(NewFans),
    /// Hand out these pieces. This gets no answer.
    Finish(Outcome),
}

impl Request {
    pub const STAGES: usize = 5;

    pub fn stage(&self) -> usize {
        match self {
            Self::Append(_) => 0,
            Self::Mend(_) => 1,
            Self::Gather { .. } => 2,
            Self::Join(_) => 3,
            Self::Finish(_) => 4,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Appended(Context),
    /// Those that can be drawn now.
    Mended(Batch),
    Gathered(Gathered),
    Joined {
        /// The file's number for the chunk's fan 0.
        first: u32,
        /// The fan that each shared corner has joined.
        #[serde(with = "column")]
        shared: Vec<u32>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Addition {
    pub lists: Lists,
    #[serde(with = "column")]
    pub normals: Vec<PackedNormal>,
    /// Whether any position, UV or normal only keeps a slot.
    pub has_broken: bool,
    pub primitives: u64,
    pub warnings: Warnings,
}

/// What came before a chunk.
#[derive(Serialize, Deserialize)]
pub struct Context {
    pub lines: u32,
    pub counts: Counts,
    pub sections: Sections,
    /// As in [`Addition`], for all so far. Most files have none, and their corners need no look.
    pub has_broken: bool,
}

/// What is in force for a chunk's elements.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sections {
    pub states: Vec<State>,
    /// That of the file's first face that names a UV, or past every line.
    pub first_uv_line: u32,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct State {
    pub part: u32,
    pub material: u32,
    pub smoothing: Smoothing,
}

/// Elements whose lines and indices are the file's.
#[derive(Default, Serialize, Deserialize)]
pub struct Batch {
    pub elements: Elements,
    pub sections: Sections,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Gathered {
    pub origin: DVec3,
    #[serde(with = "column")]
    pub positions: Vec<DVec3>,
    /// Where normals are made, the newest fan at each position: see [`super::fans::SHARED`].
    #[serde(with = "column")]
    pub fans: Vec<u32>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    pub pieces: Vec<BarePiece>,
    pub faces: u32,
    pub warnings: Warnings,
}

/// A piece with indices in place of its UVs, normals and colours. A list of none is empty.
#[derive(Serialize, Deserialize)]
pub struct BarePiece {
    pub piece: Piece,
    #[serde(with = "column")]
    pub uv_ids: Vec<u32>,
    #[serde(with = "column")]
    pub normal_ids: Vec<u32>,
    /// Among a sample of its triangles or segments.
    pub longest_side: f64,
}
