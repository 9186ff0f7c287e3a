//! `fetch`, with failures in plain words.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Response, Url};

use super::blob::join;
use super::stream::Bytes;
use crate::format::error::{Code, Result};
use crate::web::js;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = fetch)]
    fn start_fetch(url: &str, options: &JsValue) -> js_sys::Promise;

    #[wasm_bindgen(js_namespace = origin, js_name = toString)]
    fn own_origin() -> String;
}

/// How much OBJ text shrinks on the wire, roughly.
const USUAL_COMPRESSION: f64 = 4.0;

/// A response whose body is still coming.
pub struct Fetched {
    pub bytes: Bytes,
    /// The URL after any redirects.
    pub url: String,
    /// A guess at the size, if the server gave grounds for one.
    pub expected_bytes: Option<f64>,
    pub is_html: bool,
}

/// Stops a request that is dropped before it is answered.
struct Pending(Option<AbortController>);

impl Drop for Pending {
    fn drop(&mut self) {
        self.0.iter().for_each(AbortController::abort);
    }
}

/// The origin of a URL, unless it is opaque.
pub fn origin(url: &str) -> Option<String> {
    Url::new(url).ok().map(|url| url.origin()).filter(|origin| origin != "null")
}

pub async fn fetch(url: &str, with_credentials: bool) -> Result<Fetched> {
    let mut pending = Pending(AbortController::new().ok());
    let options = js::object! {
        "credentials": if with_credentials { "include" } else { "same-origin" },
        "signal": pending.0.as_ref().map(AbortController::signal),
    };
    let Ok(response) = JsFuture::from(start_fetch(url, &options)).await else {
        // Browsers do not tell scripts why.
        return Err(Code::Network.because(if Some(own_origin()) == origin(url) {
            "The request failed. Check the connection. After a redirect to another site, it may be CORS."
        } else {
            "The request failed. It may be CORS: the other site must send an Access-Control-Allow-Origin header. Otherwise check the address and the connection."
        }));
    };
    let response: Response = response.unchecked_into();
    match response.status() {
        200..300 => pending.0 = None,
        status @ (404 | 410) => {
            let message =
                format!("The server has no such file (HTTP {status}). Check the address.");
            return Err(Code::NotFound.because(message));
        }
        status => {
            let message = format!("The server refused the request (HTTP {status}).");
            return Err(Code::Network.because(message));
        }
    }

    let header = |name| response.headers().get(name).ok().flatten();
    let length = header("content-length").map(|length| js_sys::parse_float(&length));
    let growth = if header("content-encoding").is_some() { USUAL_COMPRESSION } else { 1.0 };
    let body = response.body().unwrap_or_else(|| join(&js_sys::Array::new()).stream());
    Ok(Fetched {
        bytes: Bytes::new(
            &body,
            Code::Network
                .because("The connection was cut before the whole file had come. Try again."),
        ),
        url: response.url(),
        expected_bytes: length.map(|length| length * growth),
        is_html: header("content-type").is_some_and(|kind| kind.starts_with("text/html")),
    })
}
