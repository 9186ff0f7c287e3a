//! Results for TypeScript.

use js_sys::Promise;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::future_to_promise;
use web_sys::DomException;

use super::crash::guard;
use crate::format::error::{Code, Error, Result};

/// A promise that `work` settles, even if it crashes.
pub fn promise<T: Into<JsValue>>(work: impl Future<Output = Result<T>> + 'static) -> Promise {
    let work = guard(Box::pin(async { work.await.map(T::into) }));
    future_to_promise(async { Ok(work.await??) })
}

/// A value as the type that is generated for it.
pub fn typed<T: Tsify + Serialize>(value: &T) -> Ts<T> {
    Ts::from_rust(value).expect("our types can be serialised")
}

/// Bytes from a file as text to show.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        if error.code == Code::Aborted {
            let abort = DomException::new_with_message_and_name(&error.message, "AbortError");
            return abort.map_or_else(|thrown| thrown, Into::into);
        }
        let value = js_sys::Error::new(&error.message).into();
        super::set(&value, "code", error.code.name().into());
        value
    }
}
