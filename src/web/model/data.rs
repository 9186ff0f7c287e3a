//! What a model is, and what has been done to it. All that is drawn can be made again from this.

use glam::{DMat4, DVec3};
use rustc_hash::FxHashMap;

use crate::mesh::{Bounds, Primitive};
use crate::scene::paint::PartState;
use crate::scene::surface::Surface;
use crate::web::store::StoredPiece;
use crate::web::summary::Geometry;

#[derive(Default)]
pub struct Data {
    pub pieces: Vec<StoredPiece>,
    /// In file coordinates.
    pub bounds: Bounds,
    /// The same without anything that lies far off.
    pub bulk: Bounds,
    points: u32,
    /// Nothing until the file has been read to its end.
    pub geometry: Option<Geometry>,
    /// From file coordinates to those that the scene's models share.
    pub placement: DMat4,
    /// By the numbers that spans use.
    pub parts: Vec<PartState>,
    /// That number for each part that users know of.
    pub part_numbers: Vec<u32>,
    /// As its files define them, by material number.
    pub surfaces: Vec<Option<Surface>>,
    /// Colours that were set since, by material number.
    recolourings: FxHashMap<usize, [f32; 4]>,
}

/// The distance between `count` points that are spread over a surface in `bounds`, roughly.
pub fn spacing(bounds: Bounds, count: f64) -> f64 {
    let size = bounds.size();
    if size == DVec3::ZERO {
        // A box of no size is framed as one of unit size is.
        return 1.0;
    }
    let area = size.x * size.y + size.y * size.z + size.z * size.x;
    (area / count).sqrt().max(bounds.diagonal() / count)
}

impl Data {
    pub(super) fn add_piece(&mut self, piece: StoredPiece) {
        self.measure(&piece);
        self.pieces.push(piece);
    }

    /// A sketch stands for all that has come, until the end of the file tells better.
    pub(super) fn measure_sketch(&mut self, sketch: &StoredPiece) {
        self.points = 0;
        self.measure(sketch);
    }

    fn measure(&mut self, piece: &StoredPiece) {
        self.bounds = self.bounds.union(piece.bounds);
        self.bulk = self.bounds;
        if piece.primitive == Primitive::Points {
            self.points += piece.positions.bytes.length() / size_of::<[f32; 3]>() as u32;
        }
    }

    pub fn finish_reading(&mut self, geometry: Geometry, bulk: Bounds) {
        (self.bounds, self.bulk, self.points) = (geometry.bounds, bulk, geometry.points);
        self.part_numbers = geometry.parts.numbers.to_vec();
        let count = self.part_numbers.last().map_or(0, |&last| last as usize + 1);
        (self.parts, self.geometry) = (vec![PartState::default(); count], Some(geometry));
    }

    pub fn is_read(&self) -> bool {
        self.geometry.is_some()
    }

    pub fn point_spacing(&self) -> f64 {
        spacing(self.bulk, self.points.into())
    }

    pub(super) fn recolour(&mut self, material: usize, colour: Option<[f32; 4]>) {
        match colour {
            Some(colour) => self.recolourings.insert(material, colour),
            None => self.recolourings.remove(&material),
        };
    }

    /// The surfaces with the colours that were set.
    pub fn shown_surfaces(&self) -> Vec<Option<Surface>> {
        let mut surfaces = self.surfaces.clone();
        for (&material, &colour) in &self.recolourings {
            if let Some(Some(surface)) = surfaces.get_mut(material) {
                surface.recolour(colour);
            }
        }
        surfaces
    }

    /// For each number that spans use, whether it is one of these parts as users number them.
    pub fn chosen(&self, parts: &[u32]) -> Vec<bool> {
        let mut is_chosen = vec![false; self.parts.len()];
        for &number in parts.iter().filter_map(|&part| self.part_numbers.get(part as usize)) {
            is_chosen[number as usize] = true;
        }
        is_chosen
    }

    /// The box around what is within `region` of some parts, in file coordinates. `is_chosen`
    /// takes the numbers that spans use.
    pub fn bounds_of(&self, is_chosen: impl Fn(usize) -> bool, region: Bounds) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for stored in &self.pieces {
            let all = stored.spans.to_vec();
            let spans: Vec<_> = all.iter().filter(|span| is_chosen(span.part as usize)).collect();
            if spans.len() == all.len() && region.contains(stored.bounds) {
                bounds = bounds.union(stored.bounds);
            } else if !spans.is_empty() {
                let (piece, near) = (stored.shape(), region.diagonal() * 1e-3);
                let vertices = spans.iter().flat_map(|span| span.vertices[0]..span.vertices[1]);
                let is_within = |at: &DVec3| at.distance(at.clamp(region.min, region.max)) <= near;
                let points = vertices.map(|vertex| piece.origin + piece.position(vertex));
                bounds = bounds.union(points.filter(is_within).collect());
            }
        }
        bounds
    }

    /// The box around the parts that are not hidden, without what lies far off unless that is all.
    pub fn visible_bounds(&self) -> Bounds {
        if !self.parts.iter().any(|part| part.is_hidden) {
            return self.bulk;
        }
        let is_visible = |part: usize| self.parts.get(part).is_some_and(|part| !part.is_hidden);
        let near = self.bounds_of(is_visible, self.bulk);
        if near.is_empty() { self.bounds_of(is_visible, self.bounds) } else { near }
    }
}
