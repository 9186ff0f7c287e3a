//! What a model has on the GPU.

use std::rc::Rc;

use glam::DMat4;

use crate::mesh::Mark;
use crate::scene::paint::{Palette, PartState};
use crate::scene::surface::Surface;
use crate::web::render::{
    Gl, GpuPiece, GpuTexture, Layer, LayerKind, Materials, SharedPiece, generation,
};
use crate::web::store::StoredPiece;

/// By image id.
pub type Textures = Vec<Option<Rc<GpuTexture>>>;

/// A level of detail.
#[derive(Clone)]
pub struct Level {
    pub pieces: Vec<SharedPiece>,
    pub cell_size: f64,
}

/// The lines or points that show one kind of mark.
pub struct Overlay {
    pub mark: Mark,
    pub pieces: Vec<SharedPiece>,
}

/// sRGB and opacity. A wireframe must show on light and dark, and `docs/api.md` names the rest.
fn colour(mark: Mark) -> [f32; 4] {
    match mark {
        Mark::Outline | Mark::Sharp => [0.1, 0.36, 0.78, 0.85],
        Mark::Open => [1.0, 0.1, 0.1, 1.0],
        Mark::NonManifold => [0.85, 0.1, 1.0, 1.0],
        Mark::Inconsistent => [1.0, 0.6, 0.0, 1.0],
        Mark::Degenerate => [0.0, 0.75, 0.75, 1.0],
        Mark::InsideOut => [0.1, 0.7, 0.1, 1.0],
    }
}

#[derive(Default)]
pub struct Gpu {
    pub pieces: Vec<SharedPiece>,
    /// What stands for the pieces until any is painted.
    pub(super) sketch: Option<SharedPiece>,
    /// From fine to coarse.
    pub levels: Vec<Level>,
    pub wireframe: Vec<Overlay>,
    pub faults: Vec<Overlay>,
    pub shows_faults: bool,
    textures: Textures,
    materials: Option<Rc<Materials>>,
    /// How many pieces have been painted.
    pub(super) painted: usize,
    /// The context's generation that all this belongs to.
    generation: u32,
}

impl Gpu {
    pub(super) fn new() -> Self {
        Self { generation: generation(), ..Self::default() }
    }

    pub(super) fn add_piece(&mut self, gl: &Gl, piece: StoredPiece) {
        self.pieces.push(GpuPiece::new(gl, piece));
    }

    /// Keeps those of `textures` that the surfaces use.
    pub(super) fn keep_textures(&mut self, surfaces: &[Option<Surface>], textures: &Textures) {
        self.textures = vec![None; textures.len()];
        for texture in surfaces.iter().flatten().flat_map(|surface| &surface.textures.0) {
            self.textures[texture.image as usize].clone_from(&textures[texture.image as usize]);
        }
    }

    pub(super) fn set_materials(&mut self, gl: &Gl, surfaces: Vec<Option<Surface>>) {
        let materials = Materials::new(gl, Palette::new(surfaces), self.textures.clone());
        self.materials = Some(Rc::new(materials));
    }

    pub fn paint(&self, gl: &Gl, piece: &SharedPiece, parts: &[PartState]) {
        if let Some(materials) = &self.materials {
            piece.borrow_mut().paint(gl, materials, parts);
        }
    }

    /// Paints the pieces from `first` on, and all that are made from the model's own.
    pub(super) fn paint_from(&mut self, gl: &Gl, first: usize, parts: &[PartState]) {
        self.sketch.take_if(|_| !self.pieces.is_empty());
        let levels = self.levels.iter().flat_map(|level| &level.pieces);
        let overlays =
            self.wireframe.iter().chain(&self.faults).flat_map(|overlay| &overlay.pieces);
        for piece in self.pieces[first..].iter().chain(&self.sketch).chain(levels).chain(overlays) {
            self.paint(gl, piece, parts);
        }
        self.painted = self.pieces.len();
    }

    pub fn is_lost(&self) -> bool {
        self.generation != generation()
    }

    /// Uploads the pieces to a new context. They are not drawn until the materials are back.
    pub fn restore(&mut self, gl: &Gl) {
        (self.materials, self.textures, self.levels) = Default::default();
        let overlays = self.wireframe.iter_mut().chain(&mut self.faults);
        for piece in self.pieces.iter_mut().chain(overlays.flat_map(|overlay| &mut overlay.pieces))
        {
            let stored = piece.borrow().stored.clone();
            *piece = GpuPiece::new(gl, stored);
        }
        self.generation = generation();
    }

    /// About how much of the GPU's memory it takes.
    pub fn bytes(&self) -> u64 {
        let textures = self.textures.iter().flatten().map(|texture| texture.bytes());
        self.pieces.iter().map(|piece| piece.borrow().bytes()).chain(textures).sum()
    }

    /// The model at a level of detail, where 0 is all of it, or at its coarsest if it has no such level.
    pub fn layers(&self, level: usize, to_scene: DMat4, point_spacing: f64) -> Vec<Layer> {
        let layer =
            |pieces: &[SharedPiece], kind| Layer { pieces: pieces.to_vec(), to_scene, kind };
        // Marks fit only the real surface, and may cost as much.
        if let Some(Level { pieces, cell_size }) = self.levels.iter().take(level).next_back() {
            let point_spacing = point_spacing.max(*cell_size);
            return vec![layer(pieces, LayerKind::Model { point_spacing })];
        }
        let overlays =
            self.wireframe.iter().chain(self.faults.iter().filter(|_| self.shows_faults));
        let overlay = |Overlay { mark, pieces }: &Overlay| {
            layer(pieces, LayerKind::Overlay { colour: colour(*mark) })
        };
        let pieces = if self.sketch.is_some() { self.sketch.as_slice() } else { &self.pieces };
        let whole = layer(pieces, LayerKind::Model { point_spacing });
        std::iter::once(whole).chain(overlays.map(overlay)).collect()
    }
}
