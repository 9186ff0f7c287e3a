//! The page's end of a run of jobs on one of the pool's workers. Dropping it cancels them.

use std::cell::OnceCell;
use std::marker::PhantomData;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::js::promise::typed;
use super::protocol::core::CoreJob;
use super::protocol::extras::ExtrasJob;
use super::protocol::{Reply, ReplyTo, decode, encode};
use crate::format::error::Result;

#[wasm_bindgen(typescript_custom_section)]
const POOL: &str = "
export interface Pool {
  readonly spareCores: number;
  open(module: Module, weight: Weight, listener: (reply: Reply) => void): Channel;
}
/** Once it is closed, its listener hears nothing more. */
export interface Channel { post(job: unknown): void; close(): void }";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Pool")]
    pub type Pool;
    #[wasm_bindgen(method)]
    fn open(this: &Pool, module: Ts<Module>, weight: Ts<Weight>, listener: &JsValue) -> Channel;
    #[wasm_bindgen(method, getter, js_name = spareCores)]
    fn spare_cores(this: &Pool) -> u32;

    type Channel;
    #[wasm_bindgen(method)]
    fn post(this: &Channel, job: JsValue);
    #[wasm_bindgen(method)]
    fn close(this: &Channel);
}

thread_local! {
    static POOL_OF_PAGE: OnceCell<Pool> = const { OnceCell::new() };
}

/// Says where all viewers' jobs run.
#[wasm_bindgen(js_name = usePool)]
pub fn use_pool(pool: Pool) {
    POOL_OF_PAGE.with(|cell| _ = cell.set(pool));
}

/// How many more heavy sessions would each get a worker to themselves.
pub fn spare_cores() -> u32 {
    POOL_OF_PAGE.with(|pool| pool.get().map_or(0, Pool::spare_cores))
}

/// Which wasm module a worker runs.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Module {
    Core,
    Extras,
}

/// How much of a worker a session takes.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    /// The browser does most of the work on threads of its own, so any worker will do.
    Light,
    /// It should have a worker to itself, if there is a core for one.
    Heavy,
}

pub trait Job: Serialize {
    const MODULE: Module;
}

impl Job for CoreJob {
    const MODULE: Module = Module::Core;
}

impl Job for ExtrasJob {
    const MODULE: Module = Module::Extras;
}

pub struct Session<J> {
    channel: Channel,
    replies: UnboundedReceiver<JsValue>,
    _listener: Closure<dyn Fn(JsValue)>,
    jobs: PhantomData<J>,
}

impl<J> Drop for Session<J> {
    fn drop(&mut self) {
        self.channel.close();
    }
}

impl<J: Job> Session<J> {
    pub fn open(weight: Weight) -> Self {
        let (sender, replies) = unbounded();
        let listener =
            Closure::<dyn Fn(JsValue)>::new(move |reply| _ = sender.unbounded_send(reply));
        let channel = POOL_OF_PAGE.with(|pool| {
            let pool = pool.get().expect("the engine has started");
            pool.open(typed(&J::MODULE), typed(&weight), listener.as_ref())
        });
        Self { channel, replies, _listener: listener, jobs: PhantomData }
    }

    /// Does a job that has one reply. Its arrays are copied, since the page keeps its pieces.
    pub async fn call<T: DeserializeOwned>(
        &mut self,
        job: impl FnOnce(ReplyTo<T>) -> J,
    ) -> Result<T> {
        self.channel.post(encode(&job(ReplyTo(PhantomData))));
        self.next_reply().await.map(decode)
    }

    /// Starts a last job, which has many replies.
    pub fn stream<T>(self, job: impl FnOnce(ReplyTo<T>) -> J) -> Replies<J, T> {
        self.channel.post(encode(&job(ReplyTo(PhantomData))));
        Replies(self, PhantomData)
    }

    async fn next_reply(&mut self) -> Result<JsValue> {
        match decode(self.replies.select_next_some().await) {
            Reply::Value(value) => Ok(value.0),
            Reply::Failed(error) | Reply::Crashed(error) => Err(error),
        }
    }
}

pub struct Replies<J, T>(Session<J>, PhantomData<T>);

impl<J: Job, T: DeserializeOwned> Replies<J, T> {
    /// Nothing is lost if the wait is given up.
    pub async fn next(&mut self) -> Result<T> {
        self.0.next_reply().await.map(decode)
    }
}
