//! The repairs and warnings that take both a model's geometry and its materials.

use crate::format::warning;
use crate::load::Report;
use crate::mesh::Primitive;
use crate::scene::surface::Surface;
use crate::web::model::Model;

pub fn review(
    Model { data, sources, .. }: &Model,
    surfaces: &mut [Option<Surface>],
    report: &mut Report,
) {
    let mut is_drawn = vec![false; surfaces.len()];
    let mut lacks_uvs = is_drawn.clone();
    for piece in &data.pieces {
        for span in piece.spans.to_vec() {
            is_drawn[span.material as usize] = true;
            lacks_uvs[span.material as usize] |=
                span.has_uvs == 0 && piece.primitive == Primitive::Triangles;
        }
    }
    for (material, used) in (1..).zip(&sources.uses).filter(|&(material, _)| lacks_uvs[material]) {
        if surfaces[material].as_ref().is_some_and(|surface| !surface.textures.0.is_empty()) {
            report.warn(0, warning::NO_UVS, used.line, &used.name);
        }
    }
    if surfaces.iter().zip(is_drawn).all(|(surface, is_drawn)| {
        !is_drawn || surface.as_ref().is_some_and(|surface| surface.opacity == 0.0)
    }) {
        surfaces.iter_mut().flatten().for_each(|surface| surface.opacity = 1.0);
        report.warn(0, warning::INVISIBLE, 0, b"");
    }
    if sources.has_siblings {
        report.warn(0, warning::SEVERAL_MODELS, 0, &sources.path);
    }
}
