//! The clock, and pauses in long work.

use futures::channel::oneshot;
#[cfg(feature = "viewer")]
pub use gloo_timers::future::TimeoutFuture as Timer;
use wasm_bindgen::prelude::*;
use web_sys::MessageChannel;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub fn now_ms() -> f64;
}

/// Lets other tasks run. Unlike a timer, a message is not slowed in a hidden tab.
pub async fn pause() {
    let (sender, resumed) = oneshot::channel();
    let channel = MessageChannel::new().expect("channels can be made");
    let port = channel.port1();
    let resume = Closure::once_into_js(move || {
        port.close();
        _ = sender.send(());
    });
    channel.port1().set_onmessage(Some(resume.unchecked_ref()));
    _ = channel.port2().post_message(&JsValue::NULL);
    _ = resumed.await;
}

/// Cuts long work into tasks that are too short to be felt.
pub struct Slicer {
    started_ms: f64,
}

impl Slicer {
    const SLICE_MS: f64 = 15.0;

    pub fn new() -> Self {
        Self { started_ms: now_ms() }
    }

    /// Lets other tasks run, if this one has had its time.
    pub async fn breathe(&mut self) {
        if now_ms() - self.started_ms > Self::SLICE_MS {
            pause().await;
            *self = Self::new();
        }
    }
}
