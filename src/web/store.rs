//! Pieces as they outlive the worker: once, outside wasm memory, which never shrinks.

use std::marker::PhantomData;

use bytemuck::Pod;
use glam::DVec3;
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};

use super::js::Js;
use crate::mesh::{Bounds, Indices, PackedNormal, Piece, Primitive, Span};

/// A list outside wasm memory. A clone shares its bytes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Packed<T> {
    pub bytes: Js<Uint8Array>,
    items: PhantomData<T>,
}

impl<T: Pod> Packed<T> {
    pub fn new(items: &[T]) -> Self {
        Self { bytes: Js(bytemuck::cast_slice::<T, u8>(items).into()), items: PhantomData }
    }

    pub fn to_vec(&self) -> Vec<T> {
        let mut items = vec![T::zeroed(); self.bytes.length() as usize / size_of::<T>()];
        self.bytes.copy_to(bytemuck::cast_slice_mut(&mut items));
        items
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum StoredIndices {
    Short(Packed<u16>),
    Long(Packed<u32>),
}

/// A [`Piece`] without its position ids.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredPiece {
    pub primitive: Primitive,
    pub origin: DVec3,
    pub bounds: Bounds,
    pub positions: Packed<[f32; 3]>,
    pub remainders: Packed<[f32; 3]>,
    pub normals: Packed<PackedNormal>,
    pub uvs: Packed<[f32; 2]>,
    pub colours: Packed<[u8; 4]>,
    pub indices: StoredIndices,
    edges: Packed<u8>,
    pub spans: Packed<Span>,
}

impl StoredPiece {
    pub fn new(piece: &Piece) -> Self {
        Self {
            primitive: piece.primitive,
            origin: piece.origin,
            bounds: piece.bounds,
            positions: Packed::new(&piece.positions),
            remainders: Packed::new(&piece.remainders),
            normals: Packed::new(&piece.normals),
            uvs: Packed::new(&piece.uvs),
            colours: Packed::new(&piece.colours),
            indices: match &piece.indices {
                Indices::Short(indices) => StoredIndices::Short(Packed::new(indices)),
                Indices::Long(indices) => StoredIndices::Long(Packed::new(indices)),
            },
            edges: Packed::new(&piece.edges),
            spans: Packed::new(&piece.spans),
        }
    }

    /// The positions, indices and spans alone.
    pub fn shape(&self) -> Piece {
        Piece {
            primitive: self.primitive,
            origin: self.origin,
            bounds: self.bounds,
            positions: self.positions.to_vec(),
            remainders: self.remainders.to_vec(),
            indices: match &self.indices {
                StoredIndices::Short(indices) => Indices::Short(indices.to_vec()),
                StoredIndices::Long(indices) => Indices::Long(indices.to_vec()),
            },
            spans: self.spans.to_vec(),
            ..Piece::default()
        }
    }

    pub fn to_piece(&self) -> Piece {
        Piece {
            normals: self.normals.to_vec(),
            uvs: self.uvs.to_vec(),
            colours: self.colours.to_vec(),
            edges: self.edges.to_vec(),
            ..self.shape()
        }
    }
}
