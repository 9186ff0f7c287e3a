//! Small bridges to JavaScript that work in a page and in a worker.

use js_sys::{Function, Object};
use wasm_bindgen::prelude::*;

use crate::format::error::Error;
use crate::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub fn now_ms() -> f64;

    #[wasm_bindgen(js_name = setTimeout)]
    pub fn set_timeout(callback: &Function, delay_ms: u32);

    /// Bound here and not by `js_sys`, whose bindings catch what our own values never throw.
    type Own;
    #[wasm_bindgen(method, indexing_getter)]
    fn get(this: &Own, name: &str) -> JsValue;
    #[wasm_bindgen(method, indexing_setter)]
    fn set(this: &Own, name: &str, value: &JsValue);
    #[wasm_bindgen(method)]
    fn call(this: &Own, receiver: &JsValue, first: &JsValue, second: &JsValue) -> JsValue;
}

/// `body` as a function of up to two arguments.
pub fn function(body: &'static dyn Fn(JsValue, JsValue)) -> Function {
    Closure::<dyn Fn(JsValue, JsValue)>::new(body).into_js_value().unchecked_into()
}

/// Calls a function that does not throw.
pub fn call(function: &JsValue, first: &JsValue, second: &JsValue) -> JsValue {
    function.unchecked_ref::<Own>().call(&JsValue::NULL, first, second)
}

/// A plain object that is being given its fields.
pub struct Record(pub JsValue);

impl Record {
    pub fn new() -> Self {
        Self(Object::new().into())
    }

    pub fn with(self, name: &str, value: impl Into<JsValue>) -> Self {
        self.with_value(name, value.into())
    }

    fn with_value(self, name: &str, value: JsValue) -> Self {
        self.0.unchecked_ref::<Own>().set(name, &value);
        self
    }
}

/// A plain object with these fields.
macro_rules! object {
    ($($name:literal: $value:expr),* $(,)?) => { $crate::web::js::Record::new()$(.with($name, $value))*.0 };
}
pub(super) use object;

/// A field of an object, or `undefined`.
pub fn field(object: &JsValue, name: &str) -> JsValue {
    object.unchecked_ref::<Own>().get(name)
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

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        Record(js_sys::Error::new(&error.message).into()).with("code", error.code.name()).0
    }
}
