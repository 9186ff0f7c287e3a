//! Small bridges to JavaScript that work in a page and in a worker.

use js_sys::{Array, Function, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessageChannel;

use crate::format::error::Error;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub fn now_ms() -> f64;

    #[wasm_bindgen(js_name = setTimeout)]
    pub fn set_timeout(callback: &Function, delay_ms: u32);
}

/// A plain object with these fields.
pub fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        _ = Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}

/// A field of an object, or `undefined`.
pub fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// Bytes from a file as text to show.
pub fn text(bytes: &[u8]) -> JsValue {
    JsValue::from_str(&String::from_utf8_lossy(bytes))
}

/// RGBA rows as an image.
pub fn image_data(rgba: &js_sys::Uint8Array, width: u32) -> web_sys::ImageData {
    let clamped = js_sys::Uint8ClampedArray::new(&rgba.buffer());
    web_sys::ImageData::new_with_js_u8_clamped_array(&clamped, width).unwrap_throw()
}

/// The value of a promise, which the caller knows to be a `T`.
pub async fn settle<T: JsCast>(promise: Promise) -> Result<T, JsValue> {
    Ok(JsFuture::from(promise).await?.unchecked_into())
}

/// Lets a promise fail without a word.
pub fn ignore(promise: Promise) {
    _ = Promise::all_settled(&Array::of1(&promise));
}

pub async fn sleep(delay_ms: u32) {
    _ = JsFuture::from(Promise::new(&mut |resolve, _| set_timeout(&resolve, delay_ms))).await;
}

thread_local! {
    /// Each message on this channel ends the oldest pause.
    static PAUSES: (MessageChannel, Array) = {
        let (channel, waiting) = (MessageChannel::new().unwrap_throw(), Array::new());
        let queue = waiting.clone();
        let resume = Closure::<dyn FnMut(JsValue)>::new(move |_| _ = queue.shift().unchecked_into::<Function>().call0(&JsValue::NULL));
        channel.port1().set_onmessage(Some(resume.into_js_value().unchecked_ref()));
        (channel, waiting)
    };
}

/// Lets other tasks run. Unlike a timer, this is not slowed in a hidden tab.
async fn pause() {
    let promise = PAUSES.with(|(channel, waiting)| {
        _ = channel.port2().post_message(&JsValue::NULL);
        Promise::new(&mut |resolve, _| _ = waiting.push(&resolve))
    });
    _ = JsFuture::from(promise).await;
}

/// Cuts long work into tasks that are too short to be felt.
pub struct Slicer(f64);

impl Slicer {
    const SLICE_MS: f64 = 15.0;

    pub fn new() -> Self {
        Self(now_ms())
    }

    pub async fn breathe(&mut self) {
        if now_ms() - self.0 > Self::SLICE_MS {
            pause().await;
            self.0 = now_ms();
        }
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let value = js_sys::Error::new(&error.message);
        _ = Reflect::set(&value, &"code".into(), &error.code.name().into());
        value.into()
    }
}
