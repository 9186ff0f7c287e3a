use objview::format::image::{self, Format, Traits};

const PNG: &[u8] = include_bytes!("../cases/texture/t.png");
const RARE: [(&[u8], Format); 3] = [
    (include_bytes!("../cases/texture-tga/t.tga"), Format::Tga),
    (include_bytes!("../cases/texture-dds/t.dds"), Format::Dds),
    (include_bytes!("../cases/texture-tiff/t.tif"), Format::Tiff),
];

#[test]
fn a_format_is_told_by_its_bytes() {
    for (bytes, format) in RARE.into_iter().chain([(PNG, Format::Web)]) {
        assert_eq!(
            image::header(bytes).map(|header| (header.format, header.size)),
            Some((format, [64, 64]))
        );
    }
    assert_eq!(image::header(b"8BPS, a Photoshop file of some length"), None);
    assert_eq!(image::header(&PNG[..34]), None, "transparency may yet come");
}

#[test]
fn each_kind_of_header_gives_its_size_or_nothing_where_it_is_cut() {
    let files: Vec<_> = std::fs::read_dir("tests/native/images").unwrap().flatten().collect();
    assert_eq!(files.len(), 10);
    for file in files {
        let bytes = std::fs::read(file.path()).unwrap();
        let size = |end| image::header(&bytes[..end]).map(|header| (header.format, header.size));
        assert_eq!(size(bytes.len()), Some((Format::Web, [72, 40])), "{file:?}");
        assert!((0..bytes.len()).filter_map(size).all(|cut| cut.1 == [72, 40]), "{file:?}");
    }
}

#[test]
fn a_jpeg_may_have_padding_between_its_segments() {
    let plain = include_bytes!("images/progressive.jpg");
    let second = 4 + usize::from(u16::from_be_bytes([plain[4], plain[5]]));
    let padded = [&plain[..second], b"\0\0\xFF", &plain[second..]].concat();
    assert_eq!(image::header(&padded).map(|header| header.size), Some([72, 40]));
}

#[test]
fn a_png_loses_its_exif_and_nothing_else() {
    let mut bytes = [&PNG[..33], b"\0\0\0\x02eXIfMMcrc!", &PNG[33..]].concat();
    assert!(image::blank_orientation(&mut bytes));
    assert_eq!(bytes, PNG);
    assert!(!image::blank_orientation(&mut bytes));
}

#[test]
fn only_a_small_image_of_few_colours_is_pixel_art() {
    let noise: Vec<u8> =
        (0..128 * 128_u32).flat_map(|at| [at as u8, (at >> 8) as u8, 0, 255]).collect();
    let plain = [9, 9, 9, 255].repeat(128 * 128);
    assert_eq!(
        [(&plain, 128), (&noise, 128), (&plain, 2048)]
            .map(|(pixels, side)| Traits::of(pixels, [side; 2]).is_pixel_art),
        [true, false, false]
    );
}

#[cfg(feature = "extras")]
#[test]
fn rare_formats_decode_top_row_first_and_not_at_all_when_cut_short() {
    for (bytes, format) in RARE {
        let pixels = image::decode(bytes).unwrap();
        let texels = pixels.rgba.as_chunks::<4>().0;
        assert_eq!(
            [texels[0], texels[63], texels[64 * 63]],
            [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]],
            "{format:?}"
        );
        assert_eq!(image::decode(&bytes[..bytes.len() / 2]), None);
    }
}

#[cfg(feature = "extras")]
#[test]
fn each_kind_of_tiff_has_its_colours() {
    let colours = [[200, 40, 20, 255], [20, 60, 220, 255]];
    for (name, halves) in [
        ("ycbcr", colours),
        ("ycbcr-jpeg", colours),
        ("cmyk", colours),
        ("planar-16-bit", colours),
        ("palette-big-endian", colours),
        ("grey-alpha", [[200, 200, 200, 255], [60, 60, 60, 128]]),
        ("bilevel", [[255; 4], [0, 0, 0, 255]]),
    ] {
        let pixels =
            image::decode(&std::fs::read(format!("tests/native/tiffs/{name}.tif")).unwrap())
                .expect(name);
        let last_row = &pixels.rgba.as_chunks::<4>().0[15 * 18..];
        let ends = [last_row[0], last_row[17]];
        let is_near =
            ends.as_flattened().iter().zip(halves.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 4);
        assert!(pixels.size == [18, 16] && is_near, "{name}: {ends:?}");
    }
}

#[cfg(feature = "extras")]
#[test]
fn a_tiff_may_be_16384_pixels_a_side() {
    use tiff::encoder::{Compression, TiffEncoder, colortype::RGB8};
    let mut file = std::io::Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(Compression::Packbits);
    encoder.write_image::<RGB8>(16_384, 16_384, &vec![7; 3 << 28]).unwrap();
    let pixels = image::decode(file.get_ref()).unwrap();
    assert_eq!((pixels.size, pixels.rgba.last_chunk()), ([16_384; 2], Some(&[7, 7, 7, 255])));
}

#[cfg(feature = "extras")]
#[test]
fn an_uncompressed_dds_follows_its_masks() {
    let mut words = [0; 33];
    (words[0], words[3], words[4], words[20]) = (u32::from_le_bytes(*b"DDS "), 1, 2, 0x40);
    words[22..26].copy_from_slice(&[16, 0xF800, 0x07E0, 0x001F]);
    words[32] = 0x001F_F800;
    assert_eq!(
        image::decode(bytemuck::cast_slice(&words)).unwrap().rgba,
        [255, 0, 0, 255, 0, 0, 255, 255]
    );
}
