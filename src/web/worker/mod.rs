//! The worker's entry, and the page's link to it.

#[cfg(feature = "extras")]
mod extras;
mod image;
pub mod link;
pub mod protocol;
mod read;
#[cfg(not(feature = "reader"))]
mod server;
mod wire;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use protocol::Reply;
use wire::Message;

/// Sends the replies to one job.
#[derive(Clone)]
struct Replier {
    post: Function,
    id: u32,
}

impl Replier {
    fn send(&self, reply: Reply) {
        let message = Message::of(self.id, &reply);
        _ = self.post.call2(&JsValue::NULL, &message.values, &message.movable);
    }
}
