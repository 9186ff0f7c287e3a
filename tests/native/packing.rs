use objview::format::error::{Code, Result};
use objview::format::unpack::{Packing, Unpacker};
use objview::format::zip::{self, Entry, Listing};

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

fn entries(zip: &[u8]) -> Vec<Entry> {
    let Ok(Listing::Entries(entries)) = zip::list(zip, zip.len() as u64) else { panic!() };
    entries
}

/// Feeds `step` bytes at a time, and takes as many.
fn unpack(packed: &[u8], packing: Packing, step: usize) -> Result<Vec<u8>> {
    let (mut unpacker, mut output, mut all) = (Unpacker::new(packing), vec![0; step], Vec::new());
    for mut input in packed.chunks(step) {
        loop {
            let written = unpacker.unpack(&mut input, &mut output)?;
            all.extend(&output[..written]);
            if written == 0 && input.is_empty() {
                break;
            }
        }
    }
    unpacker.finish().map(|()| all)
}

#[test]
fn each_method_of_zip_unpacks_however_it_is_cut_and_has_its_checksum_checked() {
    let zips: [&[u8]; 3] = [
        include_bytes!("../cases/zip/pack.zip"),
        include_bytes!("../cases/zip-deflate64/pack.zip"),
        include_bytes!("../cases/zip-in-zip/pack.zip"),
    ];
    for (zip, entry) in
        zips.into_iter().flat_map(|zip| entries(zip).into_iter().map(move |entry| (zip, entry)))
    {
        let start = entry.data_offset(&zip[entry.header_offset as usize..]).unwrap() as usize;
        let packed = &zip[start..][..entry.packed_bytes as usize];
        let Some(packing @ Packing::Zip(method, checksum)) = entry.packing else { panic!() };
        for step in [1, 7, 4096] {
            assert_eq!(unpack(packed, packing, step).unwrap().len() as u64, entry.bytes);
        }
        assert_eq!(
            unpack(packed, Packing::Zip(method, !checksum), 99).unwrap_err().code,
            Code::Unreadable
        );
    }
}

#[test]
fn gzip_may_have_several_members_and_padding_but_may_not_stop_short() {
    let packed = include_bytes!("../cases/gzip-members/model.obj.gz");
    let text = unpack(packed, Packing::Gzip, 4096).unwrap();
    assert_eq!(crate::read(str::from_utf8(&text).unwrap()).summary.triangles, 2);
    for step in [1, 5, 4096] {
        let padded = [&packed[..], packed, b"\0\0\x1F"].concat();
        assert_eq!(unpack(&padded, Packing::Gzip, step), Ok(text.repeat(2)));
        assert!(unpack(&packed[..packed.len() - 1], Packing::Gzip, step).is_err());
    }
}

#[test]
fn a_name_in_a_zip_follows_its_field_or_else_utf8_or_else_code_page_437() {
    let path = |name: &[u8], extra: &[u8]| {
        let [name_length, extra_length] =
            [name, extra].map(|bytes| (bytes.len() as u16).to_le_bytes());
        let header =
            [&b"PK\x01\x02"[..], &[0; 24], &name_length, &extra_length, &[0; 14], name, extra]
                .concat();
        let size = (header.len() as u32).to_le_bytes();
        let zip =
            [&[0; 40][..], &header, b"PK\x05\x06\0\0\0\0\x01\0\x01\0", &size, b"\x28\0\0\0\0\0"]
                .concat();
        let Entry { path, raw_path, .. } = entries(&zip).remove(0);
        assert_eq!(raw_path, name);
        String::from_utf8(path).unwrap()
    };
    let field = |of: &[u8]| {
        [&b"\x75\x70\x08\0\x01"[..], &rawzip::crc32(of).to_le_bytes(), "木".as_bytes()].concat()
    };
    assert_eq!(path(b"\xC4\xBE", &field(b"\xC4\xBE")), "木");
    assert_eq!(path(b"renamed", &field(b"\xC4\xBE")), "renamed");
    assert_eq!([path("grün".as_bytes(), b""), path(b"gr\x81n\xFF", b"")], ["grün", "grün\u{A0}"]);
}
