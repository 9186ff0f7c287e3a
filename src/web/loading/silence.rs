//! Gives up on a server once no load on the page has got a byte from it for a while.
//!
//! A browser makes only six requests to a server at once, and does not tell which are still queued.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::{Rc, Weak};

use futures::channel::oneshot;
use futures::future::{Either, select};
use wasm_bindgen::prelude::*;

/// Fifteen seconds.
const PATIENCE_TICKS: u32 = 60;
/// A minute, for the model itself.
const MODEL_PATIENCE_TICKS: u32 = 240;

thread_local! {
    static LOADS: RefCell<Vec<Weak<Silence>>> = const { RefCell::new(Vec::new()) };
    static TIMES_HEARD: Cell<u32> = const { Cell::new(0) };
}

/// A number that changes for as long as any load on the page gets bytes from a server.
#[wasm_bindgen(js_name = timesHeard)]
pub fn times_heard() -> u32 {
    TIMES_HEARD.get()
}

#[derive(Default)]
pub struct Silence {
    origin: Option<String>,
    /// For how many ticks in a row no byte has come.
    model_ticks: Cell<u32>,
    /// For how many ticks in a row files have been waited for with no byte coming.
    ticks: Cell<u32>,
    /// Whether a wait has begun since the last tick.
    has_waited: Cell<bool>,
    /// Dropping one of these ends its wait.
    waits: RefCell<Vec<oneshot::Sender<()>>>,
}

impl Silence {
    /// For one load from the server at `origin`.
    pub fn of(origin: Option<String>) -> Rc<Self> {
        let silence = Rc::new(Self { origin, ..Self::default() });
        LOADS.with_borrow_mut(|loads| {
            loads.retain(|load| load.strong_count() > 0);
            loads.push(Rc::downgrade(&silence));
        });
        silence
    }

    /// Hears from the server.
    pub fn end(&self) {
        TIMES_HEARD.set(TIMES_HEARD.get().wrapping_add(1));
        LOADS.with_borrow(|loads| {
            for load in
                loads.iter().filter_map(Weak::upgrade).filter(|load| load.origin == self.origin)
            {
                load.ticks.set(0);
                load.model_ticks.set(0);
            }
        });
    }

    /// Whether a model that has not ended should be given up.
    pub fn is_hopeless(&self) -> bool {
        self.model_ticks.get() > MODEL_PATIENCE_TICKS
    }

    pub fn tick(&self) {
        self.model_ticks.update(|ticks| ticks + 1);
        let mut waits = self.waits.borrow_mut();
        waits.retain(|wait| !wait.is_canceled());
        let is_waiting = self.has_waited.take() || !waits.is_empty();
        self.ticks.update(|ticks| if is_waiting { ticks + 1 } else { 0 });
        if self.ticks.get() > PATIENCE_TICKS {
            waits.clear();
        }
    }

    /// What `work` gives, unless patience runs out. What was queued behind a silent fetch fails with
    /// it, and does not wait as long again.
    pub async fn bear<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.has_waited.set(true);
        if self.ticks.get() > PATIENCE_TICKS {
            return None;
        }
        let (wait, given_up) = oneshot::channel();
        self.waits.borrow_mut().push(wait);
        match select(given_up, pin!(work)).await {
            Either::Left(_) => None,
            Either::Right((value, _)) => Some(value),
        }
    }
}
