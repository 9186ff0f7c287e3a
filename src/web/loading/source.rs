//! From what the user gave to the one model to read.

use alloc::borrow::Cow;
use alloc::rc::Rc;

use js_sys::{Array, JsString};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Url};

use super::finder::{Finder, Remote};
use crate::format::error::{Code, Result};
use crate::format::zip::Entry;
use crate::load::{Supplied, path};
use crate::prelude::*;
use crate::web::io::file::{File, list_zip};
use crate::web::js::field;
use crate::web::worker::protocol::Job;
use crate::web::worker::wire::Message;

pub type Files = Supplied<Rc<File>>;

/// No files yet.
pub fn no_files() -> Files {
    // macOS hands over names with their accents apart, and models spell them joined.
    Supplied::new(|name| match String::from_utf8_lossy(name) {
        Cow::Borrowed(name) if !name.is_ascii() => {
            String::from(JsString::from(name).normalize("NFC").to_lower_case()).into()
        }
        _ => name.to_ascii_lowercase(),
    })
}

/// Adds the `files` of a `LoadRequest`, with those inside any zip in its place.
pub async fn supply(supplied: &mut Files, files: &Array) -> Result<()> {
    let file = |index| {
        let file = files.get(index);
        (bytes(&file, "path"), field(&file, "blob").unchecked_into::<Blob>())
    };
    let has_model = (0..files.length()).any(|index| path::is_model(&file(index).0));
    // Loose files come last, and so win over their namesakes in a zip.
    for wants_zip in [true, false] {
        for index in 0..files.length() {
            let (name, blob) = file(index);
            match (wants_zip, path::has_extension(&name, ".zip")) {
                // Beside a model, a zip may hold its textures or an old copy of it, and no harm if it is damaged.
                (true, true) => match supply_zip(supplied, &blob, !has_model).await {
                    Err(error) if !has_model => return Err(error),
                    _ => {}
                },
                (false, false) => supplied.add(&name, File::new(blob, None)),
                _ => {}
            }
        }
    }
    Ok(())
}

async fn supply_zip(supplied: &mut Files, zip: &Blob, takes_models: bool) -> Result<()> {
    let mut entries = list_zip(zip).await?;
    for entry in entries.iter_mut().filter(|entry| takes_models || !path::is_model(&entry.path)) {
        let path = core::mem::take(&mut entry.path);
        supplied.add(&path, File::new(zip.clone(), Some(Entry { path: Vec::new(), ..*entry })));
    }
    Ok(())
}

/// A field that is text, or nothing.
fn bytes(object: &JsValue, name: &str) -> Vec<u8> {
    field(object, name).as_string().unwrap_or_default().into()
}

/// A model to read, and where to find the files that it names.
pub struct Start {
    pub path: Vec<u8>,
    pub finder: Rc<Finder>,
    /// Nothing for a URL.
    file: Option<Rc<File>>,
    /// Whether the model was picked from several with no word from the user.
    pub has_siblings: bool,
}

impl Start {
    /// For a `LoadRequest` and its files, unless those hold no model.
    pub fn new(request: &JsValue, supplied: Files) -> Option<Self> {
        let Some(url) = field(request, "url").as_string() else {
            return Self::choose(request, supplied);
        };
        let path = match Url::new(&url) {
            Ok(parsed) if path::is_url(url.as_bytes()) => {
                path::from_url(path::file_name(parsed.pathname().as_bytes()))
            }
            _ => b"model.obj".to_vec(),
        };
        let finder = Finder::new(no_files(), Some(Remote::new(url, request)));
        Some(Self { path, finder, file: None, has_siblings: false })
    }

    /// The model asked for, else the least deep, else a lone file of any other name.
    fn choose(request: &JsValue, supplied: Files) -> Option<Self> {
        let entry = bytes(request, "entry");
        let (path, file, has_siblings) = supplied.choose_model(&entry)?;
        let (path, file) = (path.to_vec(), Some(file.clone()));
        let finder = Finder::new(supplied, None);
        Some(Self { path, file, finder, has_siblings })
    }

    /// The model in the zip that a request's file turned out to be.
    pub async fn inside(request: &JsValue, zip: Option<Blob>) -> Result<Self> {
        let mut supplied = no_files();
        if let Some(zip) = &zip {
            supply_zip(&mut supplied, zip, true).await?;
        }
        Self::choose(request, supplied)
            .ok_or_else(|| Code::NotObj.because("There is no OBJ model in the zip."))
    }

    pub async fn job(&self) -> Result<Message> {
        Ok(match (&self.file, &self.finder.remote) {
            (Some(file), _) => Message::of(Job::Read).with(&file.contents().await?),
            (None, Some(remote)) => {
                Message::of(Job::Fetch).with(&remote.url).with(&remote.with_credentials)
            }
            (None, None) => unreachable!("a start has a file or a URL"),
        })
    }
}
