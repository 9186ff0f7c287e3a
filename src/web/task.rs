//! Futures that end with their handle. Dropping one is how fetches and workers are cancelled.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Poll, Waker};

#[derive(Default)]
struct Shared {
    /// Out while it is being polled.
    future: Option<Pin<Box<dyn Future<Output = ()>>>>,
    waker: Option<Waker>,
    is_over: bool,
}

pub struct Task(Rc<RefCell<Shared>>);

impl Task {
    pub fn spawn(future: impl Future<Output = ()> + 'static) -> Self {
        Self::spawn_boxed(Box::pin(future))
    }

    fn spawn_boxed(future: Pin<Box<dyn Future<Output = ()>>>) -> Self {
        let shared = Rc::new(RefCell::new(Shared { future: Some(future), ..Shared::default() }));
        let task = Self(shared.clone());
        wasm_bindgen_futures::spawn_local(poll_fn(move |context| {
            let Some(mut future) = shared.borrow_mut().future.take() else {
                return Poll::Ready(());
            };
            if future.as_mut().poll(context).is_ready() || shared.borrow().is_over {
                shared.borrow_mut().is_over = true;
                return Poll::Ready(());
            }
            shared.replace(Shared {
                future: Some(future),
                waker: Some(context.waker().clone()),
                is_over: false,
            });
            Poll::Pending
        }));
        task
    }

    pub fn is_running(&self) -> bool {
        !self.0.borrow().is_over
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        let shared = self.0.replace(Shared { is_over: true, ..Shared::default() });
        shared.waker.into_iter().for_each(Waker::wake);
    }
}

/// A queue with one reader.
pub struct Inbox<T>(Rc<RefCell<(std::collections::VecDeque<T>, Option<Waker>)>>);

impl<T> Clone for Inbox<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Inbox<T> {
    pub fn new() -> Self {
        Self(Rc::default())
    }

    pub fn post(&self, item: T) {
        let (items, waker) = &mut *self.0.borrow_mut();
        items.push_back(item);
        waker.take().into_iter().for_each(Waker::wake);
    }

    pub async fn next(&self) -> T {
        poll_fn(|context| {
            let (items, waker) = &mut *self.0.borrow_mut();
            *waker = Some(context.waker().clone());
            items.pop_front().map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }
}
