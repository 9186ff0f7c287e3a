//! A piece's buffers on the GPU.

use alloc::rc::Rc;
use core::cell::RefCell;

use web_sys::WebGlVertexArrayObject;

use super::Materials;
use super::gl::{Buffer, Gl, Owned};
use super::store::{Column, StoredPiece};
use crate::mesh::Primitive;
use crate::prelude::*;
use crate::scene::paint::{Arrangement, Batch, Paint, PartState};

/// The columns that are vertex attributes, by their location in `surface.vert`, each with its
/// number of components and their type.
const ATTRIBUTES: [(Column, i32, u32); 4] = [
    (Column::Positions, 3, Gl::FLOAT),
    (Column::Normals, 4, Gl::UNSIGNED_INT_2_10_10_10_REV),
    (Column::Uvs, 2, Gl::FLOAT),
    (Column::Colours, 4, Gl::UNSIGNED_BYTE),
];
const PAINT_COLOUR: u32 = 4;
const PAINT_SURFACE: u32 = 5;

pub struct GpuPiece {
    pub stored: StoredPiece,
    /// What to draw. Empty until the piece is painted.
    pub batches: Vec<Batch>,
    /// What the batches refer to. A model's pieces take new materials one at a time.
    pub(super) materials: Option<Rc<Materials>>,
    pub has_vertex_colours: bool,
    /// How much has been uploaded.
    pub bytes: u32,
    vertex_array: Owned<WebGlVertexArrayObject>,
    attributes: [Option<Buffer>; 4],
    indices: Buffer,
    /// The ranges of the stored indices that are on the GPU.
    runs: Vec<[u32; 2]>,
    paints: Option<Buffer>,
    /// The paint of every vertex, where there is no buffer.
    paint: Paint,
}

impl GpuPiece {
    pub fn new(gl: &Gl, stored: StoredPiece) -> Self {
        let all_indices = [0, stored.index_count()];
        let mut piece = Self {
            stored,
            batches: Vec::new(),
            materials: None,
            has_vertex_colours: false,
            bytes: all_indices[1] * 2,
            vertex_array: Owned::new(gl),
            attributes: Default::default(),
            indices: Buffer::new(gl),
            runs: vec![all_indices],
            paints: None,
            paint: Paint::default(),
        };
        ATTRIBUTES.iter().for_each(|&(column, ..)| piece.upload(gl, column));
        piece.indices.fill_from(Gl::ELEMENT_ARRAY_BUFFER, &piece.stored.column(Column::Indices));
        piece
    }

    pub fn shared(gl: &Gl, stored: StoredPiece) -> Rc<RefCell<Self>> {
        Rc::new(RefCell::new(Self::new(gl, stored)))
    }

    /// Replaces a provisional attribute.
    pub fn replace(&mut self, gl: &Gl, column: Column, bytes: js_sys::Uint8Array) {
        self.stored.columns.set(column as u32, bytes.into());
        self.upload(gl, column);
    }

    fn upload(&mut self, gl: &Gl, column: Column) {
        let (location, bytes) = (column as u32, self.stored.column(column));
        let (_, components, kind) = ATTRIBUTES[column as usize];
        gl.bind_vertex_array(self.vertex_array.get());
        let buffer = (bytes.length() > 0).then(|| Buffer::new(gl));
        if let Some(buffer) = &buffer {
            buffer.fill_from(Gl::ARRAY_BUFFER, &bytes);
            gl.vertex_attrib_pointer_with_i32(location, components, kind, kind != Gl::FLOAT, 0, 0);
        }
        self.bytes += bytes.length();
        set_enabled(gl, location, buffer.is_some());
        self.attributes[column as usize] = buffer;
        self.has_vertex_colours = self.attributes[Column::Colours as usize].is_some();
    }

    /// Fills the per-vertex material colours, and orders the indices into batches.
    pub fn paint(&mut self, gl: &Gl, materials: &Rc<Materials>, parts: &[PartState]) {
        let Arrangement { runs, batches, paints } =
            materials.palette.arrange(&self.stored.read(Column::Spans), parts);
        gl.bind_vertex_array(self.vertex_array.get());
        (self.batches, self.materials) = (batches, Some(materials.clone()));
        self.paint = paints.first().copied().unwrap_or_default();
        self.paints = (paints.len() > 1).then(|| Buffer::new(gl));
        if let Some(buffer) = &self.paints {
            buffer.fill(Gl::ARRAY_BUFFER, bytemuck::cast_slice(&paints));
            let stride = size_of::<Paint>() as i32;
            gl.vertex_attrib_pointer_with_i32(PAINT_COLOUR, 4, Gl::UNSIGNED_BYTE, true, stride, 0);
            gl.vertex_attrib_pointer_with_i32(
                PAINT_SURFACE,
                4,
                Gl::UNSIGNED_BYTE,
                false,
                stride,
                4,
            );
        }
        set_enabled(gl, PAINT_COLOUR, self.paints.is_some());
        set_enabled(gl, PAINT_SURFACE, self.paints.is_some());

        if runs != self.runs && !runs.is_empty() {
            let (stored, width) =
                (self.stored.read::<u8>(Column::Indices), self.stored.index_bytes());
            let mut arranged = Vec::with_capacity(stored.len());
            for [start, end] in &runs {
                arranged
                    .extend_from_slice(&stored[(start * width) as usize..(end * width) as usize]);
            }
            self.indices.fill(Gl::ELEMENT_ARRAY_BUFFER, &arranged);
            self.runs = runs;
        }
    }

    /// How many points, segments or triangles a batch has.
    pub fn primitives(&self, batch: &Batch) -> f64 {
        f64::from((batch.indices[1] - batch.indices[0]) / self.stored.primitive as u32)
    }

    /// Draws a range of the arranged indices. Lines are drawn `line_copies` times.
    pub fn draw(&self, gl: &Gl, [start, end]: [u32; 2], line_copies: i32) {
        gl.bind_vertex_array(self.vertex_array.get());
        if self.paints.is_none() {
            for (location, bytes, full) in
                [(PAINT_COLOUR, self.paint.colour, 255.0), (PAINT_SURFACE, self.paint.surface, 1.0)]
            {
                let [x, y, z, w] = bytes.map(|byte| f32::from(byte) / full);
                gl.vertex_attrib4f(location, x, y, z, w);
            }
        }
        let (mode, copies) = match self.stored.primitive {
            Primitive::Points => (Gl::POINTS, 1),
            Primitive::Lines => (Gl::LINES, line_copies),
            Primitive::Triangles => (Gl::TRIANGLES, 1),
        };
        let kind = if self.stored.has_long_indices { Gl::UNSIGNED_INT } else { Gl::UNSIGNED_SHORT };
        let (count, offset) = ((end - start) as i32, (start * self.stored.index_bytes()) as i32);
        if copies > 1 {
            gl.draw_elements_instanced_with_i32(mode, count, kind, offset, copies);
        } else {
            gl.draw_elements_with_i32(mode, count, kind, offset);
        }
    }
}

/// Makes attributes that a piece lacks read as zero, which the shader takes for none.
pub fn reset_absent_attributes(gl: &Gl) {
    for column in [Column::Normals, Column::Uvs, Column::Colours] {
        gl.vertex_attrib4f(column as u32, 0.0, 0.0, 0.0, 0.0);
    }
}

fn set_enabled(gl: &Gl, location: u32, is_enabled: bool) {
    if is_enabled {
        gl.enable_vertex_attrib_array(location);
    } else {
        gl.disable_vertex_attrib_array(location);
    }
}
