//! Futures that end with their handle. Dropping one is how fetches and jobs are cancelled.

use futures::future::{AbortHandle, abortable};
use wasm_bindgen_futures::spawn_local;

/// Its handle counts as aborted once the work is over, for whatever reason.
pub struct Task(pub AbortHandle);

impl Task {
    pub fn spawn(work: impl Future<Output = ()> + 'static) -> Self {
        let (work, handle) = abortable(work);
        let task = Self(handle.clone());
        spawn_local(async move {
            _ = work.await;
            handle.abort();
        });
        task
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}
