//! The page's end of a worker. Dropping it ends the worker, which is how its memory goes back.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::protocol::{Encoded, Job, Reply};
use super::wire::Message;
use crate::format::error::{Code, Error};
use crate::format::image::Format;
use crate::web::task::Inbox;

#[wasm_bindgen]
extern "C" {
    /// `Channel` in `www/element/workers.ts`.
    type Channel;
    #[wasm_bindgen(method)]
    fn post(this: &Channel, message: &JsValue);
    #[wasm_bindgen(method)]
    fn stop(this: &Channel);
}

thread_local! {
    /// `openChannel` in `www/element/workers.ts`.
    pub static OPEN_CHANNEL: RefCell<Option<Function>> = const { RefCell::new(None) };
}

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

type Listener = Box<dyn Fn(Reply)>;

#[derive(Default)]
struct Jobs {
    waiting: Vec<(u32, Listener)>,
    last_id: u32,
    /// Why the worker died.
    failure: Option<Error>,
}

pub struct Link {
    channel: Channel,
    jobs: Rc<RefCell<Jobs>>,
    _receive: Closure<dyn FnMut(JsValue)>,
}

impl Drop for Link {
    fn drop(&mut self) {
        self.channel.stop();
    }
}

impl Link {
    pub fn open(module: Module) -> Self {
        let jobs = Rc::<RefCell<Jobs>>::default();
        let shared = jobs.clone();
        let receive =
            Closure::<dyn FnMut(JsValue)>::new(move |message| shared.borrow_mut().receive(message));
        let open = OPEN_CHANNEL.with_borrow(Clone::clone).unwrap_throw();
        let channel =
            open.call2(&JsValue::NULL, &(module == Module::Extras).into(), receive.as_ref());
        Self { channel: channel.unwrap_throw().unchecked_into(), jobs, _receive: receive }
    }

    pub fn is_broken(&self) -> bool {
        self.jobs.borrow().failure.is_some()
    }

    /// Starts a job. Its arrays are copied, since the page keeps its pieces.
    pub fn start(&self, job: &Job, listener: impl Fn(Reply) + 'static) {
        let mut jobs = self.jobs.borrow_mut();
        if let Some(failure) = &jobs.failure {
            return listener(Reply::Failed(failure.clone()));
        }
        jobs.last_id += 1;
        let id = jobs.last_id;
        jobs.waiting.push((id, Box::new(listener)));
        self.channel.post(&Message::of(id, job).values);
    }

    /// Does a job that gives a plain value.
    pub async fn value(&self, job: &Job) -> Result<JsValue, Error> {
        self.call(job).await.into_value()
    }

    /// Does a job that has one reply.
    pub async fn call(&self, job: &Job) -> Reply {
        let inbox = Inbox::new();
        let sender = inbox.clone();
        self.start(job, move |reply| sender.post(reply));
        inbox.next().await
    }
}

impl Jobs {
    /// Takes a reply, or the word for how the worker died.
    fn receive(&mut self, message: JsValue) {
        if let Some(cause) = message.as_string() {
            let failure = self.failure.get_or_insert(match &*cause {
                "memory" => Code::TooLarge.because(
                    "Memory ran out. Close other tabs, or export the model with fewer faces.",
                ),
                "download" => Code::Network
                    .because("A part of the viewer could not be downloaded. Check the connection."),
                _ => Code::Internal
                    .because("The viewer has a fault. The browser's console has details."),
            });
            return self
                .waiting
                .drain(..)
                .for_each(|(_, listener)| listener(Reply::Failed(failure.clone())));
        }
        let (id, reply): (u32, Reply) = Message::open(message);
        if let Some(index) = self.waiting.iter().position(|job| job.0 == id) {
            let is_last = reply.is_last();
            self.waiting[index].1(reply);
            if is_last {
                drop(self.waiting.swap_remove(index));
            }
        }
    }
}
