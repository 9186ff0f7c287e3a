#![no_main]

use objview::mesh::{Mesh, Simplifier, Topology};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = Mesh::from_chunks([bytes]);
    assert_eq!(whole, Mesh::from_chunks(bytes.chunks(bytes.len() % 7 + 1)));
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
