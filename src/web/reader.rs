//! The exports of `objview/parse`: the reader alone, with no page, worker or GPU.

use js_sys::{Array, Float32Array, Promise, Uint16Array, Uint32Array};
use wasm_bindgen::prelude::*;
use web_sys::ReadableStream;

use super::io::stream::{Bytes, unreadable};
use super::js::{object, text};
use super::waiting::detached_promise;
use super::worker::protocol::{Facts, describe};
use crate::format::error::Code;
use crate::format::sniff::Wrapping;
use crate::format::{mtl, sniff};
use crate::load::library_names;
use crate::mesh::{Builder, Indices, Mesh, Piece};
use crate::prelude::*;
use crate::scene::surface::{Surface, decode_srgb};

fn numbers(values: &[f32]) -> Array {
    values.iter().copied().map(JsValue::from).collect()
}

/// Gives a `RawMesh` of `www/element/parse.ts`.
#[wasm_bindgen(js_name = readObj)]
pub fn read_obj(stream: &ReadableStream) -> Promise {
    let bytes = Bytes::new(stream, unreadable());
    detached_promise(Box::pin(async move {
        let (bytes, head) = bytes.unwrapped().await?;
        if sniff::wrapping(&head) == Wrapping::Zip {
            return Err(Code::NotObj.because("This is a zip, not an OBJ model. Unpack it first."));
        }
        sniff::expect_obj(&head)?;
        let mut mesh = Mesh::default();
        let builder = Builder::new(|update| mesh.apply(update)).with_every_normal();
        let Facts { info, part_numbers } = Facts::new(&bytes.parse_obj(builder, &|| {}).await?);
        let origin = mesh.pieces[0].origin.to_array().map(JsValue::from);
        let libraries = mesh.libraries.iter().flat_map(|line| library_names(line));
        Ok(object! {
            "geometry": info,
            "partNumbers": part_numbers,
            "origin": origin.iter().collect::<Array>(),
            "libraries": libraries.map(|name| text(&name)).collect::<Array>(),
            "materials": mesh.materials.iter().map(|used| text(&used.name)).collect::<Array>(),
            "pieces": mesh.pieces.into_iter().map(piece).collect::<Array>(),
        })
    }))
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
#[wasm_bindgen(js_name = readMtl)]
pub fn read_mtl(stream: &ReadableStream) -> Promise {
    let bytes = Bytes::new(stream, unreadable());
    detached_promise(Box::pin(async move {
        Ok(describe_library(&bytes.unwrapped().await?.0.parse_mtl().await?))
    }))
}

fn describe_library(library: &mtl::Library) -> JsValue {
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
    object! {
        "materials": library.materials.iter().map(material).collect::<Array>(),
        "warnings": describe(&library.warnings),
    }
}
