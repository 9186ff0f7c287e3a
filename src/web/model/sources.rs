//! The files that a model came from. With these its materials can be found again.

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};

use js_sys::JsString;
use web_sys::Blob;

use crate::format::error::Result;
use crate::format::image::Traits;
use crate::format::mtl::Embedded;
use crate::format::zip::Entry;
use crate::load::{Claims, Decoding, Report, Supplied};
use crate::mesh::MaterialUse;
use crate::web::io::contents::Contents;
use crate::web::js::Js;
use crate::web::protocol::Encoded;
use crate::web::render::GpuTexture;

/// A file that is at hand: dropped, downloaded, or inside a zip.
pub struct File {
    blob: Blob,
    /// Where the file is, if `blob` is a zip.
    entry: Option<Entry>,
    /// For an image: its bytes, still encoded but ready for a decoder, and its header.
    pub image: OnceCell<Encoded>,
    /// The texture that was made from it, for as long as some model shows it.
    pub texture: RefCell<Option<(Decoding, Traits, Weak<GpuTexture>)>>,
}

impl File {
    pub fn new(blob: Blob, entry: Option<Entry>) -> Rc<Self> {
        let (image, texture) = Default::default();
        Rc::new(Self { blob, entry, image, texture })
    }

    pub async fn contents(&self) -> Result<Contents> {
        match &self.entry {
            Some(entry) => Contents::in_zip(&self.blob, entry).await,
            None => Ok(Contents { blob: Js(self.blob.clone()), packing: None }),
        }
    }
}

pub type Files = Supplied<Rc<File>>;

/// No files yet.
pub fn no_files() -> Files {
    // macOS hands over names with their accents apart, and models spell them joined.
    Supplied::new(|name| match str::from_utf8(name) {
        Ok(name) if !name.is_ascii() => {
            String::from(JsString::from(name).normalize("NFC").to_lower_case()).into()
        }
        _ => name.to_ascii_lowercase(),
    })
}

/// Each image's path and file, by its id.
pub type ImageFiles = Vec<Option<(Vec<u8>, Rc<File>)>>;

pub struct Sources {
    /// Its own file's path, which other files' paths are relative to.
    pub path: Vec<u8>,
    /// Whether it was picked from several models.
    pub has_siblings: bool,
    /// The names on each `mtllib` line, and its number.
    pub libraries: Vec<(Vec<u8>, u32)>,
    pub embedded: Embedded,
    pub uses: Vec<MaterialUse>,
    /// The names of the files that it wants.
    pub claims: Claims,
    pub files: Files,
    pub images: ImageFiles,
    pub report: Report,
}

impl Sources {
    pub fn new(path: Vec<u8>, has_siblings: bool) -> Self {
        let (libraries, embedded, uses, claims, images, report) = Default::default();
        Self {
            path,
            has_siblings,
            libraries,
            embedded,
            uses,
            claims,
            files: no_files(),
            images,
            report,
        }
    }

    pub fn image(&self, id: usize) -> Option<Encoded> {
        self.images.get(id)?.as_ref()?.1.image.get().cloned()
    }

    /// Keeps the textures of a context that was lost from being used again.
    pub fn forget_textures(&self) {
        self.files.iter().for_each(|(_, file)| _ = file.texture.take());
    }
}
