//! What TypeScript is told of a model. Long lists cross as one string or array each, which is far
//! quicker than an object at a time.

use js_sys::{Float32Array, Uint32Array};
use serde::Serialize;
use tsify::Tsify;

use super::Model;
use crate::scene::surface::Surface;
use crate::scene::texturing::{Role, Texture};
use crate::web::js::Js;
use crate::web::js::promise::text;
use crate::web::summary::{self, Geometry, ParseWarning};

/// Lists of names are parted by newlines.
#[derive(Serialize, Tsify)]
pub struct RawModel {
    id: u32,
    file: String,
    geometry: Geometry,
    materials: MaterialColumns,
    textures: TextureColumns,
    /// The images' paths, by id.
    images: String,
    missing: String,
    /// Those besides the geometry's.
    warnings: Vec<FileWarnings>,
    models: Vec<String>,
}

#[derive(Serialize, Tsify)]
struct MaterialColumns {
    names: String,
    /// Three numbers for each.
    colors: Js<Float32Array>,
    opacities: Js<Float32Array>,
    roughnesses: Js<Float32Array>,
    metallics: Js<Float32Array>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct TextureColumns {
    materials: Js<Uint32Array>,
    images: Js<Uint32Array>,
    /// Indices into `roleNames`.
    roles: Js<Uint32Array>,
    #[tsify(type = "string[]")]
    role_names: Vec<Role>,
}

#[derive(Serialize, Tsify)]
struct FileWarnings {
    file: String,
    warnings: Vec<ParseWarning>,
}

fn lines<'a>(names: impl Iterator<Item = &'a [u8]>) -> String {
    text(&names.collect::<Vec<_>>().join(&b'\n'))
}

/// For a model that has loaded.
pub fn describe(id: u32, Model { data, sources, .. }: &Model) -> RawModel {
    // The first surface is for faces with no material.
    let surfaces = || data.surfaces.iter().flatten().skip(1);
    let floats = |values: Vec<f32>| Js(values[..].into());
    let scalars = |field: fn(&Surface) -> f32| floats(surfaces().map(field).collect());
    let textures = |field: fn(u32, &Texture) -> u32| {
        let rows = (0..).zip(surfaces()).flat_map(|(material, surface)| {
            surface.textures.0.iter().map(move |texture| field(material, texture))
        });
        Js(rows.collect::<Vec<_>>()[..].into())
    };
    let files = sources.report.warnings.iter().filter(|(_, found)| found.iter().next().is_some());
    let warnings = files
        .map(|(path, found)| FileWarnings { file: text(path), warnings: summary::describe(found) });
    RawModel {
        id,
        file: text(&sources.path),
        geometry: data.geometry.clone().expect("the model is read"),
        materials: MaterialColumns {
            names: lines(sources.uses.iter().map(|used| &used.name[..])),
            colors: floats(surfaces().flat_map(|surface| surface.colour).collect()),
            opacities: scalars(|surface| surface.opacity),
            roughnesses: scalars(|surface| surface.finish.roughness),
            metallics: scalars(|surface| surface.finish.metallic),
        },
        textures: TextureColumns {
            materials: textures(|material, _| material),
            images: textures(|_, texture| texture.image),
            roles: textures(|_, texture| texture.role),
            role_names: Role::all().collect(),
        },
        images: lines(
            sources.images.iter().map(|image| image.as_ref().map_or(&[][..], |(path, _)| path)),
        ),
        missing: lines(sources.report.missing.iter().map(Vec::as_slice)),
        warnings: warnings.collect(),
        models: sources.files.models().map(|(path, _)| text(path)).collect(),
    }
}
