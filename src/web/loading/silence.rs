//! Gives up on a server once none of a model's files has got a byte for a while.

use std::cell::{Cell, RefCell};
use std::pin::pin;

use futures::channel::oneshot;
use futures::future::{Either, select};

/// Fifteen seconds.
const PATIENCE_TICKS: u32 = 60;

#[derive(Default)]
pub struct Silence {
    /// For how many ticks in a row files have been waited for with no byte coming.
    ticks: Cell<u32>,
    /// Whether a wait has begun since the last tick.
    has_waited: Cell<bool>,
    /// Dropping one of these ends its wait.
    waits: RefCell<Vec<oneshot::Sender<()>>>,
}

impl Silence {
    /// Hears from the server.
    pub fn end(&self) {
        self.ticks.set(0);
    }

    pub fn tick(&self) {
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
