//! Everything that needs no browser.
#![cfg(not(target_arch = "wasm32"))]

mod architecture;
mod chunks;
mod drawing;
mod files;
mod geometry;
mod images;
mod materials;
mod obj;
mod packing;
mod properties;
mod scene;
mod shells;

use glam::DVec3;
use objview::format::error::Result;
use objview::format::obj::Parser;
use objview::mesh::read::{Builder, ChunkReader};
use objview::mesh::{Mesh, Primitive};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
const CUBE: &str = include_str!("../../models/cube.obj");

fn read(text: &str) -> Mesh {
    Mesh::read(text.as_bytes()).unwrap()
}

/// A builder that has had one chunk, which `parser` has been fed.
fn build(parser: Parser) -> Result<Builder> {
    let (mut builder, mut reader) = (Builder::default(), ChunkReader::default());
    let mut request = reader.start(parser)?;
    while let Some(answer) = builder.answer(request)? {
        request = reader.resume(answer);
    }
    Ok(builder)
}

/// Each warning's code, first line and count.
fn warnings(mesh: &Mesh) -> Vec<(&'static str, u32, u32)> {
    mesh.summary
        .warnings
        .iter()
        .map(|warning| (warning.problem.code, warning.line, warning.count))
        .collect()
}

fn triangles(mesh: &Mesh) -> Vec<[DVec3; 3]> {
    let mut triangles = Vec::new();
    for piece in mesh.pieces.iter().filter(|piece| piece.primitive == Primitive::Triangles) {
        let at = |index: u32| piece.origin + piece.position(index);
        triangles.extend(
            piece.indices.to_vec().as_chunks::<3>().0.iter().map(|corners| corners.map(at)),
        );
    }
    triangles
}

/// One flat face through these points.
fn polygon(points: impl IntoIterator<Item = [f64; 2]>) -> String {
    let vertices: Vec<String> = points.into_iter().map(|[x, y]| format!("v {x} {y} 0\n")).collect();
    let corners: String = (1..=vertices.len()).map(|corner| format!(" {corner}")).collect();
    format!("{}f{corners}\n", vertices.concat())
}

/// A sheet of `side` by `side` unit quads, at these heights.
fn terrain(side: u32, height: impl Fn(u32, u32) -> f64) -> String {
    let points = (0..=side).flat_map(|y| (0..=side).map(move |x| (x, y)));
    let vertices = points.clone().map(|(x, y)| format!("v {x} {y} {}\n", height(x, y)));
    let faces = points.filter(|&(x, y)| x < side && y < side).map(|(x, y)| y * (side + 1) + x + 1);
    vertices
        .chain(faces.map(|a| format!("f {a} {} {} {}\n", a + 1, a + side + 2, a + side + 1)))
        .collect()
}
