//! From what the user gave to the one model to read.

use std::rc::Rc;

use js_sys::{Function, JsString};
use web_sys::{Blob, Url};

use super::finder::{Finder, Remote};
use crate::format::error::{Code, Result};
use crate::load::{Supplied, path};
use crate::web::io::file::{File, list_zip};
use crate::web::worker::protocol::Job;

pub type Files = Supplied<Rc<File>>;

/// What goes with a model, by the look of its name.
const COMPANIONS: &str = ".mtl .png .jpg .jpeg .webp .avif .gif .bmp .tga .dds .tif .tiff";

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

/// Adds files, with those inside any zip in its place.
pub async fn supply(supplied: &mut Files, files: Vec<(Vec<u8>, Blob)>) -> Result<()> {
    // Beside a model, a zip may hold its textures or an old copy of it, and no harm if it is damaged.
    let has_model = files.iter().any(|(name, _)| path::is_model(name));
    let is_zip = |name: &[u8]| path::has_extension(name, ".zip");
    for (_, zip) in files.iter().filter(|(name, _)| is_zip(name)) {
        match supply_zip(supplied, zip, !has_model).await {
            Err(error) if !has_model => return Err(error),
            _ => {}
        }
    }
    for (name, blob) in files.into_iter().filter(|(name, _)| !is_zip(name)) {
        supplied.add(&name, File::new(blob, None));
    }
    Ok(())
}

async fn supply_zip(supplied: &mut Files, zip: &Blob, takes_models: bool) -> Result<()> {
    for mut entry in list_zip(zip)
        .await?
        .into_iter()
        .filter(|entry| takes_models || !path::is_model(&entry.path))
    {
        supplied.add(&std::mem::take(&mut entry.path), File::new(zip.clone(), Some(entry)));
    }
    Ok(())
}

/// A model to read, and where to find the files that it names.
pub struct Start {
    pub path: Vec<u8>,
    pub finder: Finder,
    /// Nothing for a URL.
    file: Option<Rc<File>>,
    /// Which model to open where there are several.
    entry: Option<Vec<u8>>,
    is_unzipped: bool,
}

impl Start {
    pub fn at_url(
        url: String,
        with_credentials: bool,
        resolve_url: Option<Function>,
        entry: Option<Vec<u8>>,
    ) -> Self {
        let on_server =
            Url::new(&url).ok().filter(|_| path::is_url(url.as_bytes())).map(|url| url.pathname());
        let path = on_server
            .map_or(b"model.obj".to_vec(), |name| path::from_url(path::file_name(name.as_bytes())));
        let finder = Finder::new(no_files(), Some(Remote::new(url, with_credentials, resolve_url)));
        Self { path, finder, file: None, entry, is_unzipped: false }
    }

    /// Gives nothing where the files hold no model but may complete one.
    pub async fn among(
        files: Vec<(Vec<u8>, Blob)>,
        entry: Option<Vec<u8>>,
    ) -> Result<Option<Self>> {
        let mut supplied = no_files();
        supply(&mut supplied, files).await?;
        Ok(Self::choose(supplied, entry))
    }

    /// The model asked for, else the least deep, else a lone file of any other name.
    fn choose(supplied: Files, entry: Option<Vec<u8>>) -> Option<Self> {
        let depth = |name: &[u8]| name.iter().filter(|&&byte| byte == b'/').count();
        let best = supplied
            .models()
            .min_by_key(|&(name, _)| (Some(name) != entry.as_deref(), depth(name), name));
        let others: Vec<_> =
            supplied.iter().filter(|(name, _)| !path::has_extension(name, COMPANIONS)).collect();
        let (name, file) = best.or(others.first().copied().filter(|_| others.len() == 1))?;
        let (path, file) = (name.to_vec(), Some(file.clone()));
        Some(Self { path, file, finder: Finder::new(supplied, None), entry, is_unzipped: false })
    }

    /// The model in the zip that this one turned out to be.
    pub async fn inside(self, zip: Blob) -> Result<Self> {
        let mut supplied = no_files();
        // A zip may hold itself.
        if !self.is_unzipped {
            supply_zip(&mut supplied, &zip, true).await?;
        }
        let start = Self::choose(supplied, self.entry)
            .ok_or(Code::NotObj.because("There is no OBJ model in the zip."))?;
        Ok(Self { is_unzipped: true, ..start })
    }

    pub async fn job(&self) -> Result<Job> {
        match (&self.file, self.finder.remote()) {
            (Some(file), _) => Ok(Job::Read(file.contents().await?)),
            (None, Some(remote)) => Ok(Job::Fetch(remote.url.clone(), remote.with_credentials)),
            (None, None) => unreachable!("a start has a file or a URL"),
        }
    }

    /// Whether the model was picked from several with no word from the user.
    pub fn several_models(&self) -> bool {
        self.entry.as_ref() != Some(&self.path) && self.finder.files().models().nth(1).is_some()
    }
}
