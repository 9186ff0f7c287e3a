//! One end of the line between the lead and a helper. Its two ends take turns to hold one shuttle.

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, MessagePort};

use super::shuttle::Shuttle;

pub struct Line {
    port: MessagePort,
    inbox: UnboundedReceiver<JsValue>,
    _listener: Closure<dyn Fn(MessageEvent)>,
}

impl Drop for Line {
    fn drop(&mut self) {
        self.port.set_onmessage(None);
        self.port.close();
    }
}

impl Line {
    pub fn new(port: MessagePort) -> Self {
        let (sender, inbox) = unbounded();
        let listener =
            Closure::new(move |event: MessageEvent| _ = sender.unbounded_send(event.data()));
        port.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        Self { port, inbox, _listener: listener }
    }

    /// Sends the shuttle, and waits for it to come back.
    pub async fn exchange(&mut self, shuttle: Shuttle) -> Shuttle {
        let moved = Array::of1(&shuttle.0.buffer());
        self.port.post_message_with_transferable(&shuttle.0, &moved).expect("buffers can be moved");
        self.receive().await
    }

    pub async fn receive(&mut self) -> Shuttle {
        Shuttle(self.inbox.select_next_some().await.unchecked_into())
    }
}
