//! `fetch`, with failures in plain words.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Response, ResponseType, Url};

use super::stream::Bytes;
use crate::format::error::{Code, Result};
use crate::web::js;
use crate::web::js::time::Timer;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = fetch)]
    fn start_fetch(url: &str, options: &JsValue) -> js_sys::Promise;
}

/// How long to wait before each new try, where a server says that it is busy and not for how long.
const RETRY_MS: [f64; 4] = [300.0, 900.0, 2000.0, 4000.0];
const LONGEST_RETRY_MS: f64 = 10_000.0;

/// How the page would make a request.
#[derive(Clone, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Requester {
    with_credentials: bool,
    /// The page's address. A worker that was made from a blob has none of its own to send.
    referrer: String,
    /// Nor does it inherit the page's policy in every browser. Empty for the default.
    referrer_policy: String,
}

/// How many bytes a file has.
#[derive(Clone, Copy)]
pub enum Length {
    Exact(f64),
    /// As it was sent, before the browser unpacks it.
    Compressed(f64),
    /// Another origin shows scripts a length, but not whether that is compressed.
    AtLeast(f64),
    Unknown,
}

/// A response whose body is still coming.
pub struct Fetched {
    pub bytes: Bytes,
    /// The URL after any redirects.
    pub url: String,
    pub length: Length,
    pub is_html: bool,
}

/// Stops a request that is dropped before it is answered.
struct Pending(Option<AbortController>);

impl Drop for Pending {
    fn drop(&mut self) {
        self.0.iter().for_each(AbortController::abort);
    }
}

/// The scheme and host of a URL that has a host. `Url::origin` knows only the schemes of the web,
/// and not those of apps and extensions.
pub fn origin(url: &str) -> Option<String> {
    let url = Url::new(url).ok().filter(|url| !url.host().is_empty())?;
    Some(format!("{}//{}", url.protocol(), url.host()))
}

fn header(response: &Response, name: &str) -> Option<String> {
    response.headers().get(name).ok().flatten()
}

fn number(response: &Response, name: &str) -> Option<f64> {
    header(response, name).map(|text| js_sys::parse_float(&text)).filter(|value| value.is_finite())
}

async fn request(url: &str, requester: &Requester) -> Result<(Response, Pending)> {
    let pending = Pending(AbortController::new().ok());
    let options = js::object! {
        "credentials": if requester.with_credentials { "include" } else { "same-origin" },
        "referrer": &requester.referrer,
        "referrerPolicy": &requester.referrer_policy,
        "signal": pending.0.as_ref().map(AbortController::signal),
    };
    match JsFuture::from(start_fetch(url, &options)).await {
        Ok(response) => Ok((response.unchecked_into(), pending)),
        // Browsers do not tell scripts why.
        Err(_) => Err(Code::Network.because(if origin(&requester.referrer) == origin(url) {
            "The request failed. Check the connection. After a redirect to another site, it may be CORS."
        } else {
            "The request failed. It may be CORS: the other site must send an Access-Control-Allow-Origin header. Otherwise check the address and the connection."
        })),
    }
}

/// `on_busy` hears each time that the server asks to be tried again later.
pub async fn fetch(url: &str, requester: &Requester, on_busy: impl Fn()) -> Result<Fetched> {
    let mut waits = RETRY_MS.into_iter();
    loop {
        let (response, mut pending) = request(url, requester).await?;
        match (response.status(), waits.next()) {
            (200..300, _) => {
                pending.0 = None;
                return Ok(Fetched::new(&response));
            }
            (429 | 503, Some(usual_ms)) => {
                drop(pending);
                on_busy();
                let asked_ms = number(&response, "retry-after").unwrap_or(0.0) * 1000.0;
                // Requests that were turned away together should not come back together.
                let wait_ms = asked_ms.max(usual_ms) + usual_ms * js_sys::Math::random();
                Timer::new(wait_ms.min(LONGEST_RETRY_MS) as u32).await;
            }
            (status @ (404 | 410), _) => {
                let message =
                    format!("The server has no such file (HTTP {status}). Check the address.");
                return Err(Code::NotFound.because(message));
            }
            (status, _) => {
                let message = format!("The server refused the request (HTTP {status}).");
                return Err(Code::Network.because(message));
            }
        }
    }
}

impl Fetched {
    fn new(response: &Response) -> Self {
        let length = match number(response, "content-length") {
            None => Length::Unknown,
            Some(sent) if header(response, "content-encoding").is_some() => {
                Length::Compressed(sent)
            }
            Some(sent) if response.type_() == ResponseType::Cors => Length::AtLeast(sent),
            Some(sent) => Length::Exact(sent),
        };
        let cut = "The connection was cut before the whole file had come. Try again.";
        Self {
            bytes: Bytes::new(response.body(), Code::Network.because(cut)),
            url: response.url(),
            length,
            is_html: header(response, "content-type")
                .is_some_and(|kind| kind.starts_with("text/html")),
        }
    }
}
