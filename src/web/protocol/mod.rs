//! What the page asks of a worker, and what it hears back. Each wasm module has its own jobs.

#[cfg(feature = "viewer")]
pub mod core;
pub mod extras;

use std::marker::PhantomData;

use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::JsValue;
use web_sys::{Blob, ImageBitmap};

use super::js::Js;
use crate::format::error::Error;
use crate::format::image::{Header, Traits};

/// Part of a job, which holds both ends to the type of its replies.
#[derive(Serialize, Deserialize)]
pub struct ReplyTo<T>(pub PhantomData<T>);

/// A message from a worker.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Reply {
    /// Of the type that the job's `ReplyTo` names.
    Value(#[tsify(type = "unknown")] Js<JsValue>),
    Failed(#[tsify(type = "Refusal")] Error),
    /// The worker may hold memory that it cannot free, and should be given no more work.
    Crashed(#[tsify(type = "Refusal")] Error),
}

pub fn encode(message: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(message).expect("a message can be serialised")
}

pub fn decode<T: DeserializeOwned>(message: JsValue) -> T {
    serde_wasm_bindgen::from_value(message).expect("both ends have the same protocol")
}

/// An image that is ready for a decoder.
#[derive(Clone, Serialize, Deserialize)]
pub struct Encoded {
    pub blob: Js<Blob>,
    pub header: Header,
}

/// An image that is ready for the GPU.
#[derive(Serialize, Deserialize)]
pub struct Decoded {
    pub texels: Texels,
    pub traits: Traits,
}

#[derive(Serialize, Deserialize)]
pub enum Texels {
    Bitmap(Delivery, Js<ImageBitmap>),
    /// The width and height, and four bytes for each texel.
    Rgba([u32; 2], Js<Uint8Array>),
}

/// How a bitmap gets from a worker to the page.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Delivery {
    Moved,
    /// This is slow, but WebKit cannot upload one that was moved.
    Copied,
}
