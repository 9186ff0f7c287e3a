//! The jobs of the on-demand module that take whole models: marking edges, and export.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::protocol::{Encoded, Marking, Reply, done};
use super::wire::Message;
use super::{Replier, image};
use crate::format::error::Result;
use crate::mesh::{Mark, Piece, Topology};
use crate::prelude::*;
use crate::render::store::{StoredPiece, from_bytes};
use crate::scene::export::{Exporter, Model};
use crate::scene::surface::Surface;
use crate::web::io::stream::read_all;
use crate::web::js;

/// In the order of `MARK_COLOURS` in `model::marks`, after the wireframe's.
const FAULTS: [Mark; 4] = [Mark::Open, Mark::NonManifold, Mark::Inconsistent, Mark::Degenerate];

pub fn mark(pieces: &[Piece], marking: Marking, replier: &Replier) -> Message {
    let topology = Topology::of(pieces);
    let (marks, first_colour) = match marking {
        Marking::Polygons => (&[Mark::Outline][..], 0_u32),
        Marking::Sharp => (&[Mark::Sharp][..], 0),
        Marking::Faults => (&FAULTS[..], 1),
    };
    for (colour, &mark) in (first_colour..).zip(marks) {
        topology.drawing(pieces, mark).for_each(|piece| {
            replier.send(Message::of(Reply::Marks).with(&colour).with(&StoredPiece::new(&piece)))
        });
    }
    let [open, non_manifold, inconsistent, degenerate] =
        FAULTS.map(|mark| topology.counts[mark as usize]);
    done().with(&js::object! {
        "area": topology.area,
        "volume": topology.volume.map_or(JsValue::NULL, JsValue::from),
        "openEdges": open,
        "nonManifoldEdges": non_manifold,
        "inconsistentEdges": inconsistent,
        "degenerateFaces": degenerate,
    })
}

/// Gives a GLB of the models in `job`, whose pieces follow each other in `pieces`.
pub async fn export(pieces: Vec<Piece>, job: &Message) -> Result<Message> {
    let (mut exporter, mut rest) = (Exporter::default(), &pieces[..]);
    let mut images: Vec<Option<Encoded>> = Vec::new();
    let orientation = job.take();
    while job.has_more() {
        let own;
        (own, rest) = rest.split_at(job.take::<u32>() as usize);
        let placement = glam::DMat4::from_cols_array(&job.take());
        let [name, part_names, material_names] = [(); 3].map(|()| job.take::<String>());
        let (numbers, is_hidden): (Vec<u32>, Vec<u8>) = (from_bytes(&job.take()), job.take());
        let mut parts = vec![None; is_hidden.len()];
        for (&number, name) in numbers.iter().zip(part_names.split('\n')) {
            parts[number as usize] = (is_hidden[number as usize] == 0).then_some(name);
        }
        let mut materials: Vec<(&str, Surface)> = Vec::new();
        let names = core::iter::once("default").chain(material_names.split('\n'));
        for name in names.take(job.take::<u32>() as usize) {
            let mut surface: Surface = job.take();
            surface.textures.0.iter_mut().for_each(|texture| texture.image += images.len() as u32);
            materials.push((name, surface));
        }
        images.extend((0..job.take::<u32>()).map(|_| job.take()));
        exporter.add_model(&Model {
            name: &name,
            pieces: own,
            parts: &parts,
            materials: &materials,
            placement,
        });
    }
    drop(pieces);

    let file = |id: u32| images[id as usize].as_ref().unwrap_throw();
    for recipe in exporter.recipes.clone() {
        let unchanged = match recipe.unchanged_image() {
            Some(id) => read_all(&file(id).blob).await?,
            None => Vec::new(),
        };
        if matches!(unchanged[..], [0x89, b'P', ..] | [0xFF, 0xD8, ..]) {
            exporter.add_image(&unchanged);
            continue;
        }
        let mut pixels = [None, None];
        for (pixels, source) in pixels.iter_mut().zip(recipe.sources) {
            if let Some(source) = source {
                *pixels = Some(image::pixels(file(source.image)).await?);
            }
        }
        exporter.add_image(&read_all(&image::encode_png(&recipe.bake(&pixels)).await?).await?);
    }
    let parts: Array = exporter
        .finish(glam::DMat4::from_cols_array(&orientation))?
        .iter()
        .map(|part| Uint8Array::from(&part[..]))
        .collect();
    Ok(done().with(&Blob::new_with_u8_array_sequence(&parts).unwrap_throw()))
}
