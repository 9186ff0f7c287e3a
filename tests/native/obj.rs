use objview::format::error::Code;
use objview::mesh::Mesh;

use crate::{SQUARE, read, triangles, warnings};

fn refusal(bytes: impl AsRef<[u8]>) -> (Code, String) {
    let error = Mesh::read(bytes.as_ref()).unwrap_err();
    (error.code, error.message.clone())
}

#[test]
fn every_spelling_of_a_number_has_its_value() {
    let spellings = [
        "1.5",
        "+1.5",
        "15e-1",
        ".15E+001",
        "1.50000000000000000000001",
        "0001.5",
        "1,5",
        "1.5,",
        "1.5f",
        "1.5D+00",
        "1.5#note",
    ];
    for spelling in spellings {
        assert_eq!(read(&format!("v 0 0 {spelling}")).summary.bounds.max.z, 1.5, "{spelling}");
    }
}

#[test]
fn a_broken_number_keeps_its_slot_and_takes_its_faces() {
    for broken in ["nan", "-inf", "1.#IND00", "-1.#QNAN", "nan(ind)", "1e99", "1.2.3", "x"] {
        let mesh = read(&format!("v 0 {broken} 0\n{SQUARE}f 2 3 4 5\nf 1 2 3\n"));
        assert_eq!((mesh.summary.vertices, mesh.summary.triangles), (5, 2), "{broken}");
        assert_eq!(warnings(&mesh), [("bad-number", 1, 1), ("bad-vertex", 7, 1)]);
    }
}

#[test]
fn files_as_editors_save_them_read_as_the_clean_one() {
    let clean = format!("mtllib a b.mtl\n{SQUARE}g Left wing\nusemtl Dark oak\nf 1 2 3 4\n");
    let resaved = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n"),
        clean.replace("\nv ", "\n\tv\t"),
        clean.replace("v 1 ", "V\u{A0}1\u{A0}"),
        clean.replace('\n', " # a note\n"),
        clean.replace("f 1 2 3 4", "f 1.0 +2 3, -1"),
        clean.replace("f 1 2 3 4", "f 1/ 2// \\ \n 3\\\r\n4"),
        clean.trim_end().into(),
        format!("\u{FEFF}{clean}\0\x1A"),
    ];
    for text in resaved {
        assert_eq!(read(&text), read(&clean), "{text:?}");
    }
}

#[test]
fn a_comment_that_ends_in_a_backslash_swallows_nothing() {
    assert_eq!(read(&format!("# From C:\\models\\\n{SQUARE}f 1 2 3 4")).summary.triangles, 2);
}

#[test]
fn a_million_bad_lines_make_one_warning() {
    let mesh = read(&format!("{SQUARE}f 1 2 3\n{}", "oops\n".repeat(1_000_000)));
    assert_eq!(warnings(&mesh), [("unknown-statement", 6, 1_000_000)]);
    assert!(
        mesh.summary
            .warnings
            .iter()
            .all(|warning| warning.message().ends_with("They start with “oops”."))
    );
}

#[test]
fn lines_count_once_whatever_ends_them() {
    assert_eq!(warnings(&read("v 0 0 \\\r\n0\r\n\r\rf 1\n")), [("bad-element", 5, 1)]);
}

#[test]
fn indices_may_point_forwards_and_negative_ones_count_from_their_line() {
    let mesh = read("v 0 0 0\nf -1/1/1 2/1/1 3/1/1\nv 1 0 0\nv 0 1 0\nvt 0.25 0.5\nvn 0 0 1\n");
    assert_eq!(triangles(&mesh), [[glam::DVec3::ZERO, glam::DVec3::X, glam::DVec3::Y]]);
    assert_eq!((&mesh.pieces[0].uvs[..], warnings(&mesh)), (&[[0.25, 0.5]; 3][..], vec![]));
}

#[test]
fn an_index_too_long_for_a_word_dangles() {
    let mesh =
        read(&format!("{SQUARE}f 1 2 3\nf 1 2 4294967299\nf 1 2 -99999999999999999999\nf 0 1 2"));
    assert_eq!(
        (mesh.summary.faces, warnings(&mesh)),
        (1, vec![("bad-vertex", 6, 3), ("counts-from-zero", 8, 1)])
    );
}

#[test]
fn a_file_that_counts_from_zero_is_told_so() {
    assert!(warnings(&read(&format!("{SQUARE}f 0 1 2\nf 1 2 3"))).contains(&(
        "counts-from-zero",
        5,
        1
    )));
    assert!(refusal(format!("{SQUARE}f 0 1 2 3")).1.contains("counts its vertices from 0"));
    assert_eq!(read(&format!("{SQUARE}f 1/0/0 2/0/0 3/0/0")), read(&format!("{SQUARE}f 1 2 3")));
}

#[test]
fn faces_that_did_not_wait_for_their_uvs_still_get_any_that_come() {
    let faces = format!("{SQUARE}{}", "f 1/1/1 2/1/1 3/2/1\n".repeat(300_000));
    let has_uvs = |mesh: &Mesh| -> Vec<_> {
        mesh.pieces.iter().flat_map(|piece| &piece.spans).map(|span| span.has_uvs).collect()
    };
    let (never, late) = (read(&faces), read(&format!("{faces}vt 0.25 0\nvt 0.5 1\nvn 0 0 1")));
    assert!(
        has_uvs(&never).iter().all(|&has| has == 0) && has_uvs(&late).iter().all(|&has| has == 1)
    );
    assert_eq!((triangles(&never).len(), warnings(&never)[0].0), (300_000, "bad-attribute"));
    assert_eq!(warnings(&read(&format!("vn 0 0 1\n{faces}"))), [("bad-attribute", 6, 300_000)]);
    assert_eq!(late.pieces[0].uvs, [[0.25, 0.0], [0.25, 0.0], [0.5, 1.0]]);
}

#[test]
fn materials_inside_the_file_keep_their_lines() {
    let mesh = read(&format!("{SQUARE}newmtl a\nKd 1 0 0\nNs x\nendmtl\noops\nusemtl a\nf 1 2 3"));
    let library = mesh.summary.embedded.parse().unwrap();
    let lines: Vec<_> = library.warnings.iter().map(|warning| warning.line).collect();
    assert_eq!((library.materials[0].diffuse, lines), (Some([1.0, 0.0, 0.0]), vec![7]));
    assert_eq!(warnings(&mesh), [("unknown-statement", 9, 1)]);
    assert!(refusal("newmtl a\nKd 1 0 0").1.contains("material library"));
}

#[test]
fn parts_are_objects_and_groups_that_hold_something() {
    let mesh = read(&format!(
        "{SQUARE}f 1 2 3\no Car\ng empty\ng Wheel\nf 1 2 3\ng Door\nl 1 2\ng Wheel\nf 1 2 3 4\no Bus\nf 1 2 3\no Lost\nf 1 2 9"
    ));
    let parts = mesh.summary.parts.iter().filter(|part| part.holds_something);
    let parts: Vec<_> = parts.map(|part| (part.name(), &*part.object, part.triangles)).collect();
    assert_eq!(
        parts,
        [("default", "", 1), ("Wheel", "Car", 3), ("Door", "Car", 0), ("Bus", "Bus", 1)]
    );
}

#[test]
fn a_hash_is_part_of_a_name_unless_it_stands_alone() {
    let mesh = read(&format!("{SQUARE}usemtl Material #25\nf 1 2 3\nusemtl Red # paint\nf 1 2 3"));
    assert_eq!(
        mesh.materials.iter().map(|used| &used.name[..]).collect::<Vec<_>>(),
        [&b"Material #25"[..], b"Red"]
    );
}

#[test]
fn vertex_colours_in_every_form_agree() {
    let forms = [
        "v 0 0 0 1 0.2 0",
        "v 0 0 0 255 51 0",
        "v 0 0 0 65535 13107 0",
        "v 0 0 0 1 0.2 0 1",
        "v 0 0 0\nvc 1 0.2 0",
        "v 0 0 0\np 1\n#MRGB 00ff3300",
    ];
    for form in forms {
        assert_eq!(read(form).pieces[0].colours, [[255, 51, 0, 255]], "{form}");
    }
    assert!(read("v 0 0 0 0 -1 0").pieces[0].colours.is_empty(), "a normal is no colour");
}

#[test]
fn a_colour_range_that_shows_late_reaches_pieces_that_have_left() {
    let mesh = read(&format!("v 0 0 0 1 1 1\n{}v 1 0 0 255 0 0\np 2", "p 1\n".repeat(70_000)));
    assert_eq!((mesh.pieces.len(), mesh.pieces[0].colours[0]), (2, [1, 1, 1, 255]));
}

#[test]
fn polypaint_skips_a_subtool_that_has_none() {
    let colours = &read("v 0 0 0\np 1\nv 1 0 0\n#MRGB 000000ff\np 2").pieces[0].colours;
    assert_eq!(colours[..], [[0; 4], [0, 0, 255, 255]]);
}

#[test]
fn survey_coordinates_keep_their_millimetres_beside_an_unused_origin() {
    let mesh = read(
        "v 0 0 0\nv 500000.001 5400000.001 0\nv 500000.002 5400000.001 0\nv 500000.001 5400000.003 0\nf 2 3 4",
    );
    let [a, b, c] = triangles(&mesh)[0];
    assert!((a.distance(b) - 0.001).abs() < 1e-8 && (a.distance(c) - 0.002).abs() < 1e-8);
}

#[test]
fn what_is_not_a_model_is_refused_by_name() {
    let files: [(&[u8], Code, &str); 9] = [
        (b"", Code::Empty, "empty"),
        (b"# only a comment", Code::Empty, "empty"),
        (b"v 0 0 0\nf 1 2 3", Code::Empty, "missing or broken"),
        (b"Dear all,\nhere is the model", Code::NotObj, "no vertices"),
        (b"\n <!DOCTYPE html>", Code::NotObj, "web page"),
        (b"version https://git-lfs.github.com/spec/v1", Code::NotObj, "Git LFS"),
        (b"solid cube\n facet normal 0 0 1", Code::NotObj, "STL"),
        (b"v\0 \0 \0 \0 \0 \0 \0 \0\n", Code::NotObj, "UTF-16"),
        (b"v 0 0 0\nv 1 0 0\ncstype bezier\ncurv 0 1 1 2\nend", Code::FreeForm, "polygon mesh"),
    ];
    for (bytes, code, words) in files {
        let (actual, message) = refusal(bytes);
        assert!(actual == code && message.contains(words), "{message}");
    }
}

#[test]
fn input_past_a_limit_is_refused_and_names_it() {
    let libraries: String = (0..10_001).map(|number| format!("mtllib {number}.mtl\n")).collect();
    let materials: String = (0..250_001).map(|number| format!("usemtl {number}\np 1\n")).collect();
    let files = [
        ("#".repeat(17_000_000), "bytes in one line"),
        (format!("{SQUARE}f{}", " 1".repeat(200_001)), "corners in one face"),
        (libraries, "material libraries"),
        (format!("{SQUARE}{materials}"), "materials"),
    ];
    for (text, words) in files {
        let (code, message) = refusal(text);
        assert!(code == Code::TooLarge && message.contains(words), "{message}");
    }
}

#[test]
fn shapes_that_trip_other_readers_load_whole() {
    let groups: String = (0..100_000)
        .map(|part| format!("g part{part}\nusemtl m{}\nf 1 2 3\n", part % 50_000))
        .collect();
    let mesh = read(&format!("{SQUARE}{groups}"));
    assert_eq!((mesh.summary.parts.len(), mesh.materials.len()), (100_000, 50_000));

    let fan: String = (1..=1_000_000)
        .map(|face| format!("vt {face} 0\ns {face}\nf 1/{face} 2/1 3/1\n"))
        .collect();
    assert_eq!(triangles(&read(&format!("{SQUARE}{fan}"))).len(), 1_000_000);
}
