//! Looks for a model's libraries and images on its server.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Function, Promise};
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Url};

use super::silence::Silence;
use crate::format::error::{Code, Error};
use crate::format::{image, limits, sniff};
use crate::load::{Miss, Wanted, path};
use crate::web::io::contents::gather;
use crate::web::io::fetch::{Requester, fetch, origin};
use crate::web::js::Js;
use crate::web::js::promise::text;
use crate::web::worker::image::unsupported;

/// Where a model is, and how to fetch its files.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Address {
    pub url: String,
    pub requester: Requester,
    /// Asks the embedding page's hook.
    #[tsify(type = "(name: string, url: string | undefined) => Promise<string | undefined>")]
    resolve_url: Js<Function>,
}

/// What a model names a file as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Library,
    Image,
}

pub struct Remote {
    address: Address,
    /// Folders that a redirect led away from, each with the URL that it led to.
    moves: RefCell<Vec<(Vec<u8>, String)>>,
    pub silence: Rc<Silence>,
}

impl Remote {
    pub fn new(address: Address) -> Self {
        Self { silence: Silence::of(origin(&address.url)), address, moves: RefCell::default() }
    }

    /// Hears that a file in `folder` came from `url` in the end.
    pub fn moved(&self, folder: &[u8], url: &str) {
        let mut moves = self.moves.borrow_mut();
        if self.is_own(url)
            && self.join(&[folder, b"_"].concat(), &self.address.url) != self.join(b"_", url)
            && moves.iter().all(|(known, _)| known != folder)
        {
            moves.push((folder.to_vec(), url.into()));
        }
    }

    /// A file and the path at which it was found.
    pub async fn open(&self, wanted: &Wanted, kind: Kind) -> Result<(Vec<u8>, Blob), Miss> {
        self.silence.bear(self.search(wanted, kind)).await.unwrap_or(Err(Miss::TimedOut))
    }

    async fn search(&self, wanted: &Wanted, kind: Kind) -> Result<(Vec<u8>, Blob), Miss> {
        let is_foreign = path::is_url(&wanted.written) && !self.is_own(&text(&wanted.written));
        let mut miss = if is_foreign { Miss::OtherOrigin } else { Miss::Absent };
        let mut places = self.places(wanted);
        if let Some(url) = self.ask_page(wanted, places.first().map(|(_, url)| url)).await {
            places = vec![(&wanted.paths[0], url)];
        }
        for (path, url) in places {
            let was_busy = Cell::new(false);
            let outcome = self.download(&url, kind, || was_busy.set(true)).await;
            self.silence.end();
            match outcome {
                Ok((blob, final_url)) => {
                    if final_url != url && path::has_extension(path, &[".mtl"]) {
                        self.moved(path::folder(path), &final_url);
                    }
                    return Ok((path.to_vec(), blob));
                }
                Err(error) => match error.code {
                    Code::NotFound => {}
                    Code::NotObj => return Err(Miss::Unsupported),
                    Code::TooLarge => return Err(Miss::Refused(error)),
                    // A server that stays busy would be as slow to say so of each other place.
                    _ if was_busy.get() => return Err(Miss::Failed),
                    _ => miss = Miss::Failed,
                },
            }
        }
        Err(miss)
    }

    /// The URL that the embedding page gives for a file, if any.
    async fn ask_page(&self, wanted: &Wanted, usual: Option<&String>) -> Option<String> {
        let name = text(if wanted.written.is_empty() { &wanted.paths[0] } else { &wanted.written });
        let answer =
            self.address.resolve_url.call2(&JsValue::NULL, &name.into(), &usual.into()).ok()?;
        JsFuture::from(Promise::from(answer)).await.ok()?.as_string()
    }

    fn is_own(&self, url: &str) -> bool {
        origin(url).is_some_and(|other| origin(&self.address.url) == Some(other))
    }

    /// The URL of `path` as seen from `base`, if it is on the model's origin.
    fn join(&self, path: &[u8], base: &str) -> Option<String> {
        let url = Url::new_with_base(&path::to_url(path), base).ok()?.href();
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
        add(
            &wanted.paths[0],
            Some(text(&wanted.written))
                .filter(|url| path::is_url(url.as_bytes()) && self.is_own(url)),
        );
        for path in &wanted.paths {
            for (folder, url) in self.moves.borrow().iter().rev() {
                add(path, path.strip_prefix(&folder[..]).and_then(|rest| self.join(rest, url)));
            }
            add(path, self.join(path, &self.address.url));
        }
        places
    }

    /// A file, and its URL after any redirects.
    async fn download(
        &self,
        url: &str,
        kind: Kind,
        on_busy: impl Fn(),
    ) -> Result<(Blob, String), Error> {
        let on_busy = || {
            self.silence.end();
            on_busy();
        };
        let mut fetched = fetch(url, &self.address.requester, on_busy).await?;
        let head = fetched.bytes.head().await?;
        if sniff::is_web_page(&head) && !url.ends_with(".svg") {
            return Err(Code::NotFound.because("The server sent a web page."));
        }
        if kind == Kind::Image && !image::may_be_image(&head) {
            return Err(unsupported());
        }
        let limit = if kind == Kind::Image { limits::IMAGE_BYTES } else { limits::LIBRARY_BYTES };
        let on_chunk = |size| {
            self.silence.end();
            limit.check(size)
        };
        Ok((gather(fetched.bytes, on_chunk).await?, fetched.url))
    }
}
