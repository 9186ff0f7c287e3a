//! The exports of `objview/parse`: the reader alone, with no page, worker or GPU.

use alloc::rc::Rc;
use core::cell::RefCell;

use js_sys::{Array, Float32Array, Uint8Array, Uint16Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::js::{object, text};
use super::worker::protocol::{Facts, describe};
use crate::format::obj::Parser;
use crate::format::{mtl, sniff};
use crate::load::library_names;
use crate::mesh::{Builder, Indices, Mesh, Piece};
use crate::prelude::*;
use crate::scene::surface::{Surface, decode_srgb};

/// Reads one OBJ file in chunks.
#[wasm_bindgen]
pub struct Reader {
    parser: Parser,
    builder: Builder<'static>,
    mesh: Rc<RefCell<Mesh>>,
    head: Vec<u8>,
}

fn numbers(values: &[f32]) -> JsValue {
    values.iter().copied().map(JsValue::from).collect::<Array>().into()
}

#[wasm_bindgen]
impl Reader {
    /// Starts a file.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        let mesh = Rc::<RefCell<Mesh>>::default();
        let filled = mesh.clone();
        let builder =
            Builder::new(move |update| filled.borrow_mut().apply(update)).with_every_normal();
        Self { parser: Parser::default(), builder, mesh, head: Vec::new() }
    }

    /// Reads the next bytes.
    pub fn feed(&mut self, chunk: &Uint8Array) -> Result<(), JsValue> {
        if self.head.len() < sniff::HEAD_BYTES {
            self.head.extend(chunk.subarray(0, sniff::HEAD_BYTES as u32).to_vec());
            if self.head.len() >= sniff::HEAD_BYTES {
                sniff::expect_obj(&self.head)?;
            }
        }
        for start in (0..chunk.length()).step_by(Parser::BEST_CHUNK_BYTES) {
            let slice = chunk.subarray(start, start + Parser::BEST_CHUNK_BYTES as u32);
            self.parser.feed(
                slice.length() as usize,
                |spare| slice.copy_to(spare),
                &mut self.builder,
            )?;
        }
        Ok(())
    }

    /// Gives a `RawMesh` of `www/element/parse.ts`.
    pub fn finish(mut self) -> Result<JsValue, JsValue> {
        sniff::expect_obj(&self.head)?;
        let warnings = self.parser.finish(&mut self.builder)?;
        let Facts { info, part_numbers } = Facts::new(&self.builder.finish(warnings)?);
        let mesh = self.mesh.take();
        let origin = mesh.pieces[0].origin.to_array().map(JsValue::from);
        Ok(object! {
            "geometry": info,
            "partNumbers": part_numbers,
            "origin": origin.iter().collect::<Array>(),
            "libraries": mesh.libraries.iter().flat_map(|line| library_names(line)).map(|name| text(&name)).collect::<Array>(),
            "materials": mesh.materials.iter().map(|material| text(&material.name)).collect::<Array>(),
            "pieces": mesh.pieces.into_iter().map(piece).collect::<Array>(),
        })
    }
}

fn piece(piece: Piece) -> JsValue {
    let floats = |values: &[f32]| (!values.is_empty()).then(|| Float32Array::from(values));
    let normals: Vec<_> =
        piece.normals.iter().map(|normal| normal.unpack().normalize_or_zero().to_array()).collect();
    let linear: Vec<f32> =
        (0..=u8::MAX).map(|value| decode_srgb(f32::from(value) / 255.0)).collect();
    let colours: Vec<_> = piece
        .colours
        .iter()
        .map(|colour| {
            [0, 1, 2].map(|at| if colour[3] > 0 { linear[usize::from(colour[at])] } else { 1.0 })
        })
        .collect();
    object! {
        "primitive": ["points", "lines", "triangles"][piece.primitive as usize - 1],
        "positions": floats(piece.positions.as_flattened()),
        "normals": floats(normals.as_flattened()),
        "uvs": floats(piece.uvs.as_flattened()),
        "colors": floats(colours.as_flattened()),
        "spans": Uint32Array::from(bytemuck::cast_slice::<_, u32>(&piece.spans)),
        "indices": match &piece.indices {
            Indices::Short(indices) => JsValue::from(Uint16Array::from(&indices[..])),
            Indices::Long(indices) => Uint32Array::from(&indices[..]).into(),
        },
    }
}

/// Gives a `ParsedMtl` of `www/element/parse.ts`.
#[wasm_bindgen(js_name = readLibrary)]
pub fn read_library(bytes: &[u8]) -> Result<JsValue, JsValue> {
    let library = mtl::parse(bytes)?;
    let map = |map: &mtl::Map| {
        object! {
            "slot": alloc::format!("{:?}", map.slot).to_lowercase().replace("colour", "color"),
            "file": text(&map.file),
            "offset": numbers(&map.offset),
            "scale": numbers(&map.scale),
            "clamp": map.clamp,
            "strength": map.strength,
        }
    };
    let material = |material: &mtl::Material| {
        let Surface { colour, tint, opacity, finish, .. } = Surface::new(material, &|_| None);
        object! {
            "name": text(&material.name),
            "color": numbers(&colour),
            "tint": numbers(&tint),
            "opacity": opacity,
            "roughness": finish.roughness,
            "metallic": finish.metallic,
            "emissive": numbers(&finish.emissive),
            "maps": material.maps.iter().map(map).collect::<Array>(),
        }
    };
    Ok(object! {
        "materials": library.materials.iter().map(material).collect::<Array>(),
        "warnings": describe(&library.warnings),
    })
}
