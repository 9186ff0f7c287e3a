//! Bakes materials into per-vertex colours, and orders a piece's spans into few draw calls.

use bytemuck::{Pod, Zeroable};

use super::surface::Surface;
use super::texturing::{Role, Textures};
use crate::mesh::{Numbering, Span};

/// What each vertex knows of its material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Paint {
    /// The sRGB colour and the opacity.
    pub colour: [u8; 4],
    /// The material's number in three bytes, lowest first, then 1 if the part is highlighted.
    pub surface: [u8; 4],
}

/// How a part is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartState {
    /// It is not drawn or picked.
    pub is_hidden: bool,
    /// It is drawn in the highlight colour.
    pub is_highlighted: bool,
}

/// A range of indices that one call draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batch {
    /// Index into [`Palette::texture_sets`]. The first set is empty.
    pub textures: u32,
    /// Whether its materials' own opacity is below 1.
    pub is_translucent: bool,
    /// Where it starts and ends among the arranged indices.
    pub indices: [u32; 2],
}

/// How to draw one piece.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Arrangement {
    /// The ranges of the piece's indices to put on the GPU, in this order.
    pub runs: Vec<[u32; 2]>,
    /// The draw calls.
    pub batches: Vec<Batch>,
    /// The paint of each vertex, or just one where all are alike.
    pub paints: Vec<Paint>,
}

/// A model's surfaces, by the numbers that spans use.
#[derive(Debug, Default)]
pub struct Palette {
    /// `None` for a material that is still awaited, whose spans are left out.
    pub surfaces: Vec<Option<Surface>>,
    /// The different sets of textures.
    pub texture_sets: Vec<Textures>,
    /// For each surface, the scale and offset that its set leaves out, so that an atlas is one set.
    pub placements: Vec<[f32; 4]>,
    set_of_surface: Vec<u32>,
}

impl Palette {
    /// Finds which surfaces can share draw calls.
    pub fn new(surfaces: Vec<Option<Surface>>) -> Self {
        let mut numbers = Numbering::default();
        let mut texture_sets = Vec::new();
        let mut number = |textures: &Textures| {
            let (number, is_new) = numbers.number(bytemuck::cast_slice(&textures.0));
            if is_new {
                texture_sets.push(textures.clone());
            }
            number
        };
        number(&Textures::default());
        let placed_set = |surface: &Option<Surface>| {
            let mut textures =
                surface.as_ref().map(|surface| surface.textures.clone()).unwrap_or_default();
            (textures.take_placement(), number(&textures))
        };
        let (placements, set_of_surface) = surfaces.iter().map(placed_set).unzip();
        Self { surfaces, texture_sets, placements, set_of_surface }
    }

    /// Arranges the spans of a piece. Parts past the end of `parts` are shown plainly.
    pub fn arrange(&self, spans: &[Span], parts: &[PartState]) -> Arrangement {
        let mut order = Vec::new();
        let mut span_paints = vec![Paint::default(); spans.len()];
        for (number, span) in spans.iter().enumerate() {
            let state = parts.get(span.part as usize).copied().unwrap_or_default();
            let Some(Some(surface)) = self.surfaces.get(span.material as usize) else {
                continue;
            };
            let set = self.set_of_surface[span.material as usize] * span.has_uvs;
            let is_textured = set != 0 && surface.textures.get(Role::Colour).is_some();
            let [red, green, blue] = if is_textured { surface.tint } else { surface.colour };
            let colour =
                [red, green, blue, surface.opacity].map(|value| (value * 255.0 + 0.5) as u8);
            let marked = span.material | u32::from(state.is_highlighted) << 24;
            span_paints[number] = Paint { colour, surface: marked.to_le_bytes() };
            if !state.is_hidden {
                order.push((set, colour[3] < u8::MAX, span.indices));
            }
        }
        order.sort_unstable();

        let mut arrangement =
            Arrangement { paints: spread(spans, span_paints), ..Arrangement::default() };
        for (textures, is_translucent, indices) in order {
            arrangement.add(textures, is_translucent, indices);
        }
        arrangement
    }
}

/// From one paint for each span to one for each vertex, unless they are all the same.
fn spread(spans: &[Span], mut paints: Vec<Paint>) -> Vec<Paint> {
    if paints.iter().all(|paint| *paint == paints[0]) {
        paints.truncate(1);
        return paints;
    }
    let mut vertices = Vec::new();
    for (span, paint) in spans.iter().zip(paints) {
        vertices.resize(span.vertices[1] as usize, paint);
    }
    vertices
}

impl Arrangement {
    fn add(&mut self, textures: u32, is_translucent: bool, [start, end]: [u32; 2]) {
        match self.runs.last_mut() {
            Some(run) if run[1] == start => run[1] = end,
            _ => self.runs.push([start, end]),
        }
        let at = self.batches.last().map_or(0, |batch| batch.indices[1]);
        match self.batches.last_mut() {
            Some(batch) if (batch.textures, batch.is_translucent) == (textures, is_translucent) => {
                batch.indices[1] += end - start
            }
            _ => self.batches.push(Batch {
                textures,
                is_translucent,
                indices: [at, at + end - start],
            }),
        }
    }
}
