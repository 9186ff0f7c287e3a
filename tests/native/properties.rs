use std::f64::consts::TAU;

use glam::DVec2;
use objview::format::mtl;
use objview::format::obj::Parser;
use objview::mesh::read::ChunkReader;
use objview::mesh::{Mark, Mesh, Topology};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{polygon, read, triangles, warnings};

/// Text that is often nearly right, and sometimes anything.
fn soup(words: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let words: Vec<_> = words.split('|').map(|word| word.as_bytes().to_vec()).collect();
    let word = prop_oneof![12 => prop::sample::select(words), 1 => prop::collection::vec(any::<u8>(), 0..4)];
    prop::collection::vec(word, 0..120).prop_map(|words| words.concat())
}

const OBJ_WORDS: &str = "\nv 0 1 2|\nv 1.5 -2 0|\nv 3 3 .5 1 0 1|\nvt 0 1|\nvn 0 1 0|\nf 1 2 3|\nf |\nl |\np |\ng a|\nusemtl |\nnewmtl a|\nKd 1|\ns 1|\n#MRGB 00ff00ff| 1| 2/1| -1//1| 4|1e9|/|\\|#|\r|\r\n|\n| |,";
const MTL_WORDS: &str =
    "\nnewmtl a|\nKd|\nd|\nmap_Kd|\nbump| -o| -bm| -clamp| on| xyz| 0.5| 1| a.png| #|\\|\r|\n| ";

/// Cuts `bytes` into chunks of these lengths, over and over.
fn cut<'a>(mut bytes: &'a [u8], lengths: &'a [usize]) -> impl Iterator<Item = &'a [u8]> {
    lengths.iter().cycle().map_while(move |&length| {
        bytes.split_off(..length.min(bytes.len())).filter(|chunk| !chunk.is_empty())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_model_is_the_same_however_it_is_cut(bytes in soup(OBJ_WORDS), lengths in prop::collection::vec(1..40_usize, 1..6)) {
        let (mut parser, mut mesh) = (Parser::default(), Mesh::default());
        let parsed = cut(&bytes, &lengths).try_for_each(|slice| parser.read(slice));
        let summary = parsed.and_then(|()| crate::build(parser)?.finish(ChunkReader::default(), |update| mesh.apply(update)));
        prop_assert_eq!(summary.map(|summary| Mesh { summary, ..mesh }), Mesh::from_chunks([&bytes]));
    }

    #[test]
    fn a_library_is_the_same_however_it_is_cut(bytes in soup(MTL_WORDS), lengths in prop::collection::vec(1..40_usize, 1..6)) {
        let mut parser = mtl::Parser::default();
        for chunk in cut(&bytes, &lengths) {
            parser.feed(chunk.len(), |spare| spare.copy_from_slice(chunk))?;
        }
        prop_assert_eq!(parser.finish(), mtl::parse(&bytes));
    }

    #[test]
    fn numbers_round_as_the_standard_library_has_them(text in "-?[0-9]{1,10}(\\.[0-9]{0,18})?(e-?1?[0-9])?") {
        prop_assert_eq!(read(&format!("v {text} 0 0")).summary.bounds.min.x, text.parse::<f64>()?);
    }

    #[test]
    fn a_printed_double_comes_back_as_it_was(digits in 1.0..10.0_f64, exponent in -200..29, precision in 15..25_usize) {
        let text = format!("{:.precision$e}", digits * 10_f64.powi(exponent));
        prop_assert_eq!(read(&format!("v {text} 0 0")).summary.bounds.min.x, text.parse::<f64>()?);
    }

    #[test]
    fn a_vertex_is_right_to_a_thousandth_wherever_the_others_are(
        corners in prop::collection::vec(prop::array::uniform3((prop::array::uniform3(-1.0..1.0_f64), 0..10)), 1..9),
    ) {
        let expected: Vec<_> = corners.iter().map(|face| face.map(|(at, digits)| glam::DVec3::from(at) * 10_f64.powi(digits))).collect();
        let face = |face: &[glam::DVec3; 3]| face.map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).concat() + "f -3 -2 -1\n";
        let mut mesh = read(&expected.iter().map(face).collect::<String>());
        for _ in 0..2 {
            let errors = triangles(&mesh).concat().into_iter().zip(expected.concat()).map(|(a, b)| a.distance(b));
            prop_assert!(errors.fold(0.0, f64::max) < 1e-3);
            mesh.recentre();
        }
    }

    #[test]
    fn a_maze_with_bridged_holes_is_covered_exactly(steps in prop::collection::vec(any::<prop::sample::Index>(), 1..90), tilt in 0.0..TAU) {
        // Cells are added across sides of the outline, which so touches itself wherever two meet.
        let (mut outline, mut cells) = (vec![[0, 0], [1, 0], [1, 1], [0, 1]], vec![[1, 1]]);
        for step in steps {
            let at = step.index(outline.len());
            let ([a, b], [c, d]) = (outline[at], outline[(at + 1) % outline.len()]);
            let (x, y) = (d - b, a - c);
            if !cells.contains(&[a + c + x, b + d + y]) {
                cells.push([a + c + x, b + d + y]);
                outline.splice(at + 1..at + 1, [[a + x, b + y], [c + x, d + y]]);
            }
        }
        let mesh = read(&polygon(outline.iter().map(|point| point.map(f64::from))));
        prop_assert_eq!((mesh.pieces[0].area(), warnings(&mesh)), (cells.len() as f64, vec![]));
        prop_assert_eq!(triangles(&mesh).len(), outline.len() - 2);

        // Turned and rounded as exporters do, corners that were in line no longer quite are.
        let turned = |&[x, y]: &[i32; 2]| (DVec2::from_angle(tilt).rotate(DVec2::new(x.into(), y.into())) * 1e6).round().to_array();
        let mesh = read(&polygon(outline.iter().map(turned)));
        prop_assert!((mesh.pieces[0].area() / 1e12 / cells.len() as f64 - 1.0).abs() < 1e-4);
    }

    #[test]
    fn a_star_shaped_face_is_covered_exactly_and_without_cracks(radii in prop::collection::vec(1..4_u8, 5..40), is_clockwise: bool) {
        // On a grid, so that many corners are in line.
        let step = if is_clockwise { -TAU } else { TAU } / radii.len() as f64;
        let point = |(corner, &radius): (usize, &u8)| [f64::cos, f64::sin].map(|wave| (12.0 * f64::from(radius) * wave(step * corner as f64)).round());
        let points: Vec<_> = radii.iter().enumerate().map(point).collect();
        let twice_area: f64 = points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum();
        let mesh = read(&polygon(points));
        let areas: Vec<f64> = triangles(&mesh).iter().map(|[a, b, c]| (b - a).cross(c - a).z).collect();
        prop_assert!(areas.iter().all(|area| area * twice_area >= 0.0));
        prop_assert_eq!((areas.iter().sum::<f64>(), areas.len()), (twice_area, radii.len() - 2));
        prop_assert_eq!(Topology::of(&mesh.pieces).counts[Mark::Open as usize] as usize, radii.len());
    }

    #[test]
    fn a_face_covers_what_earcut_has_it_cover(columns in prop::collection::vec((1..60_i32, -40..40_i32, 1..30_i32), 3..40), tilt in 0.0..TAU) {
        // A ribbon that wanders up and down, and so has no point from which all of it can be seen.
        let (mut lower, mut upper, mut x) = (Vec::new(), Vec::new(), 0);
        for (step, y, height) in columns {
            x += step;
            lower.push([x, y]);
            upper.push([x, y + height]);
        }
        let turned = |[x, y]: [i32; 2]| (DVec2::from_angle(tilt).rotate(DVec2::new(x.into(), y.into())) * 100.0).round().to_array();
        let outline: Vec<_> = lower.into_iter().chain(upper.into_iter().rev()).map(turned).collect();
        let mut theirs: Vec<u32> = Vec::new();
        earcut::Earcut::new().earcut(outline.iter().copied(), &[], &mut theirs);
        let area = |&[a, b, c]: &[u32; 3]| {
            let [a, b, c] = [a, b, c].map(|corner| DVec2::from(outline[corner as usize]));
            (b - a).perp_dot(c - a).abs() / 2.0
        };
        let mesh = read(&polygon(outline.clone()));
        prop_assert_eq!((mesh.pieces[0].area(), warnings(&mesh)), (theirs.as_chunks().0.iter().map(area).sum(), vec![]));
    }

    #[test]
    fn triangles_agree_with_tobj(
        points in prop::collection::vec(prop::array::uniform3(-999..999), 3..30),
        faces in prop::collection::vec(prop::array::uniform3(any::<(prop::sample::Index, prop::sample::Index, bool)>()), 1..40),
    ) {
        let count = points.len();
        let mut text: String = points.iter().map(|[x, y, z]| format!("v {x}.25 {y} {z}.5\nvt {x} {y}\nvn {x} {y} {z}.5\n")).collect();
        for corners in faces {
            let [a, b, c] = corners.map(|(position, other, is_relative)| {
                let [position, other] = [position, other].map(|index| index.index(count) as i64 + if is_relative { -(count as i64) } else { 1 });
                format!("{position}/{other}/{other}")
            });
            text += &format!("f {a} {b} {c}\n");
        }
        let theirs = &tobj::load_obj_buf(&mut text.as_bytes(), &tobj::GPU_LOAD_OPTIONS, |_| unreachable!())?.0[0].mesh;
        let ours = &read(&text).pieces[0];
        prop_assert_eq!(ours.indices.to_vec().len(), theirs.indices.len());
        for (our, &their) in ours.indices.to_vec().into_iter().zip(&theirs.indices) {
            let (our, their) = (our as usize, their as usize);
            prop_assert_eq!((ours.origin.as_vec3() + glam::Vec3::from(ours.positions[our])).to_array(), theirs.positions.as_chunks().0[their]);
            prop_assert_eq!(ours.uvs[our], theirs.texcoords.as_chunks().0[their]);
            prop_assert!(ours.normals[our].unpack().distance(glam::Vec3A::from(theirs.normals.as_chunks().0[their]).normalize()) < 0.003);
        }
    }
}
