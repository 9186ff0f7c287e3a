//! One model on the page's thread: its data, the files that it came from, and its copy on the GPU.

mod data;
pub mod describe;
mod gpu;
mod sources;

use std::cell::RefCell;
use std::rc::Rc;

pub use data::{Data, spacing};
pub use gpu::{Gpu, Level, Overlay, Textures};
pub use sources::{File, Files, ImageFiles, Sources, no_files};

use super::render::{Gl, GpuPiece, SharedPiece};
use super::store::StoredPiece;
use crate::scene::surface::Surface;

pub type Shared<T> = Rc<RefCell<T>>;

pub struct Model {
    pub data: Data,
    pub sources: Sources,
    pub gpu: Gpu,
    pub is_loading: bool,
    /// Set whenever it would look different, for its view to clear.
    pub is_changed: bool,
}

impl Model {
    pub fn new(sources: Sources) -> Shared<Self> {
        let (data, gpu) = (Data::default(), Gpu::new());
        Rc::new(RefCell::new(Self { data, sources, gpu, is_loading: true, is_changed: true }))
    }

    pub fn add_piece(&mut self, gl: &Gl, piece: StoredPiece) {
        self.gpu.add_piece(gl, piece.clone());
        self.data.add_piece(piece);
    }

    /// Takes points to show until there are pieces.
    pub fn set_sketch(&mut self, gl: &Gl, sketch: StoredPiece) {
        self.data.measure_sketch(&sketch);
        let sketch = GpuPiece::new(gl, sketch);
        self.gpu.paint(gl, &sketch, &self.data.parts);
        (self.gpu.sketch, self.is_changed) = (Some(sketch), true);
    }

    /// Replaces a piece's provisional attributes.
    pub fn patch_piece(&mut self, gl: &Gl, index: usize, patch: impl FnOnce(&mut StoredPiece)) {
        patch(&mut self.data.pieces[index]);
        self.gpu.pieces[index].borrow_mut().update(gl, self.data.pieces[index].clone());
    }

    /// Takes new materials, with which the pieces must then be painted. Other textures are freed.
    pub fn set_surfaces(&mut self, gl: &Gl, surfaces: Vec<Option<Surface>>, textures: &Textures) {
        self.gpu.keep_textures(&surfaces, textures);
        self.data.surfaces = surfaces;
        self.gpu.set_materials(gl, self.data.shown_surfaces());
    }

    /// Paints what has come so far, and tells whether any of it can be drawn.
    pub fn preview(
        &mut self,
        gl: &Gl,
        surfaces: Vec<Option<Surface>>,
        textures: &Textures,
    ) -> bool {
        // More materials change nothing that is painted already.
        let painted = if surfaces.starts_with(&self.data.surfaces) { self.gpu.painted } else { 0 };
        let is_blank = |piece: &SharedPiece| piece.borrow().batches.is_empty();
        if painted < self.gpu.pieces.len() || self.gpu.sketch.as_ref().is_some_and(is_blank) {
            self.set_surfaces(gl, surfaces, textures);
            self.paint_from(gl, painted);
        }
        !self.gpu.pieces.iter().chain(&self.gpu.sketch).all(is_blank)
    }

    /// Brings the GPU up to date with the materials and parts, but for the pieces before `first`.
    pub fn paint_from(&mut self, gl: &Gl, first: usize) {
        self.gpu.paint_from(gl, first, &self.data.parts);
        self.is_changed = true;
    }

    /// Gives a material an sRGB colour and an opacity, or its own again.
    pub fn recolour(&mut self, gl: &Gl, material: usize, colour: Option<[f32; 4]>) {
        self.data.recolour(material, colour);
        self.gpu.set_materials(gl, self.data.shown_surfaces());
        self.paint_from(gl, 0);
    }
}
