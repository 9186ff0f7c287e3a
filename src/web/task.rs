//! Futures that end with their handle. Dropping one is how fetches and workers are cancelled.
//!
//! A load has a dozen tasks at most, so any news polls them all and no future needs a waker.

use alloc::rc::Rc;
use core::cell::{Cell, LazyCell, RefCell};
use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use super::js;
use crate::prelude::*;
use crate::render::Global;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = queueMicrotask)]
    fn queue_microtask(callback: &Function);
}

pub type Work<T> = Pin<Box<dyn Future<Output = T>>>;

struct Slot {
    /// Out while it is being polled.
    work: Cell<Option<Work<()>>>,
    is_over: Cell<bool>,
}

static SLOTS: Global<RefCell<Vec<Rc<Slot>>>> = Global(RefCell::new(Vec::new()));
static IS_AWAKE: Global<Cell<bool>> = Global(Cell::new(false));
static POLL_ALL: Global<LazyCell<Function>> =
    Global(LazyCell::new(|| js::function(&|_, _| poll_all())));
static POST: Global<LazyCell<Function>> = Global(LazyCell::new(|| {
    js::function(&|items, item| Inbox(items.unchecked_into()).post(&item))
}));

/// Has every task look again at what it waits for, once the caller has returned.
pub fn wake() {
    if !IS_AWAKE.replace(true) {
        queue_microtask(&POLL_ALL);
    }
}

fn poll_all() {
    IS_AWAKE.set(false);
    for index in 0.. {
        let Some(slot) = SLOTS.borrow().get(index).cloned() else { break };
        if let Some(mut work) = slot.work.take() {
            let is_ready = work.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready();
            if is_ready || slot.is_over.get() {
                slot.is_over.set(true);
            } else {
                slot.work.set(Some(work));
            }
        }
    }
    SLOTS.borrow_mut().retain(|slot| !slot.is_over.get());
}

/// Waits until `look` gives something. Whoever brings that about must call [`wake`].
pub fn until<T>(mut look: impl FnMut() -> Option<T>) -> impl Future<Output = T> {
    poll_fn(move |_| look().map_or(Poll::Pending, Poll::Ready))
}

pub struct Task(Option<Rc<Slot>>);

impl Task {
    pub fn spawn(work: Work<()>) -> Self {
        let slot = Rc::new(Slot { work: Cell::new(Some(work)), is_over: Cell::new(false) });
        SLOTS.borrow_mut().push(slot.clone());
        wake();
        Self(Some(slot))
    }

    pub fn is_running(&self) -> bool {
        self.0.as_ref().is_some_and(|slot| !slot.is_over.get())
    }

    /// Lets it run to its end with no handle.
    pub fn detach(mut self) {
        self.0 = None;
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        if let Some(slot) = &self.0 {
            slot.is_over.set(true);
            slot.work.set(None);
        }
    }
}

/// A queue of JavaScript values. To await it is to take the next.
#[derive(Clone, Default)]
pub struct Inbox(Array);

impl Inbox {
    pub fn post(&self, item: &JsValue) {
        self.0.push(item);
        wake();
    }

    /// A function that posts its first argument here.
    pub fn callback(&self) -> Function {
        POST.bind1(&JsValue::NULL, &self.0).unchecked_into()
    }

    pub fn take(&self) -> Option<JsValue> {
        (self.0.length() > 0).then(|| self.0.shift())
    }
}

impl Future for Inbox {
    type Output = JsValue;

    fn poll(self: Pin<&mut Self>, _: &mut Context) -> Poll<JsValue> {
        self.take().map_or(Poll::Pending, Poll::Ready)
    }
}
