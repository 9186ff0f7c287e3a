//! Bridges to JavaScript that work in a page, in a worker and in Node.

pub mod crash;
#[cfg(any(feature = "viewer", feature = "reader"))]
pub mod promise;
#[cfg(any(feature = "viewer", feature = "extras"))]
pub mod task;
#[cfg(any(feature = "viewer", feature = "reader"))]
pub mod time;

use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;

/// A plain object with these fields, for the browser's option bags.
macro_rules! object {
    ($($name:literal: $value:expr),* $(,)?) => {{
        let object = JsValue::from(js_sys::Object::new());
        $($crate::web::js::set(&object, $name, $value.into());)*
        object
    }};
}
pub(super) use object;

/// Sets a field of an object that takes it.
pub fn set(object: &JsValue, name: &str, value: JsValue) {
    _ = js_sys::Reflect::set(object, &name.into(), &value);
}

/// A blob, array or other object that passes through serde as it is.
#[derive(Clone)]
pub struct Js<T>(pub T);

#[wasm_bindgen(typescript_custom_section)]
const JS: &str = "export type Js<T> = T;";

impl<T> Deref for Js<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: JsCast> Serialize for Js<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        preserve::serialize::<S, JsValue>(self.0.as_ref(), serializer)
    }
}

impl<'de, T: JsCast> Deserialize<'de> for Js<T> {
    /// The type is not checked, since a blob from another frame is no instance of this one's `Blob`.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        preserve::deserialize(deserializer).map(|value: JsValue| Self(value.unchecked_into()))
    }
}
