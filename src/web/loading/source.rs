//! From what the user gave to the one model to read.

use std::rc::Rc;

use serde::Deserialize;
use tsify::Tsify;
use web_sys::{Blob, Url};

use super::finder::Finder;
use super::remote::{Address, Remote};
use crate::format::error::{Code, Result};
use crate::format::sniff::{self, Text};
use crate::load::path;
use crate::web::io::contents::list_zip;
use crate::web::js::Js;
use crate::web::model::{File, Files, Sources, no_files};
use crate::web::protocol::core::Origin;

/// With more files of unknown kinds than this, nobody means one of them as a model.
const MOST_SNIFFED: usize = 8;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum RawSource {
    Address(Address),
    Files(Vec<GivenFile>),
}

#[derive(Deserialize, Tsify)]
pub struct GivenFile {
    path: String,
    blob: Js<Blob>,
}

/// The given files, with those inside any zip in its place.
pub async fn supply(given: Vec<GivenFile>) -> Result<Files> {
    let has_model = given.iter().any(|file| path::is_model(file.path.as_bytes()));
    let (zips, loose): (Vec<_>, Vec<_>) =
        given.into_iter().partition(|file| path::has_extension(file.path.as_bytes(), &[".zip"]));
    let mut files = no_files();
    for zip in zips {
        // Beside a model, a zip may hold its textures or an old copy of it, and no harm if it is damaged.
        match supply_zip(&mut files, &zip.blob, !has_model).await {
            Err(error) if !has_model => return Err(error),
            _ => {}
        }
    }
    // Loose files come last, and so win over their namesakes in a zip.
    loose
        .into_iter()
        .for_each(|file| files.add(file.path.as_bytes(), File::new(file.blob.0, None)));
    Ok(files)
}

async fn supply_zip(files: &mut Files, zip: &Blob, takes_models: bool) -> Result<()> {
    for mut entry in list_zip(zip).await? {
        if takes_models || !path::is_model(&entry.path) {
            files.add(&std::mem::take(&mut entry.path), File::new(zip.clone(), Some(entry)));
        }
    }
    Ok(())
}

/// The one file of an unknown kind that starts as an OBJ does. Those that start as an MTL does get
/// that extension too, by which they can be found.
async fn sniff_model(files: &mut Files) -> Option<(Vec<u8>, Rc<File>)> {
    let unknown: Vec<_> =
        files.unknown().map(|(path, file)| (path.to_vec(), file.clone())).collect();
    if unknown.len() > MOST_SNIFFED {
        return None;
    }
    let mut models = Vec::new();
    for (path, file) in unknown {
        let head = async { file.contents().await?.bytes().unwrapped().await };
        match head.await.ok().and_then(|(_, head)| sniff::text(&head)) {
            Some(Text::Obj) => models.push((path, file)),
            Some(Text::Mtl) => files.add(&[&path[..], b".mtl"].concat(), file),
            None => {}
        }
    }
    models.pop().filter(|_| models.is_empty())
}

/// A model to read, and where to find the files that it names.
pub struct Start {
    pub sources: Sources,
    pub origin: Origin,
    pub finder: Finder,
}

impl Start {
    pub fn on_server(address: Address) -> Self {
        let (url, with_credentials) = (address.url.clone(), address.with_credentials);
        let path = match Url::new(&url) {
            Ok(parsed) if path::is_url(url.as_bytes()) => {
                path::from_url(path::file_name(parsed.pathname().as_bytes()))
            }
            _ => b"model.obj".to_vec(),
        };
        Self {
            sources: Sources::new(path, false),
            origin: Origin::Server { url, with_credentials },
            finder: Finder::new(no_files(), Some(Remote::new(address))),
        }
    }

    /// The model at `entry`, else the likeliest. With none, the error has `refusal` for its message.
    pub async fn among(mut files: Files, entry: &str, refusal: &str) -> Result<Self> {
        let (path, file, has_siblings) = match files.choose_model(entry.as_bytes()) {
            Some((path, file, has_siblings)) => (path.to_vec(), file.clone(), has_siblings),
            None => match sniff_model(&mut files).await {
                Some((path, file)) => (path, file, false),
                None => return Err(Code::NotObj.because(refusal)),
            },
        };
        Ok(Self {
            sources: Sources::new(path, has_siblings),
            origin: Origin::File(file.contents().await?),
            finder: Finder::new(files, None),
        })
    }

    /// The model in the zip that a file turned out to be. Nothing stands for a zip that holds none.
    pub async fn inside(zip: Option<Blob>, entry: &str) -> Result<Self> {
        let mut files = no_files();
        if let Some(zip) = &zip {
            supply_zip(&mut files, zip, true).await?;
        }
        Self::among(files, entry, "There is no OBJ model in the zip.").await
    }
}
