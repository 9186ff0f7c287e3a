use objview::format::image::{Format, Header, Traits};
use objview::format::mtl;
use objview::load::{Assets, Claims, Miss, Opened, Request, Supplied, Wanted, library_names, path};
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
    assert_eq!(
        texts(&paths(b"/Maps/t.png")),
        ["/Maps/t.png", "mats/Maps/t.png", "mats/t.png", "mats/textures/t.png", "Maps/t.png"]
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
            .find(
                &Wanted::texture(written.as_bytes(), b"car/a.mtl", b"car/a.obj"),
                &Claims::default(),
            )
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

/// The supplied files, and the claims of a library that names some.
fn supply(paths: &[&str], named: &[&str]) -> (Supplied<()>, Claims) {
    let (mut files, mut claims) = (Supplied::new(<[u8]>::to_ascii_lowercase), Claims::default());
    paths.iter().for_each(|path| files.add(path.as_bytes(), ()));
    named.iter().for_each(|name| claims.add(&texture(name)));
    (files, claims)
}

fn texture(written: &str) -> Wanted {
    Wanted::texture(written.as_bytes(), b"a.mtl", b"a.obj")
}

fn found<'a>(found: Option<(&'a [u8], &())>) -> Option<&'a str> {
    found.map(|(path, ())| str::from_utf8(path).unwrap())
}

#[test]
fn a_file_that_is_named_with_its_folder_fills_no_other_folder() {
    let names = ["body/diffuse.png", "head/diffuse.png", "diffuse.png"];
    let (mut files, claims) = supply(&["pack/body/diffuse.png"], &names);
    let body = Some("pack/body/diffuse.png");
    assert_eq!(names.map(|name| found(files.find(&texture(name), &claims))), [body, None, body]);
    files.start_batch();
    files.add(b"head/diffuse.png", ());
    let both = [names[0], names[1]].map(|name| found(files.find(&texture(name), &claims)));
    assert_eq!(both, [body, Some("head/diffuse.png")]);
}

#[test]
fn only_a_file_that_nothing_names_is_guessed_at() {
    let (files, claims) =
        supply(&["wood.png", "maps/oak.JPG", "a.mtl"], &["wood.png", "wood.tga", "oak.exr"]);
    let converted =
        ["wood.tga", "oak.exr"].map(|name| found(files.find_converted(&texture(name), &claims)));
    assert_eq!(
        (converted, found(files.find_spare(&claims))),
        ([None, Some("maps/oak.JPG")], Some("maps/oak.JPG"))
    );
    assert_eq!(found(files.find_spare(&Claims::default())), None, "there are two");
    let held = supply(&[], &[]).0.with(&files, false);
    assert_eq!(
        (found(held.find_spare(&claims)), found(held.find(&texture("wood.png"), &claims))),
        (None, Some("wood.png"))
    );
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
                assets.image_opened(
                    id,
                    open(wanted).map(|(side, path)| Opened {
                        path,
                        header: header(side),
                        is_guess: false,
                    }),
                );
            }
            Request::SpareImage(id) => assets.image_opened(id, Err(Miss::Absent)),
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

#[test]
fn one_file_for_names_in_two_folders_is_reported() {
    let library = "newmtl a\nmap_Kd body/t.png\nnewmtl b\nmap_Kd head/t.png";
    let (assets, _) = load("a.mtl", &["a", "b"], &[("a.mtl", library), ("t.png", "8")]);
    assert_eq!(told(&assets), (vec![], vec!["guessed-texture"]));
}

#[test]
fn nothing_is_guessed_at_that_may_be_for_another_model() {
    let stand_in = Wanted::stand_in_library(b"a.obj");
    for (other, expected) in [("b.txt", [Some("b.mtl"), Some("t.png")]), ("b.obj", [None; 2])] {
        let (files, claims) = supply(&["a.obj", other, "b.mtl", "t.png"], &[]);
        assert_eq!(
            [files.find(&stand_in, &claims), files.find_spare(&claims)].map(found),
            expected
        );
    }
}

#[test]
fn a_file_is_told_from_its_namesake_by_a_folder_at_any_depth() {
    let wanted = |(library, written): (&str, &str)| {
        Wanted::texture(written.as_bytes(), library.as_bytes(), b"a.obj")
    };
    let owner = ("bus/a.mtl", "textures/t.png");
    let (files, mut claims) = supply(&["bus/textures/t.png"], &[]);
    claims.add(&wanted(owner));
    for (name, is_found) in [
        (owner, true),
        (("bus/a.mtl", "t.png"), true),
        (("bus/a.mtl", r"C:\art\textures\t.png"), true),
        (("a.mtl", "textures/t.png"), true),
        (("car/a.mtl", "textures/t.png"), false),
        (("car/a.mtl", "t.png"), false),
        (("a.mtl", "car/textures/t.png"), false),
    ] {
        claims.add(&wanted(name));
        assert_eq!(files.find(&wanted(name), &claims).is_some(), is_found, "{name:?}");
    }
}
