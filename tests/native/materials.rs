use objview::format::image::Traits;
use objview::format::mtl::{self, Channel, Material, Slot};
use objview::mesh::Span;
use objview::scene::paint::{Palette, PartState};
use objview::scene::surface::Surface;
use objview::scene::texturing::{Image, Role, Storage, drawn_maps};

const BLENDER: &str = "# Blender 4.2 MTL File\n";

fn material(header: &str, statements: &str) -> Material {
    mtl::parse(format!("{header}newmtl m\n{statements}").as_bytes()).unwrap().materials.remove(0)
}

/// Images are what their names say.
fn surface(header: &str, statements: &str) -> Surface {
    Surface::new(&material(header, statements), &|map| {
        let mean = if map.file == b"blue.png" { [0.5, 0.5, 0.95] } else { [0.4; 3] };
        let traits = Traits { has_alpha: map.file == b"clear.png", mean, ..Traits::default() };
        (map.file != b"gone.png").then_some(Image {
            id: map.file[0].into(),
            traits,
            storage: Storage::Raw,
        })
    })
}

#[test]
fn every_statement_is_read() {
    let text = "Ka 0.1\nKD 0,2 0,3 0,4\nKs 1 1 1\nKe 0 1 0\nTf 0.5\nNs 9\nNi 1.5\nd -halo 0.5\nTr 0.2\nillum 2.0\nPr 0.1\nPm 0.2\nPs 0.3\nPc 0.4\nPcr 0.6";
    let m = material("", text);
    assert_eq!(
        [m.ambient, m.diffuse, m.specular, m.emissive, m.transmission].map(Option::unwrap),
        [[0.1; 3], [0.2, 0.3, 0.4], [1.0; 3], [0.0, 1.0, 0.0], [0.5; 3]]
    );
    let scalars = [
        m.shininess,
        m.refraction,
        m.dissolve,
        m.transparency,
        m.illumination,
        m.roughness,
        m.metallic,
        m.sheen,
        m.clearcoat,
        m.clearcoat_roughness,
    ];
    assert_eq!(scalars.map(Option::unwrap), [9.0, 1.5, 0.5, 0.2, 2.0, 0.1, 0.2, 0.3, 0.4, 0.6]);
}

#[test]
fn only_dissolve_takes_a_halo() {
    let library = mtl::parse(b"newmtl m\nNs -halo 5").unwrap();
    let codes: Vec<_> = library.warnings.iter().map(|warning| warning.problem.code).collect();
    assert_eq!((library.materials[0].shininess, codes), (None, vec!["bad-number"]));
}

#[test]
fn options_may_come_before_or_after_a_name_with_spaces() {
    for statement in [
        "bump -bm -0.5 -s 2 3 -imfchan r -clamp on -mm 0.1 2 2 - old #1.png # note",
        "map_Bump -s 2 3 1 2 - old #1.png -bm -0.5 -imfchan r -mm 0.1 2 -clamp on",
    ] {
        let map = material("", statement).map(Slot::Bump).unwrap().clone();
        assert_eq!(map.file, b"2 - old #1.png");
        assert_eq!(
            (map.strength, map.scale, map.range, map.channel, map.clamp),
            (-0.5, [2.0, 3.0], [0.1, 2.0], Some(Channel::Red), true)
        );
    }
}

#[test]
fn opacity_is_what_each_exporter_means() {
    let cases = [
        ("Tr 0.7\nd 1", 1.0),
        ("Tr 1", 1.0),
        ("Tr 0.25", 0.75),
        ("d 0\nmap_d clear.png", 1.0),
        ("illum 4\nTf 0.5 0.5 0.5", 0.5),
        ("illum 4\nTf 0 0 0", 1.0),
        ("Tf 0.5", 1.0),
    ];
    for (statements, opacity) in cases {
        assert_eq!(surface("", statements).opacity, opacity, "{statements}");
    }
}

#[test]
fn a_placeholder_black_does_not_show_when_its_texture_is_missing() {
    assert_eq!(surface("", "Kd 0 0 0\nmap_Kd gone.png").colour, [0.8; 3]);
    assert_eq!(surface("", "Kd 0 0 0").colour, [0.0; 3]);
    assert_eq!(surface("", "Kd 255 0 51").colour, [1.0, 0.0, 0.2]);
}

#[test]
fn a_colour_tints_unless_it_is_the_mean_of_its_texture() {
    let tint = |colour| surface("", &format!("Kd {colour}\nmap_Kd blue.png")).tint;
    assert_eq!(["0.51 0.49 0.93", "0.5 0.8 0.95"].map(tint), [[1.0; 3], [0.5, 0.8, 0.95]]);
}

#[test]
fn maps_get_the_roles_that_their_authors_meant() {
    let cases: [(&str, &str, &[Role]); 13] = [
        ("", "map_Kd clear.png", &[Role::Colour, Role::Opacity]),
        (BLENDER, "map_Kd clear.png", &[Role::Colour]),
        (BLENDER, "map_Kd clear.png\nmap_d clear.png", &[Role::Colour, Role::Opacity]),
        (BLENDER, "map_Kd photo.png\nmap_d photo.png", &[Role::Colour]),
        (BLENDER, "map_refl photo.png", &[Role::Metallic]),
        ("", "refl -type sphere photo.png", &[]),
        ("", "Ka 0 0 0\nmap_ao photo.png", &[Role::Ambient]),
        (BLENDER, "map_Bump -bm 1 .", &[]),
        ("", "bump blue.png", &[Role::Normal]),
        ("", "bump photo.png", &[Role::Height]),
        ("", "norm photo.png", &[Role::Normal]),
        ("", "map_Ns photo.png", &[Role::Shininess]),
        (BLENDER, "map_Ns photo.png", &[Role::Roughness]),
    ];
    for (header, statements, roles) in cases {
        let actual: Vec<u32> =
            surface(header, statements).textures.0.iter().map(|texture| texture.role).collect();
        assert_eq!(
            actual,
            roles.iter().map(|&role| role as u32).collect::<Vec<_>>(),
            "{header}{statements}"
        );
    }
}

#[test]
fn an_ambient_map_counts_only_where_it_says_something() {
    let count = |statements| drawn_maps(&material("", statements)).count();
    assert_eq!(
        ["map_Ka a.png", "Ka 0 0 0\nmap_Ka a.png", "map_Ka a.png\nmap_Kd a.png"].map(count),
        [1, 0, 1]
    );
}

#[test]
fn draw_calls_grow_with_textures_and_not_with_colours_or_hidden_parts() {
    let surfaces = ["Kd 1 0 0", "map_Kd photo.png", "Kd 0 1 0\nPm 1", "Kd 0 0 1\nmap_Kd photo.png"];
    let palette = Palette::new(surfaces.map(|statements| Some(surface("", statements))).into());
    let span = |at: u32| Span {
        part: at,
        material: at % 4,
        has_uvs: 1,
        vertices: [3 * at, 3 * at + 3],
        indices: [3 * at, 3 * at + 3],
    };
    let parts: Vec<_> = (0..100)
        .map(|part| PartState { is_hidden: part % 10 == 4, is_highlighted: false })
        .collect();
    let arrangement = palette.arrange(&(0..100).map(span).collect::<Vec<_>>(), &parts);
    assert_eq!(
        arrangement.batches.iter().map(|batch| batch.indices).collect::<Vec<_>>(),
        [[0, 120], [120, 270]]
    );
    let colours = [0, 3, 6, 9].map(|vertex| arrangement.paints[vertex].colour);
    assert_eq!(colours, [[255, 0, 0, 255], [255; 4], [0, 255, 0, 255], [0, 0, 255, 255]]);
}
