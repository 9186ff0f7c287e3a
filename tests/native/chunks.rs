//! A file gives the same model however it is cut, and on any number of threads.

use objview::format::error::{Code, Error};
use objview::format::obj::{BLOCK_BYTES, Parser, chunks, cut_in, gather_chunks};
use objview::mesh::read::Builder;
use objview::mesh::{Mesh, Update};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{SQUARE, build, read, terrain, warnings};

/// All that a model means, without how it is packed into pieces.
#[derive(Debug, PartialEq)]
struct Meaning {
    /// Points, segments and triangles, each as text.
    primitives: [Vec<String>; 3],
    rest: Mesh,
}

fn meaning(mesh: Result<Mesh, Error>) -> Result<Meaning, Error> {
    let mut mesh = mesh?;
    let mut primitives: [Vec<String>; 3] = Default::default();
    for piece in std::mem::take(&mut mesh.pieces) {
        let (size, indices) = (piece.primitive as usize, piece.indices.to_vec());
        for span in &piece.spans {
            let corner = |&index: &u32| {
                let at = index as usize;
                let normal =
                    piece.normals.get(at).map(|normal| normal.unpack()).unwrap_or_default();
                let uv = piece.uvs.get(at).filter(|_| span.has_uvs != 0);
                (
                    piece.origin + piece.position(index),
                    piece.position_ids[at],
                    normal,
                    uv,
                    piece.colours.get(at),
                )
            };
            for start in (span.indices[0] as usize..span.indices[1] as usize).step_by(size) {
                let corners: Vec<_> = indices[start..start + size].iter().map(corner).collect();
                let edges = piece.edges.get(start / size);
                primitives[size - 1]
                    .push(format!("{:?}", (span.part, span.material, corners, edges)));
            }
        }
    }
    Ok(Meaning { primitives, rest: mesh })
}

/// Cuts after the last statement within each of these lengths, over and over.
fn cut<'a>(mut text: &'a [u8], lengths: &[usize]) -> Vec<&'a [u8]> {
    let mut lengths = lengths.iter().cycle();
    let mut chunks = Vec::new();
    while !text.is_empty() {
        let ends = *lengths.next().unwrap()..text.len();
        let end = ends.into_iter().find_map(|end| cut_in(&text[..end])).unwrap_or(text.len());
        chunks.extend(text.split_off(..end));
    }
    chunks
}

/// Statements whose meaning depends on those before and after them. Coordinates are small halves,
/// which are exact from any origin, and of which none lies far off.
fn statement() -> impl Strategy<Value = String> {
    let index = prop_oneof![8 => 1..8, 4 => -4..0, 1 => -9..20];
    let corner = (index.clone(), index.clone(), index);
    let element = (
        prop::sample::select(&["f", "f", "f", "f", "l", "p"]),
        0..6,
        prop::collection::vec(corner, 3..6),
    );
    let spell = |(keyword, form, corners): (&str, i32, Vec<(i32, i32, i32)>)| {
        let corner = |(position, uv, normal)| match form {
            0 => format!(" {position}/{uv}"),
            1 => format!(" {position}//{normal}"),
            2 => format!(" {position}/{uv}/{normal} \\\n"),
            _ => format!(" {position}"),
        };
        corners.into_iter().map(corner).fold(keyword.to_string(), |line, corner| line + &corner)
            + " "
    };
    const OTHERS: &str = "vt 0.5 1|vt 0 0.25|vt x|vn 0 1 0|vn 1 1 0|vn 0 0 0|v 1 x 1|v 1,5 0 2|v 1 2 \\\n0|\
        v 0 1 2 1 0 0.5|v 2 1 0 255 9 0|vc 0 1 0|#MRGB 00ff00ff000000ff|o a|o b|g a|g b|usemtl a|usemtl b|\
        s 1|s 2|s off|mtllib a|mtllib b|newmtl a|Kd 1 0 0|endmtl|oops|curv 0 1 1 2|f 1|# a\\||";
    prop_oneof![
        4 => prop::array::uniform3(0..6).prop_map(|[x, y, z]| format!("v {x}.5 {y} -{z}")),
        6 => element.prop_map(spell),
        5 => prop::sample::select(OTHERS.split('|').collect::<Vec<_>>()).prop_map(String::from),
    ]
}

fn file() -> impl Strategy<Value = String> {
    (prop::collection::vec(statement(), 0..70), prop::sample::select(&["\n", "\r\n", "\r"]))
        .prop_map(|(lines, end)| lines.join("\n").replace('\n', end))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_chunks_mean_what_one_does(text in file(), lengths in prop::collection::vec(1..200_usize, 1..6), threads in 2..6_usize) {
        let chunks = cut(text.as_bytes(), &lengths);
        let alone = Mesh::from_statements(&chunks, 1);
        prop_assert_eq!(&Mesh::from_statements(&chunks, threads), &alone);
        prop_assert_eq!(meaning(alone), meaning(Mesh::from_statements([&text], 1)));
    }

    #[test]
    fn a_plain_line_means_what_a_cursor_makes_of_it(
        lines in prop::collection::vec("(v|vt|vn|f)( {1,2}-?[0-9]{1,2}(\\.[0-9]{0,10}|/-?[0-9]?(/-?[0-9]{0,9})?|e-1|-1|[0-9]{6,33})?){1,7}[ \t]?\r?", 1..12),
    ) {
        // A tab after the keyword keeps a line from being plain.
        let indirect: Vec<_> = lines.iter().map(|line| line.replacen(' ', "\t", 1)).collect();
        let [plain, indirect] = [lines, indirect].map(|lines| Mesh::read((SQUARE.repeat(3) + &lines.join("\n")).as_bytes()));
        prop_assert_eq!(plain, indirect);
    }
}

#[test]
fn a_creased_sheet_in_no_order_has_the_same_normals_across_any_cuts() {
    let sheet = terrain(60, |x, y| f64::from((x * x * 7 + y * x * 13) % 5) / 2.0);
    let (vertices, mut faces): (Vec<_>, Vec<_>) =
        sheet.split_inclusive('\n').partition(|line| line.starts_with('v'));
    faces.sort_by_key(|line| {
        line.bytes().fold(0_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(16_777_619))
    });
    let text = vertices.concat() + &faces.concat();
    let whole = read(&text);
    assert!(whole.pieces[0].positions.len() > 2 * vertices.len(), "it has creases");
    assert!(
        meaning(Mesh::from_statements(cut(text.as_bytes(), &[900, 5000]), 4)) == meaning(Ok(whole))
    );
}

#[test]
fn the_faces_that_wait_for_their_normals_are_the_same_across_any_cuts() {
    let text = format!(
        "{SQUARE}{}vt 0.5 1\nvn 1 0 0\n",
        "f 1/1/1 2/1/1 3/1/1\nf 1/1 3/1 4/1\n".repeat(15_000)
    );
    let whole = read(&text);
    assert_eq!(warnings(&whole), [("bad-attribute", 20_005, 5000)]);
    assert!(
        meaning(Mesh::from_statements(cut(text.as_bytes(), &[70_000]), 3)) == meaning(Ok(whole))
    );
}

#[test]
fn cuts_follow_from_the_bytes_however_they_arrive() {
    let long_line = format!("f 1 2 3{}\r\n", " \\\r\n 4".repeat(BLOCK_BYTES / 3));
    let text = [terrain(250, |_, _| 0.5), long_line, terrain(250, |_, _| 1.5)].concat();
    let whole: Vec<_> = chunks(text.as_bytes()).collect();
    assert!(whole.len() > 3 && whole.iter().any(|chunk| chunk.len() > 2 * BLOCK_BYTES));
    for length in [1000, BLOCK_BYTES, 3 * BLOCK_BYTES + 1] {
        assert!(
            gather_chunks(text.as_bytes().chunks(length))
                .map(Result::unwrap)
                .eq(whole.iter().copied())
        );
    }
    let endless = Mesh::from_chunks(std::iter::repeat([b'#'; 1 << 16]));
    assert!(endless.unwrap_err().message.contains("bytes in one line"));
}

/// A builder that has had `text` as its only chunk so far.
fn builder_after(text: &str) -> Builder {
    let mut parser = Parser::default();
    parser.read(text.as_bytes()).unwrap();
    build(parser).unwrap()
}

#[test]
fn faces_do_not_all_wait_for_uvs_that_may_never_come() {
    let updates =
        builder_after(&format!("{SQUARE}{}", "f 1/1/1 2/1/1 3/2/1\n".repeat(300_000))).updates;
    assert_eq!(updates.iter().filter(|update| matches!(update, Update::Piece(_))).count(), 3);
}

#[test]
fn what_may_be_a_cloud_has_a_sketch_of_bounded_size() {
    let cloud: String = (0..200_000).map(|x| format!("v {x} 0 0 1 0 0\n")).collect();
    let mut builder = builder_after(&cloud);
    let sketch = builder.sketch().unwrap();
    assert_eq!(
        (sketch.positions.len(), sketch.bounds.max.x, sketch.colours[0]),
        (50_000, 199_996.0, [255, 0, 0, 255])
    );
    assert_eq!(builder.sketch(), None, "nothing has come since");
    for more in ["p 1", "mtllib a.mtl"] {
        assert_eq!(builder_after(&format!("{SQUARE}{more}")).sketch(), None);
    }
}

#[test]
fn a_crash_late_in_a_chunk_gets_its_turn_and_a_later_fault_waits() {
    let (builder, crash) = (builder_after(SQUARE), Err(Code::TooLarge.because("Memory ran out.")));
    assert_eq!([0, 1, 2].map(|chunk| builder.is_turn_of(chunk, &crash)), [true, true, false]);
}
