#![no_main]

use objview::format::mtl;
use objview::load::Wanted;
use objview::scene::surface::Surface;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for material in mtl::parse(bytes).unwrap().materials {
        let surface = Surface::new(&material, &|_| None);
        assert!(surface.colour.iter().chain([&surface.opacity]).all(|value| (0.0..=1.0).contains(value)));
        for map in &material.maps {
            assert!(!Wanted::texture(&map.file, b"a/b.mtl", b"c.obj").paths.is_empty());
        }
    }
});
