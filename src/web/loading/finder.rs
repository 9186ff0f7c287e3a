//! Finds a named file among those supplied or, for a model that came by URL, on its server.

use alloc::rc::Rc;
use core::cell::{Cell, RefCell};
use core::future::poll_fn;
use core::pin::pin;
use core::task::Poll;

use wasm_bindgen::prelude::*;
use web_sys::Url;

use super::source::Files;
use crate::format::error::{Code, Error};
use crate::format::limits::Limit;
use crate::format::sniff;
use crate::load::{Miss, Wanted, path};
use crate::prelude::*;
use crate::web::io::fetch::{fetch, origin};
use crate::web::io::file::File;
use crate::web::js;
use crate::web::waiting::settle;

/// Libraries and images are given up after 15 s in which none of them got a byte.
const PATIENCE_TICKS: u32 = 60;

pub struct Remote {
    /// The model's URL as it was asked for.
    pub url: String,
    pub with_credentials: bool,
    /// `resolveUrl` of a `LoadRequest`, which asks the embedding page's hook.
    resolve_url: JsValue,
    /// Folders that a redirect led away from, each with the URL that it led to.
    moves: RefCell<Vec<(Vec<u8>, String)>>,
    /// Whether any file has been waited for since the last tick.
    has_waited: Cell<bool>,
    /// For how many ticks in a row files have been waited for with no byte coming.
    silence: Cell<u32>,
}

pub struct Finder {
    /// The files that were supplied or have been downloaded.
    pub files: RefCell<Files>,
    pub remote: Option<Remote>,
}

impl Finder {
    pub fn new(files: Files, remote: Option<Remote>) -> Rc<Self> {
        Rc::new(Self { files: RefCell::new(files), remote })
    }

    /// Hears that a file in `folder` came from `url` in the end.
    pub fn moved(&self, folder: &[u8], url: &str) {
        if let Some(remote) = self.remote.as_ref().filter(|remote| remote.is_own(url)) {
            let mut moves = remote.moves.borrow_mut();
            if remote.join(folder, b"_", &remote.url) != remote.join(b"", b"_", url)
                && moves.iter().all(|(known, _)| known != folder)
            {
                moves.push((folder.to_vec(), url.into()));
            }
        }
    }

    /// The file and the path at which it was found. A download past `limit` is refused.
    pub async fn open(&self, wanted: &Wanted, limit: &Limit) -> Result<(Vec<u8>, Rc<File>), Miss> {
        let Some(remote) = &self.remote else {
            let files = self.files.borrow();
            let (path, file) = files.find(wanted).ok_or(Miss::Absent)?;
            file.is_opened.set(true);
            return Ok((path.to_vec(), file.clone()));
        };
        let mut search = pin!(self.search(remote, wanted, limit));
        // Each tick polls this. What was queued behind a silent fetch fails with it, and does not wait as long again.
        poll_fn(|context| {
            remote.has_waited.set(true);
            if remote.silence.get() > PATIENCE_TICKS {
                return Poll::Ready(Err(Miss::TimedOut));
            }
            search.as_mut().poll(context)
        })
        .await
    }

    async fn search(
        &self,
        remote: &Remote,
        wanted: &Wanted,
        limit: &Limit,
    ) -> Result<(Vec<u8>, Rc<File>), Miss> {
        let is_foreign = path::is_url(&wanted.written)
            && !remote.is_own(&String::from_utf8_lossy(&wanted.written));
        let mut miss = if is_foreign { Miss::OtherOrigin } else { Miss::Absent };
        let mut places = remote.places(wanted);
        let name = if wanted.written.is_empty() { &wanted.paths[0] } else { &wanted.written };
        let usual = places.first().map(|(_, url)| url).into();
        let answer =
            settle::<JsValue>(js::call(&remote.resolve_url, &js::text(name), &usual)).await;
        if let Some(url) = answer.and_then(|url| url.as_string()) {
            places = vec![(&wanted.paths[0], url)];
        }
        for (path, url) in &places {
            let outcome = remote.download(url, limit).await;
            remote.silence.set(0);
            match outcome {
                Ok((file, final_url)) => {
                    if final_url != *url && path::has_extension(path, ".mtl") {
                        self.moved(path::folder(path), &final_url);
                    }
                    self.files.borrow_mut().add(path, file.clone());
                    return Ok((path.to_vec(), file));
                }
                Err(error) => match error.code {
                    Code::NotFound => {}
                    Code::TooLarge => return Err(Miss::Refused(error)),
                    _ => miss = Miss::Failed,
                },
            }
        }
        Err(miss)
    }
}

impl Remote {
    pub fn new(url: String, request: &JsValue) -> Self {
        let (moves, has_waited, silence) = Default::default();
        let with_credentials = js::field(request, "withCredentials").is_truthy();
        Self {
            url,
            with_credentials,
            resolve_url: js::field(request, "resolveUrl"),
            moves,
            has_waited,
            silence,
        }
    }

    pub fn tick(&self) {
        self.silence.set(if self.has_waited.take() { self.silence.get() + 1 } else { 0 });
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
    fn places<'a>(&self, wanted: &'a Wanted) -> Vec<(&'a [u8], String)> {
        let mut places: Vec<(&[u8], String)> = Vec::new();
        let mut add = |path: &'a [u8], url: Option<String>| {
            if let Some(url) = url.filter(|url| places.iter().all(|(_, known)| known != url)) {
                places.push((path, url));
            }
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
        places
    }

    async fn download(&self, url: &str, limit: &Limit) -> Result<(Rc<File>, String), Error> {
        let mut fetched = fetch(url, self.with_credentials).await?;
        if sniff::is_web_page(&fetched.bytes.head().await?) && !url.ends_with(".svg") {
            return Err(Code::NotFound.because("The server sent a web page."));
        }
        let on_chunk = |size| {
            self.silence.set(0);
            limit.check(size)
        };
        Ok((File::new(fetched.bytes.into_blob(&on_chunk).await?, None), fetched.url))
    }
}
