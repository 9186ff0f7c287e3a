//! A scene as glTF.

mod bake;
mod material;

use std::collections::{BTreeMap, HashMap};

use glam::{DMat4, DVec3, Vec3, Vec3A};
use serde_json::{Value, json};

use super::surface::{Surface, decode_srgb};
use super::texturing::Role;
use crate::format::error::Result;
use crate::format::glb::Glb;
use crate::mesh::{Indices, PackedNormal, Piece, Primitive, Span};
pub use bake::Recipe;
use material::Colouring;

/// One model, as it is shown.
pub struct Model<'a> {
    /// What to call its node.
    pub name: &'a str,
    /// Its geometry.
    pub pieces: &'a [Piece],
    /// By the numbers that spans use: each part's name, or `None` for one that is left out.
    pub parts: &'a [Option<&'a str>],
    /// By the numbers that spans use: each material's name and surface.
    pub materials: &'a [(&'a str, Surface)],
    /// From file coordinates to those that the models share.
    pub placement: DMat4,
    /// Whether v runs down images.
    pub flips_v: bool,
}

/// Gathers models, then the images that their materials turn out to need.
#[derive(Default)]
pub struct Exporter {
    glb: Glb,
    nodes: Vec<usize>,
    /// The images to make, which [`Exporter::add_image`] must then get in this order.
    pub recipes: Vec<Recipe>,
}

/// glTF has only single precision, so a span that is far from the origin gets a node of its own there.
fn shift(piece: &Piece, span: Span) -> DVec3 {
    const STEP: f64 = 4096.0;
    let middle = piece.position(span.vertices[0].midpoint(span.vertices[1]));
    if piece.remainders.is_empty() {
        DVec3::ZERO
    } else {
        (middle / STEP).trunc().map(|steps| (steps * STEP) as i64 as f64)
    }
}

impl Exporter {
    /// Adds a node for the model, with a node and a mesh for each of its parts.
    pub fn add_model(&mut self, model: &Model) {
        // By part, and by what was taken from the positions besides the model's origin.
        let mut primitives: BTreeMap<(u32, [i64; 3]), Vec<Value>> = BTreeMap::new();
        let mut materials = HashMap::new();
        for piece in model.pieces {
            let key = |span: &Span| (span.part, span.material, span.has_uvs);
            let mut spans: Vec<Span> = piece
                .spans
                .iter()
                .copied()
                .filter(|span| model.parts[span.part as usize].is_some())
                .collect();
            spans.sort_by_key(key);
            let indices = piece.indices.to_vec();
            for spans in spans.chunk_by(|a, b| key(a) == key(b)) {
                let (name, surface) = &model.materials[spans[0].material as usize];
                let shift = shift(piece, spans[0]);
                let (mut primitive, colouring) =
                    self.primitive(model, piece, &indices, spans, shift);
                let material = materials.entry((spans[0].material, colouring));
                primitive["material"] =
                    (*material.or_insert_with(|| self.material(name, surface, colouring))).into();
                primitives
                    .entry((spans[0].part, shift.to_array().map(|value| value as i64)))
                    .or_default()
                    .push(primitive);
            }
        }
        let part = |((part, shift), primitives): ((u32, [i64; 3]), Vec<Value>)| {
            let mesh = self.glb.push("meshes", json!({ "primitives": primitives }));
            self.glb.push(
                "nodes",
                json!({ "name": model.parts[part as usize], "mesh": mesh, "translation": shift }),
            )
        };
        let children: Vec<usize> = primitives.into_iter().map(part).collect();
        if !children.is_empty() {
            let node = self.group(
                model.name,
                model.placement * DMat4::from_translation(model.pieces[0].origin),
                &children,
            );
            self.nodes.push(node);
        }
    }

    fn group(&mut self, name: &str, matrix: DMat4, children: &[usize]) -> usize {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let (scale, rotation, translation) =
            (scale.to_array(), rotation.to_array(), translation.to_array());
        self.glb.push("nodes", json!({ "name": name, "children": children, "scale": scale, "rotation": rotation, "translation": translation }))
    }

    fn primitive(
        &mut self,
        model: &Model,
        piece: &Piece,
        indices: &[u32],
        spans: &[Span],
        shift: DVec3,
    ) -> (Value, Colouring) {
        let (_, surface) = &model.materials[spans[0].material as usize];
        let (mut vertices, mut corners) = (Vec::new(), Vec::new());
        for Span { vertices: [first, end], indices: [from, to], .. } in spans {
            corners.extend(
                indices[*from as usize..*to as usize]
                    .iter()
                    .map(|index| index - first + vertices.len() as u32),
            );
            vertices.extend(*first as usize..*end as usize);
        }
        let positions: Vec<_> = vertices
            .iter()
            .map(|&vertex| (piece.position(vertex as u32) - shift).as_vec3().to_array())
            .collect();
        let extreme = |pick: fn(Vec3, Vec3) -> Vec3| {
            positions
                .iter()
                .copied()
                .map(Vec3::from)
                .reduce(pick)
                .map(|at| at.as_dvec3().to_array())
        };
        let range = json!({ "min": extreme(Vec3::min), "max": extreme(Vec3::max) });
        let mut attributes = json!({ "POSITION": self.glb.accessor(&positions, range) });

        // With no normals a mesh is shaded flat, which is what a missing one means.
        let normals = vertices
            .iter()
            .map(|&vertex| piece.normals.get(vertex).copied().unwrap_or(PackedNormal::NONE));
        let is_given = |&corner: &u32| {
            piece
                .normals
                .get(vertices[corner as usize])
                .is_some_and(|&normal| normal != PackedNormal::NONE)
        };
        let at = |corner: u32| Vec3::from(positions[corner as usize]);
        let needs_none = |corners: &[u32]| matches!(*corners, [a, b, c] if (at(b) - at(a)).cross(at(c) - at(a)).try_normalize().is_none());
        if corners
            .chunks(piece.primitive as usize)
            .all(|corners| corners.iter().all(is_given) || needs_none(corners))
        {
            let normals: Vec<_> =
                normals.map(|normal| normal.unpack().normalize_or(Vec3A::Y).to_array()).collect();
            attributes["NORMAL"] = self.glb.accessor(&normals, json!({})).into();
        }
        let has_uvs = spans[0].has_uvs != 0;
        if has_uvs {
            let uvs: Vec<_> = vertices
                .iter()
                .map(|&vertex| piece.uvs[vertex])
                .map(|[u, v]| [u, if model.flips_v { v } else { 1.0 - v }])
                .collect();
            attributes["TEXCOORD_0"] = self.glb.accessor(&uvs, json!({})).into();
        }
        let has_map = has_uvs && surface.textures.get(Role::Colour).is_some();
        let has_colours = !has_map
            && vertices
                .iter()
                .any(|&vertex| piece.colours.get(vertex).is_some_and(|colour| colour[3] > 0));
        if has_colours {
            let linear = |colour: [u8; 4]| {
                let [red, green, blue] = if colour[3] > 0 {
                    [0, 1, 2].map(|at| f32::from(colour[at]) / 255.0)
                } else {
                    surface.colour
                };
                [red, green, blue, 1.0].map(|value| (decode_srgb(value) * 65_535.0).round() as u16)
            };
            let colours: Vec<_> =
                vertices.iter().map(|&vertex| linear(piece.colours[vertex])).collect();
            attributes["COLOR_0"] =
                self.glb.accessor(&colours, json!({ "normalized": true })).into();
        }

        let indices = match Indices::pack(&corners, vertices.len()) {
            Indices::Short(indices) => self.glb.accessor(indices.as_chunks::<1>().0, json!({})),
            Indices::Long(indices) => self.glb.accessor(indices.as_chunks::<1>().0, json!({})),
        };
        let mode = match piece.primitive {
            Primitive::Points => 0,
            Primitive::Lines => 1,
            Primitive::Triangles => 4,
        };
        (
            json!({ "attributes": attributes, "indices": indices, "mode": mode }),
            Colouring { has_uvs, is_tint: has_map || has_colours },
        )
    }

    /// Adds the PNG or JPEG for the next recipe.
    pub fn add_image(&mut self, bytes: &[u8]) {
        let (view, kind) = (
            self.glb.view(bytes, None),
            if bytes.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" },
        );
        self.glb.push("images", json!({ "bufferView": view, "mimeType": kind }));
    }

    /// The file, in two parts to be joined. `orientation` stands the models up.
    pub fn finish(mut self, orientation: DMat4) -> Result<[Vec<u8>; 2]> {
        let root = self.group("Scene", orientation, &self.nodes.clone());
        self.glb.push("scenes", json!({ "nodes": [root] }));
        self.glb.finish()
    }
}
