//! What users are told of a model.

use js_sys::Array;
use wasm_bindgen::JsValue;

use super::Model;
use crate::format::warning;
use crate::load::Report;
use crate::mesh::{Primitive, Span};
use crate::render::store::{Column, to_bytes};
use crate::scene::surface::Surface;
use crate::web::js;

impl Model {
    /// Adds the repairs and warnings that take both the geometry and the materials.
    pub fn review(&self, surfaces: &mut [Option<Surface>], report: &mut Report) {
        let mut is_drawn = vec![false; surfaces.len()];
        let mut lacks_uvs = is_drawn.clone();
        for piece in &self.pieces {
            let stored = &piece.borrow().stored;
            for span in stored.read::<Span>(Column::Spans) {
                is_drawn[span.material as usize] = true;
                lacks_uvs[span.material as usize] |=
                    span.has_uvs == 0 && stored.primitive == Primitive::Triangles;
            }
        }
        for ((surface, used), _) in
            surfaces[1..].iter().zip(&self.uses).zip(&lacks_uvs[1..]).filter(|(_, lacks)| **lacks)
        {
            if surface.as_ref().is_some_and(|surface| !surface.textures.0.is_empty()) {
                report.warn(0, warning::NO_UVS, used.line, &used.name);
            }
        }
        if surfaces.iter().zip(is_drawn).all(|(surface, is_drawn)| {
            !is_drawn || surface.as_ref().is_some_and(|surface| surface.opacity == 0.0)
        }) {
            surfaces.iter_mut().flatten().for_each(|surface| surface.opacity = 1.0);
            report.warn(0, warning::INVISIBLE, 0, b"");
        }
        if self.has_siblings {
            report.warn(0, warning::SEVERAL_MODELS, 0, &self.path);
        }
    }

    /// `RawModel` in `www/element/info.ts`.
    pub fn describe(&self, id: u32) -> JsValue {
        let names: Vec<&[u8]> = self.uses.iter().map(|used| &used.name[..]).collect();
        let values = |surface: &Surface| {
            let ([red, green, blue], finish) = (surface.colour, surface.finish);
            [red, green, blue, surface.opacity, finish.roughness, finish.metallic]
        };
        let values: Vec<_> = self.surfaces.iter().flatten().skip(1).map(values).collect();
        js::object(&[
            ("id", id.into()),
            ("geometry", self.info.clone()),
            ("report", self.report.clone()),
            ("materialNames", js::text(&names.join(&b'\n'))),
            ("materialValues", to_bytes(&values).into()),
            (
                "models",
                self.files.models().map(|(path, _)| js::text(path)).collect::<Array>().into(),
            ),
        ])
    }
}
