//! The page's end of a worker. Dropping it ends the worker, which is how its memory goes back.

use core::cell::OnceCell;

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use super::protocol::{Encoded, Reply};
use super::wire::Message;
use crate::format::error::{Code, Result};
use crate::format::image::Format;
use crate::render::Global;
use crate::web::js;
use crate::web::task::{self, Inbox};

#[wasm_bindgen]
extern "C" {
    /// `Channel` in `www/element/workers.ts`.
    type Channel;
    #[wasm_bindgen(method)]
    fn post(this: &Channel, job: &Array, listener: &Function);
    #[wasm_bindgen(method, getter, js_name = isBroken)]
    fn is_broken(this: &Channel) -> bool;
    #[wasm_bindgen(method)]
    fn stop(this: &Channel);
}

/// `openChannel` in `www/element/workers.ts`.
pub static OPEN_CHANNEL: Global<OnceCell<Function>> = Global(OnceCell::new());

/// Which wasm module a worker runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Module {
    Core,
    Extras,
}

impl Module {
    /// The one that decodes an image.
    pub fn for_image(image: &Encoded) -> Self {
        if image.header.format == Format::Web { Self::Core } else { Self::Extras }
    }
}

pub struct Link(Channel);

impl Drop for Link {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Link {
    pub fn open(module: Module) -> Self {
        let is_extras = (module == Module::Extras).into();
        Self(
            js::call(OPEN_CHANNEL.get().unwrap_throw(), &is_extras, &JsValue::NULL)
                .unchecked_into(),
        )
    }

    pub fn is_broken(&self) -> bool {
        self.0.is_broken()
    }

    /// Starts a job, and gives where its replies come. Its arrays are copied, since the page keeps its pieces.
    pub fn start(&self, job: Message) -> Inbox {
        let inbox = Inbox::default();
        self.0.post(&job.0, &inbox.callback());
        inbox
    }

    /// Does a job that has one reply.
    pub fn call(&self, job: Message) -> impl Future<Output = Result<Message>> + use<> {
        let inbox = self.start(job);
        task::until(move || Some(open(inbox.take()?).map(|(_, reply)| reply)))
    }
}

/// A reply's kind and the rest of it, unless the job has failed or the worker has died.
pub fn open(reply: JsValue) -> Result<(Reply, Message)> {
    if let Some(death) = reply.as_f64() {
        // By `Death` in `www/element/death.ts`.
        let (code, text) = match death as u32 {
            0 => (
                Code::TooLarge,
                "Memory ran out. Close other tabs, or export the model with fewer faces.",
            ),
            1 => (
                Code::Network,
                "A part of the viewer could not be downloaded. Check the connection.",
            ),
            _ => (Code::Internal, "The viewer has a fault. The browser's console has details."),
        };
        return Err(code.because(text));
    }
    let reply = Message(reply.unchecked_into());
    match reply.take() {
        Reply::Failed => Err(reply.take()),
        kind => Ok((kind, reply)),
    }
}
