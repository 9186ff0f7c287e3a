use objview::format::image::{Format, Header, Traits};
use objview::format::mtl;
use objview::format::zip::{self, Listing};
use objview::load::{Assets, Miss, Request, Supplied, Wanted, library_names, path};
use objview::mesh::MaterialUse;

fn texts(names: &[Vec<u8>]) -> Vec<&str> {
    names.iter().map(|name| str::from_utf8(name).unwrap()).collect()
}

#[test]
fn a_line_may_name_several_libraries_with_spaces() {
    assert_eq!(
        texts(&library_names(br#"garden shed.MTL  a\ b.mtl "c d.mtl" no extension"#)),
        ["garden shed.MTL", "a b.mtl", "\"c d.mtl\"", "no extension"]
    );
}

#[test]
fn a_texture_is_looked_for_in_a_short_list_of_places() {
    let paths = |written: &[u8]| Wanted::texture(written, b"mats/a.mtl", b"model.obj").paths;
    assert_eq!(
        texts(&paths(br"..\maps\t.png")),
        ["maps/t.png", "mats/t.png", "mats/textures/t.png", "../maps/t.png"]
    );
    for elsewhere in [
        &br"C:\art\t.png"[..],
        br"\\server\art\t.png",
        b"file:///art/t.png",
        b"https://example.com/t%2Epng?x=/1",
    ] {
        assert_eq!(texts(&paths(elsewhere)), ["mats/t.png", "mats/textures/t.png", "t.png"]);
    }
}

#[test]
fn a_name_is_never_taken_for_a_url() {
    assert_eq!(path::to_url(b"a:b/wood #2 100%?\xE9.png"), "a%3Ab/wood%20%232%20100%25%3F%E9.png");
    assert_eq!(path::from_url(b"wood%20%232%zz"), b"wood #2%zz");
}

#[test]
fn of_files_with_one_name_the_likeliest_is_found() {
    let mut files = Supplied::new(<[u8]>::to_ascii_lowercase);
    for name in ["old/t.png", "car/t.png", "car/Maps/T.PNG", "__MACOSX/car/._t.png", "bus/t.png"] {
        files.add(name.as_bytes(), name);
    }
    let find = |files: &Supplied<&'static str>, written: &str| {
        files
            .find(&Wanted::texture(written.as_bytes(), b"car/a.mtl", b"car/a.obj"))
            .map(|(_, name)| *name)
    };
    let found = ["t.png", "maps/t.png", r"D:\work\maps\t.png", "gone/t.png", "u.png"]
        .map(|written| find(&files, written));
    assert_eq!(
        found,
        [
            Some("car/t.png"),
            Some("car/Maps/T.PNG"),
            Some("car/Maps/T.PNG"),
            Some("car/t.png"),
            None
        ]
    );
    files.start_batch();
    files.add(b"t.png", "newer");
    assert_eq!(find(&files, "t.png"), Some("newer"));
}

#[test]
fn a_zip_is_listed_from_its_tail() {
    let bytes = include_bytes!("../cases/zip/pack.zip");
    let list =
        |tail: u64| zip::list(&bytes[bytes.len() - tail as usize..], bytes.len() as u64).unwrap();
    let Listing::NeedsTail(needed) = list(100) else { panic!("the directory is longer than that") };
    let Listing::Entries(entries) = list(needed) else { panic!("that was all of it") };
    assert_eq!(
        (entries.len(), &entries[0].path[..], entries[0].bytes),
        (4, &b"pack/model.obj"[..], 104)
    );
    assert!(zip::list(&bytes[..400], 400).is_err());
}

#[test]
fn a_zip_may_have_something_before_it_and_a_comment_after() {
    let plain = include_bytes!("../cases/zip/pack.zip");
    let mut bytes = [b"an installer", &plain[..plain.len() - 2], b"\x05\0hello"].concat();
    let Ok(Listing::Entries(entries)) = zip::list(&bytes, bytes.len() as u64) else { panic!() };
    assert_eq!(entries.len(), 4);
    for entry in &entries {
        let header = &bytes[entry.header_offset as usize..];
        assert!(header[30..].starts_with(&entry.path) && entry.data_offset(header).is_ok());
    }
    let directory = bytes.windows(4).position(|word| word == b"PK\x01\x02").unwrap();
    bytes[directory + 29] = 0xFF;
    assert!(zip::list(&bytes, bytes.len() as u64).is_err(), "a name runs past the end");
}

#[test]
fn a_zip64_may_have_something_before_it_and_any_zip_a_comment_that_is_cut_short() {
    let plain = include_bytes!("../cases/zip/pack.zip");
    let (body, end) = plain.split_at(plain.len() - 22);
    let long = |word: &[u8]| [word, &[0; 4]].concat();
    let (count, record_at) = (4_u64.to_le_bytes(), (body.len() as u64).to_le_bytes());
    let record: [&[u8]; 7] = [
        b"PK\x06\x06\x2C\0\0\0\0\0\0\0\x2D\0\x2D\0",
        &[0; 8],
        &count,
        &count,
        &long(&end[12..16]),
        &long(&end[16..20]),
        b"PK\x06\x07\0\0\0\0",
    ];
    let zip64 = [b"an installer", body, &record.concat(), &record_at, b"\x01\0\0\0", end].concat();
    let cut = [&plain[..plain.len() - 2], b"\x09\0hello"].concat();
    for bytes in [zip64, cut] {
        let list = |tail: u64| {
            zip::list(&bytes[bytes.len() - tail as usize..], bytes.len() as u64).unwrap()
        };
        let Listing::NeedsTail(needed) = list(120) else { panic!("the directory is longer") };
        let Listing::Entries(entries) = list(needed) else { panic!("that was all of it") };
        assert_eq!(entries.len(), 4);
        assert!(
            entries
                .iter()
                .all(|entry| bytes[entry.header_offset as usize + 30..].starts_with(&entry.path))
        );
    }
}

/// Loads a model that names `libraries` and uses `materials`. A file's text is a library, or an
/// image's side. Gives the assets and the sizes that images were decoded at.
fn load(libraries: &str, materials: &[&str], files: &[(&str, &str)]) -> (Assets, Vec<u32>) {
    let (mut assets, mut decoded) = (Assets::new(b"model.obj", 4096), Vec::new());
    assets.name_libraries(libraries.as_bytes(), 1).unwrap();
    materials.iter().for_each(|name| {
        assets.use_material(MaterialUse { name: name.as_bytes().into(), line: 2 })
    });
    assets.finish_reading();
    let open = |wanted: Wanted| {
        let found = wanted.paths.into_iter().find_map(|path| {
            Some((files.iter().find(|(name, _)| name.as_bytes() == path)?.1, path))
        });
        found.ok_or(Miss::Absent)
    };
    while let Some(request) = assets.next_request() {
        match request {
            Request::Library(id, wanted) => assets.library_opened(
                id,
                open(wanted).map(|(text, path)| (path, mtl::parse(text.as_bytes()).unwrap())),
            ),
            Request::Image(id, wanted) => {
                let header = |side: &str| Header {
                    format: Format::Web,
                    size: [side.parse().unwrap(); 2],
                    may_have_alpha: false,
                };
                assets.image_opened(id, open(wanted).map(|(side, path)| (path, header(side))));
            }
            Request::Decode(id, decoding) => {
                decoded.push(decoding.size[0]);
                assets.image_decoded(id, decoding, Ok(Traits::default()));
            }
        }
    }
    assert!(assets.is_settled());
    (assets, decoded)
}

fn told(assets: &Assets) -> (Vec<Vec<u8>>, Vec<&'static str>) {
    let report = assets.report().unwrap();
    (
        report.missing,
        report
            .warnings
            .iter()
            .flat_map(|(_, warnings)| warnings.iter())
            .map(|warning| warning.problem.code)
            .collect(),
    )
}

#[test]
fn an_image_is_decoded_once_however_it_is_spelt_and_not_at_all_if_unused() {
    let library = "newmtl a\nmap_Kd t.png\nnewmtl b\nmap_Kd C:\\art\\t.png\nnewmtl unused\nmap_Kd u.png\nmap_d gone.png";
    let (assets, decoded) =
        load("a.mtl", &["a", "b"], &[("a.mtl", library), ("t.png", "8"), ("u.png", "9")]);
    assert_eq!((decoded, told(&assets)), (vec![8], (vec![], vec![])));
}

#[test]
fn the_first_library_named_wins() {
    let (assets, _) = load(
        "a.mtl b.mtl",
        &["m"],
        &[("a.mtl", "newmtl m\nKd 1 0 0"), ("b.mtl", "newmtl m\nKd 0 1 0")],
    );
    assert_eq!(assets.surfaces()[1].as_ref().unwrap().colour, [1.0, 0.0, 0.0]);
}

#[test]
fn the_models_own_name_stands_in_only_for_what_it_defines() {
    let own = [("model.mtl", "newmtl m")];
    assert_eq!(told(&load("draft.mtl", &["m"], &own).0), (vec![], vec!["renamed-library"]));
    assert_eq!(told(&load("", &["m"], &own).0), (vec![], vec!["renamed-library"]));
    assert_eq!(
        told(&load("draft.mtl", &["other"], &own).0),
        (vec![b"draft.mtl".into()], vec!["missing-library"])
    );
    assert_eq!(
        told(&load("gone.mtl model.mtl", &["m"], &own).0),
        (vec![b"gone.mtl".into()], vec!["missing-library"])
    );
}

#[test]
fn a_large_image_is_scaled_and_one_past_the_limit_is_refused() {
    let with_side =
        |side| load("a.mtl", &["m"], &[("a.mtl", "newmtl m\nmap_Kd t.png"), ("t.png", side)]);
    let (assets, decoded) = with_side("8192");
    assert_eq!((decoded, told(&assets).1), (vec![4096], vec!["texture-scaled"]));
    let (assets, decoded) = with_side("60000");
    assert!(
        decoded.is_empty()
            && assets
                .report()
                .is_err_and(|error| error.message.starts_with("t.png: The model is past"))
    );
}
