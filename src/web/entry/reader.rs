//! `objview/parse`: the reader alone, with no page or GPU.

use std::cell::{Cell, RefCell};
use std::hint::black_box;

use js_sys::{Array, Float32Array, Function, Promise, Uint16Array, Uint32Array};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use web_sys::{MessagePort, ReadableStream};

use crate::format::error::Code;
use crate::format::mtl::{self, Slot};
use crate::format::sniff::{self, Wrapping};
use crate::load::library_names;
use crate::mesh::{Indices, Mesh, Piece, Primitive, Span, Update};
use crate::scene::surface::{Surface, decode_srgb};
use crate::web::crew::{self, Host, Task};
use crate::web::io::stream::Bytes;
use crate::web::io::{parse, unreadable};
use crate::web::js::Js;
use crate::web::js::promise::{promise, text, typed};
use crate::web::summary::{Geometry, ParseWarning, describe};

#[derive(Serialize, Tsify)]
struct RawMesh {
    geometry: Geometry,
    origin: [f64; 3],
    libraries: Vec<String>,
    materials: Vec<String>,
    definitions: Vec<ParsedMaterial>,
    pieces: Vec<RawPiece>,
}

#[derive(Serialize, Tsify)]
struct RawPiece {
    primitive: Primitive,
    positions: Js<Float32Array>,
    remainders: Option<Js<Float32Array>>,
    normals: Option<Js<Float32Array>>,
    uvs: Option<Js<Float32Array>>,
    colors: Option<Js<Float32Array>>,
    #[tsify(type = "Uint16Array | Uint32Array")]
    indices: Js<JsValue>,
    spans: SpanColumns,
}

#[derive(Serialize, Tsify)]
struct SpanColumns {
    starts: Js<Uint32Array>,
    ends: Js<Uint32Array>,
    parts: Js<Uint32Array>,
    materials: Js<Uint32Array>,
}

const MOST_RESERVED_BYTES: u64 = 1 << 30;

/// Keeps all that a file gives.
struct Keeper {
    mesh: RefCell<Mesh>,
    hire: Function,
    reserved_at: Cell<u64>,
}

impl Host for Keeper {
    fn take(&self, update: Update) {
        self.mesh.borrow_mut().apply(update);
    }

    /// Node collects garbage when wasm memory grows, so it is made to grow in few, large steps.
    fn hear_progress(&self, bytes: u64) {
        if bytes > 2 * self.reserved_at.get() {
            self.reserved_at.set(bytes);
            let mut room = Vec::<u8>::new();
            // If there is none, there may yet be enough for the file.
            _ = room.try_reserve_exact(bytes.min(MOST_RESERVED_BYTES) as usize);
            black_box(room);
        }
    }

    fn hire(&self, [first, second]: [MessagePort; 2]) {
        _ = self.hire.call1(&JsValue::NULL, &Array::of2(&first, &second));
    }
}

/// Helps another thread's `readObj`, which has hired this one, and never ends.
#[wasm_bindgen]
pub async fn help(first: MessagePort, second: MessagePort) {
    crew::help([first, second], true).await;
}

/// Reads an OBJ file that has at least `least_bytes`.
#[wasm_bindgen(js_name = readObj, unchecked_return_type = "Promise<RawMesh>")]
pub fn read_obj(
    stream: ReadableStream,
    least_bytes: f64,
    spare_cores: u32,
    #[wasm_bindgen(unchecked_param_type = "(ports: MessagePort[]) => void")] hire: Function,
) -> Promise {
    let bytes = Bytes::new([stream], unreadable());
    promise(async move {
        let (bytes, head) = bytes.unwrapped().await?;
        if sniff::wrapping(&head) == Wrapping::Zip {
            return Err(Code::NotObj.because("This is a zip, not an OBJ model. Unpack it first."));
        }
        sniff::expect_obj(&head)?;
        let least_bytes = least_bytes as u64;
        let task = Task { bytes, head: &head, least_bytes, spare_cores, fills_flat: true };
        let keeper = Keeper { mesh: RefCell::default(), hire, reserved_at: Cell::new(0) };
        let summary = crew::lead(task, &keeper).await?;
        let mut mesh = Mesh { summary, ..keeper.mesh.into_inner() };
        mesh.recentre();
        let libraries = mesh.libraries.iter().flat_map(|line| library_names(line));
        Ok(typed(&RawMesh {
            geometry: Geometry::new(&mesh.summary),
            definitions: mesh
                .summary
                .embedded
                .parse()?
                .materials
                .iter()
                .map(parsed_material)
                .collect(),
            origin: mesh.pieces[0].origin.into(),
            libraries: libraries.map(|name| text(&name)).collect(),
            materials: mesh.materials.iter().map(|used| text(&used.name)).collect(),
            pieces: mesh.pieces.into_iter().map(raw_piece).collect(),
        }))
    })
}

fn raw_piece(piece: Piece) -> RawPiece {
    let floats = |values: &[f32]| (!values.is_empty()).then(|| Js(values.into()));
    let normals: Vec<_> =
        piece.normals.iter().map(|normal| normal.unpack().normalize_or_zero().to_array()).collect();
    let linear: [f32; 256] = std::array::from_fn(|value| decode_srgb(value as f32 / 255.0));
    let colour = |&[red, green, blue, given]: &[u8; 4]| {
        [red, green, blue].map(|value| if given > 0 { linear[usize::from(value)] } else { 1.0 })
    };
    let colours: Vec<_> = piece.colours.iter().map(colour).collect();
    let column =
        |field: fn(&Span) -> u32| Js(piece.spans.iter().map(field).collect::<Vec<_>>()[..].into());
    RawPiece {
        primitive: piece.primitive,
        positions: Js(piece.positions.as_flattened().into()),
        remainders: floats(piece.remainders.as_flattened()),
        normals: floats(normals.as_flattened()),
        uvs: floats(piece.uvs.as_flattened()),
        colors: floats(colours.as_flattened()),
        indices: Js(match &piece.indices {
            Indices::Short(indices) => Uint16Array::from(&indices[..]).into(),
            Indices::Long(indices) => Uint32Array::from(&indices[..]).into(),
        }),
        spans: SpanColumns {
            starts: column(|span| span.indices[0]),
            ends: column(|span| span.indices[1]),
            parts: column(|span| span.part),
            materials: column(|span| span.material),
        },
    }
}

#[derive(Serialize, Tsify)]
struct ParsedMtl {
    materials: Vec<ParsedMaterial>,
    warnings: Vec<ParseWarning>,
}

#[derive(Serialize, Tsify)]
struct ParsedMaterial {
    name: String,
    /// sRGB, for where there is no colour map.
    color: [f32; 3],
    /// sRGB, to multiply a colour map or vertex colours by.
    tint: [f32; 3],
    opacity: f32,
    roughness: f32,
    metallic: f32,
    /// Linear.
    emissive: [f32; 3],
    maps: Vec<ParsedMap>,
}

#[derive(Serialize, Tsify)]
struct ParsedMap {
    /// `color`, `opacity`, `specular`, `shininess`, `emissive`, `ambient`, `bump`, `normal`, `roughness`, `metallic` and so on.
    #[tsify(type = "string")]
    slot: Slot,
    file: String,
    offset: [f32; 2],
    scale: [f32; 2],
    clamp: bool,
    strength: f32,
}

/// Reads an MTL file.
#[wasm_bindgen(js_name = readMtl, unchecked_return_type = "Promise<ParsedMtl>")]
pub fn read_mtl(stream: ReadableStream) -> Promise {
    let bytes = Bytes::new([stream], unreadable());
    promise(async move {
        let library = parse::mtl(bytes.unwrapped().await?.0, async || {}).await?;
        let materials = library.materials.iter().map(parsed_material).collect();
        Ok(typed(&ParsedMtl { materials, warnings: describe(&library.warnings) }))
    })
}

fn parsed_material(material: &mtl::Material) -> ParsedMaterial {
    let map = |&mtl::Map { slot, ref file, offset, scale, clamp, strength, .. }: &mtl::Map| {
        ParsedMap { slot, file: text(file), offset, scale, clamp, strength }
    };
    let Surface { colour, tint, opacity, finish, .. } = Surface::new(material, &|_| None);
    ParsedMaterial {
        name: text(&material.name),
        color: colour,
        tint,
        opacity,
        roughness: finish.roughness,
        metallic: finish.metallic,
        emissive: finish.emissive,
        maps: material.maps.iter().map(map).collect(),
    }
}
