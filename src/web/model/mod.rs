//! One model on the page's thread: its stored pieces, their GPU copies, and how it is shown.

mod describe;
pub mod levels;
pub mod marks;
pub mod tools;

use alloc::rc::{Rc, Weak};
use core::cell::RefCell;

use glam::DMat4;
use wasm_bindgen::JsValue;

use super::io::file::File;
use super::loading::source::{Files, no_files};
use super::task::Task;
use super::worker::protocol::{Facts, Job};
use super::worker::wire::Message;
use crate::mesh::{Bounds, MaterialUse, Primitive};
use crate::prelude::*;
use crate::render::store::{StoredPiece, from_bytes};
use crate::render::{GENERATION, Gl, GpuPiece, GpuTexture, Layer, Materials};
use crate::scene::paint::{Palette, PartState};
use crate::scene::surface::Surface;
use levels::Levels;
use marks::Marks;

pub type Shared<T> = Rc<RefCell<T>>;

/// Each image's path and file, by its id.
pub type ImageFiles = Vec<Option<(Vec<u8>, Rc<File>)>>;

pub struct Model {
    /// Its own file's path, which other files' paths are relative to.
    pub path: Vec<u8>,
    pub pieces: Vec<Shared<GpuPiece>>,
    /// In file coordinates.
    pub bounds: Bounds,
    /// From file coordinates to those that the scene's models share.
    pub placement: DMat4,
    pub is_loading: bool,
    /// Set whenever it would look different, for its view to clear.
    pub is_changed: bool,

    /// With these, its materials can be found again.
    pub libraries: Vec<(Vec<u8>, u32)>,
    pub uses: Vec<MaterialUse>,
    pub files: Files,
    pub images: ImageFiles,

    /// By the numbers that spans use.
    pub parts: Vec<PartState>,
    /// That number for each part that users know of.
    pub part_numbers: Vec<u32>,
    /// As its files define them, by material number.
    surfaces: Vec<Option<Surface>>,
    /// Colours that were set since, by material number.
    recolourings: Vec<(usize, [f32; 4])>,
    textures: Vec<Option<Rc<GpuTexture>>>,
    materials: Option<Rc<Materials>>,
    /// How many pieces have been painted with those materials.
    painted: usize,
    points: u32,
    pub levels: Levels,
    pub marks: Marks,

    /// Whether it was picked from several models.
    has_siblings: bool,
    info: JsValue,
    pub report: JsValue,
    /// The context's generation that its GPU objects belong to.
    pub context: u32,
    pub restoring: Option<Task>,
}

/// The start of a job on one of a model's pieces, if it has that piece and is still there.
fn piece_job(model: &Weak<RefCell<Model>>, piece: usize, job: Job) -> Option<Message> {
    let model = model.upgrade()?;
    Some(Message::of(job).with(&model.borrow().pieces.get(piece)?.borrow().stored))
}

impl Model {
    pub fn shared(path: Vec<u8>, has_siblings: bool) -> Shared<Self> {
        Rc::new(RefCell::new(Self {
            path,
            pieces: Vec::new(),
            bounds: Bounds::EMPTY,
            placement: DMat4::IDENTITY,
            is_loading: true,
            is_changed: true,
            libraries: Vec::new(),
            uses: Vec::new(),
            files: no_files(),
            images: Vec::new(),
            marks: Marks::default(),
            parts: Vec::new(),
            part_numbers: Vec::new(),
            surfaces: Vec::new(),
            recolourings: Vec::new(),
            textures: Vec::new(),
            materials: None,
            painted: 0,
            points: 0,
            levels: Levels::default(),
            has_siblings,
            info: JsValue::UNDEFINED,
            report: JsValue::UNDEFINED,
            context: GENERATION.get(),
            restoring: None,
        }))
    }

    pub fn add_piece(&mut self, gl: &Gl, piece: StoredPiece) {
        self.bounds = self.bounds.union(piece.bounds);
        if piece.primitive == Primitive::Points {
            self.points += piece.index_count();
        }
        self.pieces.push(GpuPiece::shared(gl, piece));
    }

    pub fn set_facts(&mut self, facts: Facts) {
        self.info = facts.info;
        self.part_numbers = from_bytes(&facts.part_numbers);
        self.parts = vec![
            PartState::default();
            self.part_numbers.last().map_or(0, |&last| last as usize + 1)
        ];
    }

    /// Paints what has come so far, and tells whether any of it can be drawn.
    pub fn preview(
        &mut self,
        gl: &Gl,
        surfaces: Vec<Option<Surface>>,
        textures: &[Option<Rc<GpuTexture>>],
    ) -> bool {
        // More materials change nothing that is painted already.
        let painted = if surfaces.starts_with(&self.surfaces) { self.painted } else { 0 };
        if painted < self.pieces.len() {
            self.set_surfaces(gl, surfaces, textures);
            (painted..self.pieces.len()).for_each(|piece| self.paint_piece(gl, piece));
            self.paint_copies(gl);
        }
        self.pieces.iter().any(|piece| !piece.borrow().batches.is_empty())
    }

    /// Takes new materials, with which the pieces must then be painted. Other textures are freed.
    pub fn set_surfaces(
        &mut self,
        gl: &Gl,
        surfaces: Vec<Option<Surface>>,
        textures: &[Option<Rc<GpuTexture>>],
    ) {
        self.textures = vec![None; textures.len()];
        for texture in surfaces.iter().flatten().flat_map(|surface| &surface.textures.0) {
            self.textures[texture.image as usize].clone_from(&textures[texture.image as usize]);
        }
        self.surfaces = surfaces;
        self.make_materials(gl);
    }

    fn recoloured_surfaces(&self) -> Vec<Option<Surface>> {
        let mut surfaces = self.surfaces.clone();
        for &(material, [red, green, blue, opacity]) in &self.recolourings {
            if let Some(Some(surface)) = surfaces.get_mut(material) {
                (surface.colour, surface.tint, surface.opacity) =
                    ([red, green, blue], [red, green, blue], opacity);
            }
        }
        surfaces
    }

    fn make_materials(&mut self, gl: &Gl) {
        self.materials = Some(Rc::new(Materials::new(
            gl,
            Palette::new(self.recoloured_surfaces()),
            self.textures.clone(),
        )));
    }

    pub fn paint_piece(&self, gl: &Gl, piece: usize) {
        self.paint(gl, &self.pieces[piece]);
    }

    fn paint(&self, gl: &Gl, piece: &Shared<GpuPiece>) {
        if let Some(materials) = &self.materials {
            piece.borrow_mut().paint(gl, materials, &self.parts);
        }
    }

    /// Paints the pieces that are made from the model's own, which must be painted already.
    fn paint_copies(&mut self, gl: &Gl) {
        self.levels
            .pieces()
            .chain(self.marks.layers.iter().flatten())
            .for_each(|piece| self.paint(gl, piece));
        (self.painted, self.is_changed) = (self.pieces.len(), true);
    }

    pub fn finish_loading(&mut self, gl: &Gl) {
        self.paint_copies(gl);
        self.is_loading = false;
    }

    /// Brings the GPU up to date with the parts' states.
    pub fn repaint(&mut self, gl: &Gl) {
        self.pieces.iter().for_each(|piece| self.paint(gl, piece));
        self.paint_copies(gl);
    }

    /// Gives a material an sRGB colour and an opacity, or its own again.
    pub fn recolour(&mut self, gl: &Gl, material: usize, colour: Option<[f32; 4]>) {
        self.recolourings.retain(|(other, _)| *other != material);
        self.recolourings.extend(colour.map(|colour| (material, colour)));
        self.make_materials(gl);
        self.repaint(gl);
    }

    /// Uploads the stored pieces to a new context. They are not drawn until the materials are back.
    pub fn upload_again(&mut self, gl: &Gl) {
        (self.materials, self.textures, self.levels) = Default::default();
        self.files.iter().for_each(|(_, file)| _ = file.texture.take());
        for piece in self.pieces.iter().chain(self.marks.layers.iter().flatten()) {
            let stored = piece.borrow().stored.clone();
            piece.replace(GpuPiece::new(gl, stored));
        }
        self.context = GENERATION.get();
    }

    /// About how much of the GPU's memory it takes.
    pub fn gpu_bytes(&self) -> u64 {
        let pieces = self.pieces.iter().map(|piece| u64::from(piece.borrow().bytes));
        pieces.sum::<u64>()
            + self.textures.iter().flatten().map(|texture| texture.bytes()).sum::<u64>()
    }

    /// Adds the model at a level of detail, where 0 is all of it, or at its coarsest if it has no such level.
    pub fn add_layers(&self, level: usize, orientation: &DMat4, layers: &mut Vec<Layer>) {
        let coarse = self.levels.get(level);
        let (pieces, cell_size) = coarse.unwrap_or((&self.pieces, 0.0));
        let mut add = |pieces: &[_], point_spacing, overlay| {
            let to_scene = *orientation * self.placement;
            layers.push(Layer { pieces: pieces.to_vec(), to_scene, point_spacing, overlay });
        };
        add(pieces, levels::spacing(self.bounds, self.points.into()).max(cell_size), None);
        // Marks fit only the real surface, and may cost as much. Their points are as large as any may be.
        if coarse.is_none() {
            self.marks.shown().for_each(|(pieces, colour)| add(pieces, 1e19, Some(*colour)));
        }
    }
}
