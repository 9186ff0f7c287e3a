//! A worker's end of a session.

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use js_sys::Function;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::format::error::Result;
use crate::web::js::Js;
use crate::web::js::crash::guard;
use crate::web::js::task::Task;
use crate::web::protocol::{Reply, ReplyTo, decode, encode};

/// Sends replies. Their arrays and bitmaps are moved, and not copied.
pub struct Port(Function);

impl Port {
    pub fn send<T: Serialize>(&self, _: &ReplyTo<T>, value: T) {
        self.post(&Reply::Value(Js(encode(&value))));
    }

    fn post(&self, reply: &Reply) {
        self.0.call1(&JsValue::NULL, &encode(reply)).expect("a reply can be posted");
    }
}

/// Does one session's jobs in turn. Freeing it stops them.
#[wasm_bindgen]
pub struct Server {
    jobs: UnboundedSender<JsValue>,
    _task: Task,
}

impl Server {
    /// A server that has `run` do each job, and gives its replies to `listener`.
    pub fn new<J: DeserializeOwned>(
        listener: Function,
        mut run: impl AsyncFnMut(J, &Port) -> Result<()> + 'static,
    ) -> Self {
        let (jobs, mut inbox) = unbounded();
        let task = Task::spawn(async move {
            let port = Port(listener);
            let work = async {
                while let Some(job) = inbox.next().await {
                    if let Err(error) = run(decode(job), &port).await {
                        port.post(&Reply::Failed(error));
                    }
                }
            };
            if let Err(error) = guard(Box::pin(work)).await {
                port.post(&Reply::Crashed(error));
            }
        });
        Self { jobs, _task: task }
    }
}

#[wasm_bindgen]
impl Server {
    /// Queues a job.
    pub fn receive(&self, job: JsValue) {
        _ = self.jobs.unbounded_send(job);
    }
}
