//! Pieces as they outlive the worker: once, outside wasm memory, which never shrinks.

use bytemuck::Pod;
use glam::DVec3;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;

use crate::mesh::{Bounds, Indices, Piece, Primitive};
use crate::prelude::*;

/// One of a piece's arrays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Positions,
    Normals,
    Uvs,
    Colours,
    PositionIds,
    Indices,
    Edges,
    Spans,
}

#[derive(Clone)]
pub struct StoredPiece {
    pub primitive: Primitive,
    pub has_long_indices: bool,
    pub origin: DVec3,
    pub bounds: Bounds,
    /// The bytes of each [`Column`].
    pub columns: Array,
}

/// Copies values out of wasm memory.
pub fn to_bytes<T: Pod>(values: &[T]) -> Uint8Array {
    Uint8Array::from(bytemuck::cast_slice::<T, u8>(values))
}

/// Copies values into wasm memory.
pub fn from_bytes<T: Pod>(bytes: &Uint8Array) -> Vec<T> {
    let mut values = vec![T::zeroed(); bytes.length() as usize / size_of::<T>()];
    bytes.copy_to(bytemuck::cast_slice_mut(&mut values));
    values
}

impl StoredPiece {
    pub fn new(piece: &Piece) -> Self {
        let (has_long_indices, indices) = match &piece.indices {
            Indices::Short(indices) => (false, to_bytes(indices)),
            Indices::Long(indices) => (true, to_bytes(indices)),
        };
        let columns = [
            to_bytes(&piece.positions),
            to_bytes(&piece.normals),
            to_bytes(&piece.uvs),
            to_bytes(&piece.colours),
            to_bytes(&piece.position_ids),
            indices,
            to_bytes(&piece.edges),
            to_bytes(&piece.spans),
        ];
        Self {
            primitive: piece.primitive,
            has_long_indices,
            origin: piece.origin,
            bounds: piece.bounds,
            columns: columns.iter().collect(),
        }
    }

    pub fn column(&self, column: Column) -> Uint8Array {
        self.columns.get(column as u32).unchecked_into()
    }

    pub fn read<T: Pod>(&self, column: Column) -> Vec<T> {
        from_bytes(&self.column(column))
    }

    pub fn index_bytes(&self) -> u32 {
        if self.has_long_indices { 4 } else { 2 }
    }

    pub fn index_count(&self) -> u32 {
        self.column(Column::Indices).length() / self.index_bytes()
    }

    /// The positions, indices and spans alone.
    pub fn shape(&self) -> Piece {
        Piece {
            primitive: self.primitive,
            origin: self.origin,
            bounds: self.bounds,
            positions: self.read(Column::Positions),
            indices: if self.has_long_indices {
                Indices::Long(self.read(Column::Indices))
            } else {
                Indices::Short(self.read(Column::Indices))
            },
            spans: self.read(Column::Spans),
            ..Piece::default()
        }
    }

    pub fn to_piece(&self) -> Piece {
        Piece {
            normals: self.read(Column::Normals),
            uvs: self.read(Column::Uvs),
            colours: self.read(Column::Colours),
            position_ids: self.read(Column::PositionIds),
            edges: self.read(Column::Edges),
            ..self.shape()
        }
    }
}
