//! Between futures and the browser's promises and timers.

use core::cell::{Cell, LazyCell};

use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::MessageChannel;

use super::js;
use super::task::{self, Inbox, Task, Work};
use crate::format::error::Result;
use crate::prelude::*;
use crate::render::Global;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Promise)]
    type Thenable;
    #[wasm_bindgen(constructor, js_class = Promise)]
    fn new(executor: &Function) -> Thenable;
    #[wasm_bindgen(static_method_of = Thenable, js_class = Promise, js_name = allSettled)]
    fn all_settled(values: &Array) -> Thenable;
    #[wasm_bindgen(method, js_class = Promise)]
    fn then(this: &Thenable, callback: &Function);
}

/// The value of a promise, which the caller knows to be a `T`, or nothing if it fails or has none.
/// A failure is not reported, even if this is dropped.
pub fn settle<T: JsCast>(promise: JsValue) -> impl Future<Output = Option<T>> {
    let inbox = outcome_of(promise);
    task::until(move || Some(value_in(inbox.take()?).map(JsValue::unchecked_into)))
}

fn outcome_of(promise: JsValue) -> Inbox {
    let inbox = Inbox::default();
    Thenable::all_settled(&Array::of1(&promise)).then(&inbox.callback());
    inbox
}

fn value_in(outcomes: JsValue) -> Option<JsValue> {
    Some(js::field(&outcomes.unchecked_into::<Array>().shift(), "value"))
        .filter(|value| !value.is_undefined())
}

/// Lets a promise fail without a word.
pub fn ignore(promise: Promise) {
    outcome_of(promise.into());
}

/// A promise that `work` settles. If the task is dropped first, it never does.
pub fn promise(work: Work<Result<JsValue>>) -> (Promise, Task) {
    let resolver = Inbox::default();
    let promise = Thenable::new(&resolver.callback());
    let task = Task::spawn(Box::pin(async move {
        let value = work.await.unwrap_or_else(|error| Promise::reject(&error.into()).into());
        js::call(&resolver.take().unwrap_or_default(), &value, &JsValue::NULL);
    }));
    (promise.unchecked_into(), task)
}

/// A promise that `work` settles, whatever becomes of the caller.
pub fn detached_promise(work: Work<Result<JsValue>>) -> Promise {
    let (promise, task) = promise(work);
    task.detach();
    promise
}

pub fn sleep(delay_ms: u32) -> Inbox {
    let inbox = Inbox::default();
    js::set_timeout(&inbox.callback(), delay_ms);
    inbox
}

/// Each message on this channel ends the oldest pause. Unlike a timer, it is not slowed in a hidden tab.
static PAUSES: Global<LazyCell<MessageChannel>> = Global(LazyCell::new(|| {
    let channel = MessageChannel::new().unwrap_throw();
    channel.port1().set_onmessage(Some(&js::function(&|_, _| {
        PAUSES_ENDED.update(|count| count + 1);
        task::wake();
    })));
    channel
}));
static PAUSES_BEGUN: Global<Cell<u32>> = Global(Cell::new(0));
static PAUSES_ENDED: Global<Cell<u32>> = Global(Cell::new(0));

/// Cuts long work into tasks that are too short to be felt.
pub struct Slicer {
    started_ms: f64,
    /// The number of the pause that it is in, or 0.
    pause: u32,
}

impl Slicer {
    const SLICE_MS: f64 = 15.0;

    pub fn new() -> Self {
        Self { started_ms: js::now_ms(), pause: 0 }
    }

    /// Lets other tasks run, if this one has had its time.
    pub fn breathe(&mut self) -> impl Future<Output = ()> {
        task::until(|| self.may_go_on().then_some(()))
    }

    fn may_go_on(&mut self) -> bool {
        if self.pause == 0 && js::now_ms() - self.started_ms > Self::SLICE_MS {
            _ = PAUSES.port2().post_message(&JsValue::NULL);
            PAUSES_BEGUN.update(|count| count + 1);
            self.pause = PAUSES_BEGUN.get();
        } else if (1..=PAUSES_ENDED.get()).contains(&self.pause) {
            *self = Self::new();
        }
        self.pause == 0
    }
}
