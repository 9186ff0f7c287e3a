//! The worker's entry, and the page's link to it.

#[cfg(feature = "extras")]
mod extras;
mod image;
pub mod link;
pub mod protocol;
mod read;
#[cfg(not(feature = "reader"))]
mod server;
pub mod wire;

use js_sys::Function;
use wasm_bindgen::JsValue;

use wire::Message;

/// Sends the replies to one job. Their arrays and bitmaps are moved, and not copied.
struct Replier(Function);

impl Replier {
    fn send(&self, reply: Message) {
        super::js::call(&self.0, &reply.0, &JsValue::NULL);
    }
}
