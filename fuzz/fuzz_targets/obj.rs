#![no_main]

use objview::format::obj::cut_in;
use objview::mesh::{Mesh, Simplifier, Topology};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = Mesh::from_statements([bytes], 1);
    let (first, rest) = bytes.split_at(cut_in(&bytes[..bytes.len() / 2]).unwrap_or(0));
    let counts = |mesh: Mesh| (mesh.summary.parts, mesh.summary.bounds, mesh.summary.points, mesh.materials);
    assert_eq!(whole.clone().map(counts), Mesh::from_statements([first, rest], 1).map(counts));
    if let Ok(mesh) = &whole {
        _ = mesh.summary.embedded.parse();
        assert!(Topology::of(&mesh.pieces).area.is_finite());
    }
    let mut simplifier = Simplifier::new(0.5);
    for piece in whole.iter().flat_map(|mesh| &mesh.pieces) {
        for piece in [piece, &simplifier.simplify(piece)] {
            assert!(piece.indices.to_vec().iter().all(|&index| (index as usize) < piece.positions.len()));
            assert!(piece.positions.as_flattened().iter().all(|value| value.is_finite()));
        }
    }
});
