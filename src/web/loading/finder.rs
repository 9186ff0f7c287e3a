//! Finds a named file among those supplied or, for a model that came by URL, on its server.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::Url;

use super::source::Files;
use crate::format::error::Code;
use crate::format::limits::Limit;
use crate::format::sniff;
use crate::load::{Miss, Wanted, path};
use crate::web::io::fetch::{fetch, origin};
use crate::web::io::file::File;
use crate::web::js;

pub struct Remote {
    /// The model's URL as it was asked for.
    pub url: String,
    pub with_credentials: bool,
    /// The embedding page's hook.
    resolve_url: Option<Function>,
    /// Folders that a redirect led away from, each with the URL that it led to.
    moves: RefCell<Vec<(Vec<u8>, String)>>,
    fetching: Cell<u32>,
    silence: Cell<u32>,
}

struct Shared {
    files: RefCell<Files>,
    remote: Option<Remote>,
    opened: RefCell<Vec<Rc<File>>>,
}

#[derive(Clone)]
pub struct Finder(Rc<Shared>);

impl Finder {
    pub fn new(files: Files, remote: Option<Remote>) -> Self {
        Self(Rc::new(Shared { files: RefCell::new(files), remote, opened: RefCell::default() }))
    }

    pub fn remote(&self) -> Option<&Remote> {
        self.0.remote.as_ref()
    }

    pub fn is_remote(&self) -> bool {
        self.remote().is_some()
    }

    /// The files that were supplied or have been downloaded.
    pub fn files(&self) -> Files {
        self.0.files.borrow().clone()
    }

    /// Whether any file but the first `count` was of use.
    pub fn has_opened_any_after(&self, count: usize) -> bool {
        let opened = self.0.opened.borrow();
        self.0
            .files
            .borrow()
            .iter()
            .skip(count)
            .any(|(_, file)| opened.iter().any(|other| Rc::ptr_eq(file, other)))
    }

    /// Hears that a file in `folder` came from `url` in the end.
    pub fn moved(&self, folder: &[u8], url: &str) {
        if let Some(remote) = self.remote().filter(|remote| remote.is_own(url)) {
            let mut moves = remote.moves.borrow_mut();
            if remote.join(folder, b"_", &remote.url) != remote.join(b"", b"_", url)
                && moves.iter().all(|(known, _)| known != folder)
            {
                moves.push((folder.to_vec(), url.into()));
            }
        }
    }

    /// Counts a tick, and gives for how many in a row fetches have waited with no byte coming.
    pub fn count_silence(&self) -> u32 {
        self.remote().map_or(0, |remote| {
            remote.silence.set(if remote.fetching.get() == 0 {
                0
            } else {
                remote.silence.get() + 1
            });
            remote.silence.get()
        })
    }

    /// The file and the path at which it was found. A download past `limit` is refused.
    pub async fn open(&self, wanted: &Wanted, limit: Limit) -> Result<(Vec<u8>, Rc<File>), Miss> {
        let Some(remote) = self.remote() else {
            let files = self.0.files.borrow();
            let (path, file) = files.find(wanted).ok_or(Miss::Absent)?;
            self.0.opened.borrow_mut().push(file.clone());
            return Ok((path.to_vec(), file.clone()));
        };
        let _fetching = Fetching::start(remote);
        let is_foreign = path::is_url(&wanted.written)
            && !remote.is_own(&String::from_utf8_lossy(&wanted.written));
        let mut miss = if is_foreign { Miss::OtherOrigin } else { Miss::Absent };
        for (path, url) in remote.places(wanted).await {
            match remote.download(&url, limit).await {
                Ok((file, final_url)) => {
                    if final_url != url && path::has_extension(&path, ".mtl") {
                        self.moved(path::folder(&path), &final_url);
                    }
                    self.0.files.borrow_mut().add(&path, file.clone());
                    return Ok((path, file));
                }
                Err(Miss::Absent) => {}
                Err(refused @ Miss::Refused(_)) => return Err(refused),
                Err(other) => miss = other,
            }
        }
        Err(miss)
    }
}

/// Counts a fetch for as long as it lasts, even if it is dropped.
struct Fetching<'a>(&'a Remote);

impl<'a> Fetching<'a> {
    fn start(remote: &'a Remote) -> Self {
        remote.fetching.update(|count| count + 1);
        Self(remote)
    }
}

impl Drop for Fetching<'_> {
    fn drop(&mut self) {
        self.0.fetching.update(|count| count - 1);
        self.0.silence.set(0);
    }
}

impl Remote {
    pub fn new(url: String, with_credentials: bool, resolve_url: Option<Function>) -> Self {
        let (moves, fetching, silence) = Default::default();
        Self { url, with_credentials, resolve_url, moves, fetching, silence }
    }

    fn is_own(&self, url: &str) -> bool {
        path::is_url(url.as_bytes())
            && origin(url).is_some_and(|other| origin(&self.url) == Some(other))
    }

    /// The URL of `folder` and `rest` as seen from `base`, if it is on the model's origin.
    fn join(&self, folder: &[u8], rest: &[u8], base: &str) -> Option<String> {
        let url = Url::new_with_base(&path::to_url(&[folder, rest].concat()), base).ok()?.href();
        self.is_own(&url).then_some(url)
    }

    /// The URLs to try in order, each with the path that it stands for.
    async fn places(&self, wanted: &Wanted) -> Vec<(Vec<u8>, String)> {
        let mut places: Vec<(Vec<u8>, String)> = Vec::new();
        let mut add = |path: &[u8], url: Option<String>| {
            let url = url.filter(|url| places.iter().all(|(_, known)| known != url));
            places.extend(url.map(|url| (path.to_vec(), url)));
        };
        let written = String::from_utf8_lossy(&wanted.written).into_owned();
        add(&wanted.paths[0], self.is_own(&written).then_some(written));
        for path in &wanted.paths {
            for (folder, url) in self.moves.borrow().iter().rev() {
                add(
                    path,
                    path.strip_prefix(&folder[..]).and_then(|rest| self.join(b"", rest, url)),
                );
            }
            add(path, self.join(b"", path, &self.url));
        }

        let Some(hook) = &self.resolve_url else { return places };
        let name = if wanted.written.is_empty() { &wanted.paths[0] } else { &wanted.written };
        let usual = places.first().map(|(_, url)| url);
        let answer = hook.call2(&JsValue::NULL, &js::text(name), &usual.into()).unwrap_or_default();
        match js::settle::<JsValue>(Promise::resolve(&answer))
            .await
            .ok()
            .and_then(|url| url.as_string())
        {
            Some(url) => vec![(wanted.paths[0].clone(), url)],
            None => places,
        }
    }

    async fn download(&self, url: &str, limit: Limit) -> Result<(Rc<File>, String), Miss> {
        let miss = |error: crate::format::error::Error| match error.code {
            Code::NotFound => Miss::Absent,
            Code::TooLarge => Miss::Refused(error),
            _ => Miss::Failed,
        };
        let mut fetched = fetch(url, self.with_credentials).await.map_err(miss)?;
        if sniff::is_web_page(&fetched.bytes.head().await.map_err(miss)?) && !url.ends_with(".svg")
        {
            return Err(Miss::Absent);
        }
        let on_chunk = |size| {
            self.silence.set(0);
            limit.check(size)
        };
        Ok((File::new(fetched.bytes.into_blob(&on_chunk).await.map_err(miss)?, None), fetched.url))
    }
}
