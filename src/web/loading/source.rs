//! From what the user gave to the one model to read.

use std::mem::take;
use std::rc::Rc;

use serde::Deserialize;
use tsify::Tsify;
use web_sys::{Blob, Url};

use super::finder::Finder;
use super::remote::{Address, Remote};
use crate::format::error::{Code, Result};
use crate::format::sniff::{self, Text};
use crate::format::zip::Entry;
use crate::load::path;
use crate::web::io::contents::{Contents, list_zip};
use crate::web::io::fetch::origin;
use crate::web::js::Js;
use crate::web::model::{File, Files, Sources, no_files};
use crate::web::protocol::core::{CoreJob, Origin};
use crate::web::session::{Session, Weight};

/// With more files of unknown kinds than this, nobody means one of them as a model.
const MOST_SNIFFED: usize = 8;
/// Zips inside a zip are unpacked whole, and only this many.
const MOST_INNER_ZIPS: usize = 8;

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
        given.into_iter().partition(|file| is_zip(file.path.as_bytes()));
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

/// Model sites put the author's own zip inside theirs, so where a zip holds no model its zips count too.
async fn supply_zip(files: &mut Files, zip: &Blob, takes_models: bool) -> Result<()> {
    let entries = list_zip(zip).await?;
    if takes_models && !entries.iter().any(|entry| path::is_model(&entry.path)) {
        let zips = entries.iter().filter(|entry| is_zip(&entry.path));
        for entry in zips.take(MOST_INNER_ZIPS) {
            let contents = Contents::in_zip(zip, entry).await?;
            let inner =
                Session::open(Weight::Heavy).call(|to| CoreJob::Unpack(contents, to)).await?;
            // Each is a folder of its own, since two may hold files of one name.
            add_entries(files, &inner, list_zip(&inner).await?, &entry.path);
        }
    }
    let is_taken = |entry: &Entry| takes_models || !path::is_model(&entry.path);
    add_entries(files, zip, entries.into_iter().filter(is_taken).collect(), b"");
    Ok(())
}

fn is_zip(path: &[u8]) -> bool {
    path::has_extension(path, &[".zip"]) && !path::file_name(path).starts_with(b"._")
}

fn add_entries(files: &mut Files, zip: &Blob, entries: Vec<Entry>, folder: &[u8]) {
    for mut entry in entries {
        let [path, raw_path] =
            [&mut entry.path, &mut entry.raw_path].map(|path| path::join(folder, &take(path)));
        let file = File::new(zip.clone(), Some(entry));
        if raw_path != path {
            files.add_alias(&raw_path, file.clone());
        }
        files.add(&path, file);
    }
}

/// Whether there is a model among the given files.
pub async fn holds_model(given: Vec<GivenFile>) -> Result<bool> {
    let mut files = supply(given).await?;
    Ok(files.models().next().is_some() || sniff_model(&mut files).await.is_some())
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
        let (url, requester) = (address.url.clone(), address.requester.clone());
        let path = match Url::new(&url) {
            Ok(parsed) if origin(&url).is_some() => {
                path::from_url(path::file_name(parsed.pathname().as_bytes()))
            }
            _ => b"model.obj".to_vec(),
        };
        Self {
            sources: Sources::new(path, false),
            origin: Origin::Server { url, requester },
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
