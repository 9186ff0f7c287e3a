//! What users are told of a model.

use js_sys::Array;
use wasm_bindgen::JsValue;

use super::Model;
use crate::format::warning;
use crate::load::Report;
use crate::mesh::{Primitive, Span};
use crate::prelude::*;
use crate::render::store::{Column, to_bytes};
use crate::scene::surface::Surface;
use crate::web::js;
use crate::web::worker::protocol::Encoded;
use crate::web::worker::wire::Message;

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

    fn material_names(&self) -> Vec<u8> {
        self.uses.iter().map(|used| &used.name[..]).collect::<Vec<_>>().join(&b'\n')
    }

    pub fn image(&self, id: usize) -> Option<Encoded> {
        self.images.get(id)?.as_ref()?.1.image.get().cloned()
    }

    /// Adds to a `Job::Export` what it needs besides the pieces. Names are parted by newlines.
    pub fn export(&self, job: Message) -> Message {
        let surfaces = self.recoloured_surfaces();
        let job = job
            .with(&(self.pieces.len() as u32))
            .with(self.placement.as_ref())
            .with(&js::text(&self.path))
            .with(&js::field(&self.info, "partNames"))
            .with(&js::text(&self.material_names()))
            .with(&to_bytes(&self.part_numbers))
            .with(&self.parts.iter().map(|part| u8::from(part.is_hidden)).collect::<Vec<_>>())
            .with(&(surfaces.len() as u32));
        let job =
            surfaces.iter().flatten().fold(job, Message::with).with(&(self.images.len() as u32));
        (0..self.images.len()).fold(job, |job, id| job.with(&self.image(id)))
    }

    /// `RawModel` in `www/element/info.ts`.
    pub fn describe(&self, id: u32) -> JsValue {
        let mut textures = Vec::new();
        for (material, surface) in (0..).zip(self.surfaces.iter().flatten().skip(1)) {
            textures.extend(
                surface.textures.0.iter().map(|texture| [material, texture.role, texture.image]),
            );
        }
        let images: Vec<&[u8]> = self
            .images
            .iter()
            .map(|image| image.as_ref().map_or(&[][..], |(path, _)| path))
            .collect();
        let values = |surface: &Surface| {
            let ([red, green, blue], finish) = (surface.colour, surface.finish);
            [red, green, blue, surface.opacity, finish.roughness, finish.metallic]
        };
        let values: Vec<_> = self.surfaces.iter().flatten().skip(1).map(values).collect();
        js::object! {
            "id": id,
            "geometry": self.info.clone(),
            "report": self.report.clone(),
            "materialNames": js::text(&self.material_names()),
            "textures": to_bytes(&textures),
            "imageNames": js::text(&images.join(&b'\n')),
            "materialValues": to_bytes(&values),
            "models": self.files.models().map(|(path, _)| js::text(path)).collect::<Array>(),
        }
    }
}
