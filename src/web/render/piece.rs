//! A piece's buffers on the GPU.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Object, Uint8Array};
use web_sys::WebGlVertexArrayObject;

use super::Materials;
use super::gl::{Buffer, Gl, Owned};
use crate::mesh::Primitive;
use crate::scene::paint::{Arrangement, Batch, Paint, PartState};
use crate::web::store::{StoredIndices, StoredPiece};

pub type SharedPiece = Rc<RefCell<GpuPiece>>;

/// A piece's vertex attributes, by their location in `surface.vert`, each with its number of
/// components and their type. All but the first may be empty.
fn attributes(piece: &StoredPiece) -> [(&Uint8Array, i32, u32); 5] {
    [
        (&piece.positions.bytes, 3, Gl::FLOAT),
        (&piece.remainders.bytes, 3, Gl::FLOAT),
        (&piece.normals.bytes, 4, Gl::UNSIGNED_INT_2_10_10_10_REV),
        (&piece.uvs.bytes, 2, Gl::FLOAT),
        (&piece.colours.bytes, 4, Gl::UNSIGNED_BYTE),
    ]
}

/// A piece's indices, the bytes in each, and their type.
fn indices(piece: &StoredPiece) -> (&Uint8Array, u32, u32) {
    match &piece.indices {
        StoredIndices::Short(indices) => (&indices.bytes, 2, Gl::UNSIGNED_SHORT),
        StoredIndices::Long(indices) => (&indices.bytes, 4, Gl::UNSIGNED_INT),
    }
}

const PAINT_COLOUR: u32 = 5;
const PAINT_SURFACE: u32 = 6;

pub struct GpuPiece {
    pub stored: StoredPiece,
    /// What to draw. Empty until the piece is painted.
    pub batches: Vec<Batch>,
    /// What the batches refer to. A model's pieces take new materials one at a time.
    pub(super) materials: Option<Rc<Materials>>,
    vertex_array: Owned<WebGlVertexArrayObject>,
    attributes: [Option<Buffer>; 5],
    indices: Buffer,
    /// The ranges of the stored indices that are on the GPU.
    runs: Vec<[u32; 2]>,
    paints: Option<Buffer>,
    /// The paint of every vertex, where there is no buffer.
    paint: Paint,
}

impl GpuPiece {
    pub fn new(gl: &Gl, stored: StoredPiece) -> SharedPiece {
        let mut piece = Self {
            stored,
            batches: Vec::new(),
            materials: None,
            vertex_array: Owned::new(gl),
            attributes: Default::default(),
            indices: Buffer::new(gl),
            runs: Vec::new(),
            paints: None,
            paint: Paint::default(),
        };
        (0..piece.attributes.len()).for_each(|location| piece.upload(gl, location));
        piece.indices.fill_from(Gl::ELEMENT_ARRAY_BUFFER, indices(&piece.stored).0);
        piece.runs.push([0, piece.index_count()]);
        Rc::new(RefCell::new(piece))
    }

    /// Takes the same piece with some of its attributes replaced.
    pub fn update(&mut self, gl: &Gl, stored: StoredPiece) {
        let old = std::mem::replace(&mut self.stored, stored);
        for (location, (bytes, ..)) in attributes(&old).into_iter().enumerate() {
            if !Object::is(bytes, attributes(&self.stored)[location].0) {
                self.upload(gl, location);
            }
        }
    }

    fn upload(&mut self, gl: &Gl, location: usize) {
        let (bytes, components, kind) = attributes(&self.stored)[location];
        gl.bind_vertex_array(self.vertex_array.get());
        self.attributes[location] = (bytes.length() > 0).then(|| {
            let buffer = Buffer::new(gl);
            buffer.fill_from(Gl::ARRAY_BUFFER, bytes);
            let is_normalised = kind != Gl::FLOAT;
            gl.vertex_attrib_pointer_with_i32(
                location as u32,
                components,
                kind,
                is_normalised,
                0,
                0,
            );
            buffer
        });
        set_enabled(gl, location as u32, self.attributes[location].is_some());
    }

    pub fn index_count(&self) -> u32 {
        let (bytes, width, _) = indices(&self.stored);
        bytes.length() / width
    }

    pub fn has_vertex_colours(&self) -> bool {
        let [.., colours] = &self.attributes;
        colours.is_some()
    }

    /// About how much of the GPU's memory it takes.
    pub fn bytes(&self) -> u64 {
        let columns = attributes(&self.stored).map(|(bytes, ..)| bytes);
        columns
            .iter()
            .chain([&indices(&self.stored).0])
            .map(|bytes| u64::from(bytes.length()))
            .sum()
    }

    /// Fills the per-vertex material colours, and orders the indices into batches.
    pub fn paint(&mut self, gl: &Gl, materials: &Rc<Materials>, parts: &[PartState]) {
        let Arrangement { runs, batches, paints } =
            materials.palette.arrange(&self.stored.spans.to_vec(), parts);
        gl.bind_vertex_array(self.vertex_array.get());
        (self.batches, self.materials) = (batches, Some(materials.clone()));
        self.paint = paints.first().copied().unwrap_or_default();
        self.paints = (paints.len() > 1).then(|| Buffer::new(gl));
        if let Some(buffer) = &self.paints {
            buffer.fill(Gl::ARRAY_BUFFER, bytemuck::cast_slice(&paints));
            let (stride, kind) = (size_of::<Paint>() as i32, Gl::UNSIGNED_BYTE);
            gl.vertex_attrib_pointer_with_i32(PAINT_COLOUR, 4, kind, true, stride, 0);
            gl.vertex_attrib_pointer_with_i32(PAINT_SURFACE, 4, kind, false, stride, 4);
        }
        set_enabled(gl, PAINT_COLOUR, self.paints.is_some());
        set_enabled(gl, PAINT_SURFACE, self.paints.is_some());

        if runs != self.runs && !runs.is_empty() {
            let (bytes, width, _) = indices(&self.stored);
            let stored = bytes.to_vec();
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
        let (_, width, kind) = indices(&self.stored);
        let (count, offset) = ((end - start) as i32, (start * width) as i32);
        if copies > 1 {
            gl.draw_elements_instanced_with_i32(mode, count, kind, offset, copies);
        } else {
            gl.draw_elements_with_i32(mode, count, kind, offset);
        }
    }
}

/// Makes attributes that a piece lacks read as zero, which the shader takes for none.
pub fn reset_absent_attributes(gl: &Gl) {
    (1..PAINT_COLOUR).for_each(|location| gl.vertex_attrib4f(location, 0.0, 0.0, 0.0, 0.0));
}

fn set_enabled(gl: &Gl, location: u32, is_enabled: bool) {
    if is_enabled {
        gl.enable_vertex_attrib_array(location);
    } else {
        gl.disable_vertex_attrib_array(location);
    }
}
