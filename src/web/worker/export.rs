//! Gathers models into a GLB.

use glam::DMat4;
use js_sys::Uint8Array;
use web_sys::Blob;

use super::rare_image;
use crate::format::error::Result;
use crate::mesh::Piece;
use crate::scene::export::{Exporter, Model};
use crate::web::io::blob::{join, read_all};
use crate::web::protocol::Encoded;
use crate::web::protocol::extras::ExportedModel;

#[derive(Default)]
pub struct Export {
    exporter: Exporter,
    /// Those of all the models, one after another.
    images: Vec<Option<Encoded>>,
}

impl Export {
    pub fn add(&mut self, model: ExportedModel, pieces: &[Piece]) {
        let (names, is_hidden) = (String::from(&*model.part_names), model.hidden_parts.to_vec());
        let mut parts = vec![None; is_hidden.len()];
        for (number, name) in model.part_numbers.to_vec().into_iter().zip(names.split('\n')) {
            parts[number as usize] = (is_hidden[number as usize] == 0).then_some(name);
        }
        let mut materials: Vec<_> =
            model.materials.iter().map(|(name, surface)| (&name[..], surface.clone())).collect();
        for texture in materials.iter_mut().flat_map(|(_, surface)| &mut surface.textures.0) {
            texture.image += self.images.len() as u32;
        }
        self.images.extend(model.images);
        let (name, placement) = (&model.name, model.placement);
        self.exporter.add_model(&Model {
            name,
            pieces,
            parts: &parts,
            materials: &materials,
            placement,
            flips_v: model.flips_v,
        });
    }

    pub async fn finish(mut self, orientation: DMat4) -> Result<Blob> {
        let file = |id: u32| self.images[id as usize].as_ref().expect("a texture has its image");
        for recipe in self.exporter.recipes.clone() {
            let unchanged = match recipe.unchanged_image() {
                Some(id) => read_all(&file(id).blob).await?,
                None => Vec::new(),
            };
            if matches!(unchanged[..], [0x89, b'P', ..] | [0xFF, 0xD8, ..]) {
                self.exporter.add_image(&unchanged);
                continue;
            }
            let mut pixels = [None, None];
            for (pixels, source) in pixels.iter_mut().zip(recipe.sources) {
                if let Some(source) = source {
                    *pixels = Some(rare_image::pixels(file(source.image)).await?);
                }
            }
            self.exporter.add_image(&recipe.bake(&pixels).to_png());
        }
        let parts = self.exporter.finish(orientation)?;
        Ok(join(&parts.iter().map(|part| Uint8Array::from(&part[..])).collect()))
    }
}
