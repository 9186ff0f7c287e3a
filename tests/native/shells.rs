use glam::DVec3;
use objview::mesh::{Mark, Topology};

use crate::read;

/// A box from its least corner. A negative size mirrors it, and so turns it inside out.
fn cube(corner: [f64; 3], size: f64) -> String {
    let at = |bits: u32| {
        DVec3::from(corner)
            + DVec3::from([1, 2, 4].map(|bit| f64::from((bits & bit != 0) == (size > 0.0))))
                * size.abs()
    };
    let vertices: String =
        (0..8).map(at).map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).collect();
    vertices
        + "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n"
}

/// The volume, and how many shells, cavities and shells that are inside out there are.
fn check(cubes: &[([f64; 3], f64)]) -> (f64, [u32; 3]) {
    let text: String = cubes.iter().map(|&(corner, size)| cube(corner, size)).collect();
    let Topology { volume, shells, cavities, inside_out_shells, counts, .. } =
        Topology::of(&read(&text).pieces);
    assert_eq!(counts[Mark::InsideOut as usize], 12 * inside_out_shells);
    ((volume.unwrap() * 1e6).round() / 1e6, [shells, cavities, inside_out_shells])
}

#[test]
fn a_mirrored_part_is_inside_out_and_still_adds_its_volume() {
    assert_eq!(check(&[([0.0; 3], 2.0)]), (8.0, [1, 0, 0]));
    assert_eq!(check(&[([0.0; 3], -2.0)]), (8.0, [1, 0, 1]));
    assert_eq!(check(&[([0.0; 3], 2.0), ([5.0; 3], -2.0)]), (16.0, [2, 0, 1]));
    assert_eq!(
        check(&[([0.0; 3], 2.0), ([2.0, 2.0, 0.0], -2.0)]),
        (16.0, [2, 0, 1]),
        "they share an edge"
    );
    assert_eq!(check(&[([0.0; 3], 2.0), ([2.0, 0.0, 0.0], -2.0)]), (16.0, [2, 0, 1]), "or a face");
    assert_eq!(check(&[([0.0; 3], 4.0), ([3.5; 3], -1.0)]), (65.0, [2, 0, 1]), "it sticks out");
}

#[test]
fn a_shell_that_faces_inwards_within_a_solid_is_a_cavity() {
    let nested = |signs: [f64; 3]| {
        check(&[([2.0; 3], signs[2]), ([0.0; 3], 5.0 * signs[0]), ([1.0; 3], 3.0 * signs[1])])
    };
    assert_eq!(nested([1.0, -1.0, 1.0]), (99.0, [3, 1, 0]));
    assert_eq!(nested([1.0, -1.0, -1.0]), (99.0, [3, 1, 1]));
    assert_eq!(nested([-1.0, 1.0, -1.0]), (99.0, [3, 1, 3]));
    assert_eq!(nested([1.0; 3]), (153.0, [3, 0, 0]));
}

#[test]
fn a_part_in_the_box_of_another_but_outside_it_is_no_cavity() {
    let wedge = "v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    let counts =
        [1.0, 6.0].map(|at| Topology::of(&read(&(wedge.to_owned() + &cube([at; 3], -1.0))).pieces));
    assert_eq!(counts.map(|found| [found.cavities, found.inside_out_shells]), [[1, 0], [0, 1]]);
}

#[test]
fn a_foam_has_all_its_cavities() {
    let hole =
        |at: u32| ([at % 30, at / 30 % 30, at / 900].map(|step| f64::from(2 * step + 1)), -1.0);
    let cubes: Vec<_> = (0..27_000).map(hole).chain([([0.0; 3], 61.0)]).collect();
    assert_eq!(check(&cubes), (61_f64.powi(3) - 27_000.0, [27_001, 27_000, 0]));
}

#[test]
fn a_small_box_keeps_its_volume_far_from_another() {
    assert_eq!(
        check(&[([0.0; 3], 1.0), ([500_000.123, 5_400_000.456, 7.0], 0.1)]),
        (1.001, [2, 0, 0])
    );
}
