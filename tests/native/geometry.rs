use std::f64::consts::TAU;

use glam::{DVec3, Vec3A};
use objview::mesh::{Indices, Mark, Mesh, PackedNormal, Piece, Simplifier, Topology};

use crate::{CUBE, SQUARE, polygon, read, terrain, triangles, warnings};

fn area(mesh: &Mesh) -> f64 {
    mesh.pieces.iter().map(Piece::area).sum()
}

fn vertices(text: &str) -> usize {
    read(text).pieces.iter().map(|piece| piece.positions.len()).sum()
}

#[test]
fn a_star_of_a_hundred_thousand_corners_is_filled_exactly() {
    const CORNERS: u32 = 100_000;
    let step = TAU / f64::from(CORNERS);
    let point = |corner: u32| {
        [f64::cos, f64::sin].map(|wave| f64::from(1 + corner % 2) * wave(step * f64::from(corner)))
    };
    let mesh = read(&polygon((0..CORNERS).map(point)));
    assert!(matches!(mesh.pieces[0].indices, Indices::Long(_)));
    assert!((area(&mesh) / (f64::from(CORNERS) * step.sin()) - 1.0).abs() < 1e-3);
    assert_eq!(warnings(&mesh), []);
}

#[test]
fn a_comb_and_a_spiral_of_many_corners_are_filled_exactly() {
    let tooth = |y: u32| [[1, y], [900, y], [900, y + 1], [1, y + 1]];
    let teeth = (0..49_000).flat_map(|tooth_number| tooth(2 * tooth_number));
    let comb = teeth.chain([[0, 97_999], [0, 0]]).map(|point| point.map(f64::from));
    let mesh = read(&polygon(comb));
    assert_eq!((area(&mesh), warnings(&mesh)), (49_000.0 * 899.0 + 97_999.0, vec![]));

    let side = |offset: f64| {
        (0..90_000).map(move |step| {
            let angle = f64::from(step) / 50.0;
            [f64::cos, f64::sin].map(|wave| (10.0 + angle + offset) * wave(angle))
        })
    };
    let mesh = read(&polygon(side(3.0).chain(side(0.0).rev())));
    assert!((area(&mesh) / (3.0 * 1800.0 * 911.5) - 1.0).abs() < 1e-3);
    assert_eq!(warnings(&mesh), []);
}

#[test]
fn a_small_crossing_does_not_spoil_the_rest_of_a_face() {
    let mut arch =
        vec![[0.0, 0.0], [0.5, 0.0], [0.52, -0.01], [0.5, -0.01], [0.52, 0.0], [1.0, 0.0]];
    arch.extend([[1.0, 4.0], [4.0, 4.0], [4.0, 0.0], [5.0, 0.0], [5.0, 5.0], [0.0, 5.0]]);
    assert!((area(&read(&polygon(arch))) / 13.0 - 1.0).abs() < 0.01);
}

#[test]
fn a_face_with_a_bridged_hole_leaves_the_hole_open() {
    let ring = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    assert_eq!(area(&read(&polygon(ring.map(|point| point.map(f64::from))))), 8.0);
}

#[test]
fn a_tangle_of_many_corners_is_reported() {
    let scatter =
        |corner: u64| [7919, 104_729].map(|factor| (corner * corner * factor % 100_003) as f64);
    assert_eq!(warnings(&read(&polygon((0..100_000).map(scatter))))[0].0, "tangled-face");
}

#[test]
fn a_pentagram_is_not_convex() {
    let star = |step: f64| {
        polygon((0..5).map(|corner| {
            [f64::cos, f64::sin].map(|wave| wave(f64::from(corner) * step * TAU / 5.0))
        }))
    };
    assert_eq!(
        [1.0, 2.0].map(|step| warnings(&read(&star(step)))),
        [vec![], vec![("tangled-face", 6, 1)]]
    );
}

#[test]
fn normals_follow_smoothing_groups_or_else_the_crease_angle() {
    assert_eq!(vertices(CUBE), 24);
    assert_eq!(vertices(&format!("s 1\n{}", CUBE.replace("usemtl Orange", ""))), 8);
    let fold = |degrees: f64| {
        format!(
            "{SQUARE}v {} 0 {}\nf 1 2 3\nf 2 5 3\n",
            1.0 + degrees.to_radians().cos(),
            degrees.to_radians().sin()
        )
    };
    assert_eq!([40.0, 45.0].map(|degrees| vertices(&fold(degrees))), [4, 6]);
    assert!(read(&format!("s off\n{}", fold(5.0))).pieces[0].normals.is_empty());
}

#[test]
fn a_face_and_its_own_back_keep_their_normals() {
    let normals = &read(&format!("{SQUARE}s 1\nf 1 2 3\nf 3 2 1")).pieces[0].normals;
    assert_eq!(
        normals.iter().map(|normal| normal.unpack().z).collect::<Vec<_>>(),
        [1.0, 1.0, 1.0, -1.0, -1.0, -1.0]
    );
}

#[test]
fn normals_are_smooth_across_pieces() {
    let mesh = read(&terrain(300, |_, y| f64::from(y * y) / 1000.0));
    assert_eq!(mesh.pieces.len(), 3, "one ends at a cut, and one is full");
    let mut seen = std::collections::HashMap::new();
    let all: Vec<_> = mesh
        .pieces
        .iter()
        .flat_map(|piece| piece.position_ids.iter().zip(&piece.normals))
        .collect();
    assert!(all.iter().all(|(id, normal)| seen.entry(**id).or_insert(**normal) == *normal
        && **normal != PackedNormal::NONE));
    assert!(seen.len() < all.len(), "the pieces share a row");
}

#[test]
fn a_written_normal_of_no_length_is_made_instead() {
    let mesh = read(&format!("{SQUARE}vn 0 0 0\nf 1//1 2//1 3//1"));
    assert_eq!(
        (mesh.pieces[0].normals[0].unpack(), warnings(&mesh)),
        (Vec3A::Z, vec![("bad-attribute", 6, 1)])
    );
}

#[test]
fn a_broken_normal_matters_only_on_a_face_that_shows() {
    for normal in ["0 0 0", "nan nan nan"] {
        let sliver = format!(
            "{SQUARE}v 0.333333 0.333334 0\nvn {normal}\nf 1 2 3\nf 1//1 2//1 2//1\nf 1//1 5//1 3//1\n"
        );
        assert_eq!(warnings(&read(&sliver)), []);
        assert_eq!(
            warnings(&read(&format!("{sliver}f 1//1 3//1 4//1"))),
            [("bad-attribute", 10, 1)]
        );
    }
}

#[test]
fn the_bulk_leaves_out_strays_but_not_a_ground() {
    let hill = terrain(40, |_, _| 0.0);
    let bulk = |more: &str| {
        let mesh = read(&format!("{hill}{more}"));
        (mesh.summary.bulk.size().x, warnings(&mesh))
    };
    for stray in
        ["v 1e5 0 0\nf 1 2 -1", "v 0 -1e20 0\np -1", "v 1e6 0 0\nv 0 1e7 0\nl 1 -1\nf 1 2 -2"]
    {
        assert_eq!(bulk(stray), (40.0, vec![("far-off", 0, 1)]), "{stray}");
    }
    assert_eq!(bulk("v 500 0 0\nf 1 2 -1"), (500.0, vec![]));
    assert_eq!(bulk("v -1e5 -1e5 0\nv 1e5 -1e5 0\nv 0 1e5 0\nf -3 -2 -1"), (2e5, vec![]));
}

#[test]
fn a_long_thin_part_has_nothing_far_off() {
    let rod = CUBE.replace(" 1\nv", " 3000\nv").replace(" 1\nuse", " 3000\nuse");
    let strip = polygon([[0.0, 0.0], [3000.0, 0.0], [3000.0, 3.0], [0.0, 3.0]]);
    for text in [&rod, &strip, "v 0 0 0\nv 1 0 0\nv 1 3000 0\nl 1 2 3"] {
        let mesh = read(text);
        assert!(mesh.summary.bulk.diagonal() > 2999.0 && warnings(&mesh).is_empty(), "{text}");
    }
}

#[test]
fn a_coarse_copy_has_no_cracks_between_pieces() {
    let fine = read(&terrain(400, |x, y| (f64::from(x) / 40.0).sin() * f64::from(y) / 40.0));
    let mut simplifier = Simplifier::new(10.0);
    let mut pieces: Vec<Piece> =
        fine.pieces.iter().map(|piece| simplifier.simplify(piece)).collect();
    pieces
        .iter_mut()
        .for_each(|piece| piece.edges = vec![0b1111; piece.indices.to_vec().len() / 3]);
    let topology = Topology::of(&pieces);
    let is_on_rim = |at: DVec3| [at.x, at.y].iter().any(|value| !(15.0..385.0).contains(value));
    for open in topology.drawing(&pieces, Mark::Open) {
        assert!(
            open.indices
                .to_vec()
                .iter()
                .all(|&index| is_on_rim(open.origin + open.position(index)))
        );
    }
    let coarse = Mesh { pieces, ..Mesh::default() };
    assert!(fine.pieces.len() > 2 && triangles(&coarse).len() < triangles(&fine).len() / 40);
    assert!((area(&coarse) / area(&fine) - 1.0).abs() < 0.05);
}

#[test]
fn a_coarse_copy_keeps_the_two_sides_of_a_seam_apart() {
    let strip = "v 0 0 0\nv 10 0 0\nv 10 10 0\nv 20 0 0\nvt 0 0\nvt 0.01 0\nvt 0.01 0.01\nvt 0.9 0.9\nvt 0.91 0.9\nvt 0.9 0.91\nf 1/1 2/2 3/3\nf 2/4 4/5 3/6";
    let piece = &read(strip).pieces[0];
    assert_eq!(Simplifier::new(3.0).simplify(piece).uvs, piece.uvs);
}

/// The outline, sharp, open, non-manifold and inconsistent edges and the degenerate faces, and the volume.
fn check(text: &str) -> ([u32; 6], Option<f64>) {
    let topology = Topology::of(&read(text).pieces);
    let [counts @ .., inside_out] = topology.counts;
    assert_eq!(inside_out, 0);
    (counts, topology.volume.map(|volume| (volume * 1e6).round() / 1e6))
}

#[test]
fn the_mesh_check_counts_each_kind_of_fault() {
    assert_eq!(Topology::of(&read(CUBE).pieces).area, 24.0);
    assert_eq!(check(CUBE), ([12, 12, 0, 0, 0, 0], Some(8.0)));
    assert_eq!(check(&CUBE.replace("f 5 6 7 8", "")), ([12, 12, 4, 0, 0, 0], None));
    assert_eq!(check(&CUBE.replace("f 5 6 7 8", "f 8 7 6 5")), ([12, 12, 0, 0, 4, 0], None));
    assert_eq!(check(&format!("{CUBE}v 5 5 5\nf 1 2 9")), ([14, 14, 2, 1, 0, 0], None));
    assert_eq!(check(&format!("{CUBE}f 1 1 2")), ([12, 12, 0, 0, 0, 1], Some(8.0)));
    assert_eq!(check(&terrain(2, |_, _| 0.0)), ([12, 8, 8, 0, 0, 0], None));
}

#[test]
fn corners_in_line_leave_a_solid_closed() {
    let split = CUBE.replace("f 5 6 7 8", "f 5 9 10 6 7 8").replace("f 1 2 6 5", "f 10 9 5 1 2 6");
    let (counts, volume) = check(&format!("{split}v -0.5 -1 1\nv 0.5 -1 1"));
    assert_eq!(
        (counts[Mark::Open as usize], counts[Mark::Degenerate as usize], volume),
        (0, 0, Some(8.0))
    );
}
