#![no_main]

use objview::format::image;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    image::blank_orientation(&mut bytes.to_vec());
    // Large images are allowed, and only slow the search.
    if image::header(bytes).is_some_and(|header| header.size.iter().all(|&side| side <= 512))
        && let Some(pixels) = image::decode(bytes)
    {
        assert_eq!(pixels.rgba.len() as u32, 4 * pixels.size[0] * pixels.size[1]);
    }
});
