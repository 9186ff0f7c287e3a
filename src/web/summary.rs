//! What TypeScript is told of an OBJ file, by the viewer and by `objview/parse`.

use js_sys::{JsString, Uint32Array};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::js::Js;
use crate::format::warning::Warnings;
use crate::mesh::{Bounds, Part, Summary};

/// A `mesh::Summary`.
#[derive(Clone, Serialize, Deserialize, Tsify)]
pub struct Geometry {
    vertices: u32,
    faces: u32,
    triangles: u32,
    lines: u32,
    pub points: u32,
    #[tsify(type = "Record<'min' | 'max', [number, number, number]>")]
    pub bounds: Bounds,
    pub parts: PartColumns,
    warnings: Vec<ParseWarning>,
}

/// The parts that hold something. They stay packed, since there may be a million.
#[derive(Clone, Serialize, Deserialize, Tsify)]
pub struct PartColumns {
    /// The numbers by which spans know them.
    pub numbers: Js<Uint32Array>,
    /// Parted by newlines, as are the objects.
    #[tsify(type = "string")]
    pub names: Js<JsString>,
    #[tsify(type = "string")]
    objects: Js<JsString>,
    triangles: Js<Uint32Array>,
}

/// Every occurrence of one problem in one file.
#[derive(Clone, Serialize, Deserialize, Tsify)]
pub struct ParseWarning {
    code: String,
    message: String,
    /// The first line on which it happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    count: u32,
}

impl Geometry {
    pub fn new(summary: &Summary) -> Self {
        let Summary { vertices, faces, triangles, lines, points, bounds, .. } = *summary;
        let (numbers, parts): (Vec<u32>, Vec<&Part>) =
            (0..).zip(&summary.parts).filter(|(_, part)| part.holds_something).unzip();
        let names = |name: fn(&Part) -> &str| {
            Js(parts.iter().map(|part| name(part)).collect::<Vec<_>>().join("\n").into())
        };
        let counts: Vec<u32> = parts.iter().map(|part| part.triangles).collect();
        let parts = PartColumns {
            numbers: Js(numbers[..].into()),
            names: names(Part::name),
            objects: names(|part| &part.object),
            triangles: Js(counts[..].into()),
        };
        let warnings = describe(&summary.warnings);
        Self { vertices, faces, triangles, lines, points, bounds, parts, warnings }
    }
}

pub fn describe(warnings: &Warnings) -> Vec<ParseWarning> {
    let described = warnings.iter().map(|warning| ParseWarning {
        code: warning.problem.code.into(),
        message: warning.message(),
        line: (warning.line > 0).then_some(warning.line),
        count: warning.count,
    });
    described.collect()
}
