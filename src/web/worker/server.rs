//! Runs the jobs that come to a worker.

use alloc::rc::Rc;
use core::cell::RefCell;

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use super::protocol::{Job, Reply, done};
use super::wire::Message;
use super::{Replier, image};
use crate::format::error::Result;
use crate::mesh::Simplifier;
use crate::prelude::*;
use crate::render::store::StoredPiece;
use crate::web::task::Task;

/// What one job leaves for the next.
#[derive(Default)]
struct Bench {
    simplifiers: Vec<Simplifier>,
    #[cfg(feature = "extras")]
    pieces: Vec<crate::mesh::Piece>,
}

/// Does jobs side by side. Freeing it stops them.
#[wasm_bindgen]
#[derive(Default)]
pub struct Server {
    bench: Rc<RefCell<Bench>>,
    tasks: Vec<Task>,
}

#[wasm_bindgen]
impl Server {
    /// A server with no jobs.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a job, and gives each reply to `listener`.
    pub fn receive(&mut self, job: Array, listener: Function) {
        let (replier, bench) = (Replier(listener), self.bench.clone());
        self.tasks.retain(Task::is_running);
        self.tasks.push(Task::spawn(Box::pin(async move {
            let last = run(&Message(job), &replier, &bench).await;
            replier.send(last.unwrap_or_else(|error| Message::of(Reply::Failed).with(&error)));
        })));
    }
}

async fn run(job: &Message, replier: &Replier, bench: &RefCell<Bench>) -> Result<Message> {
    match job.take() {
        Job::Probe => image::probe(job.take()).await,
        Job::Decode => image::decode(job.take(), job.take()).await,
        #[cfg(not(feature = "extras"))]
        kind @ (Job::Fetch | Job::Read) => super::read::read(kind, job, replier).await,
        #[cfg(not(feature = "extras"))]
        Job::Simplify => Ok(bench.borrow_mut().simplify(job)),
        #[cfg(feature = "extras")]
        Job::Take => {
            bench.borrow_mut().pieces.push(job.take::<StoredPiece>().to_piece());
            Ok(done())
        }
        #[cfg(feature = "extras")]
        Job::Mark => Ok(super::extras::mark(&bench.take().pieces, job.take(), replier)),
        #[cfg(feature = "extras")]
        Job::Export => super::extras::export(bench.take().pieces, job).await,
        _ => unreachable!("the job is for the other module"),
    }
}

impl Bench {
    /// Each level is made from the one before, so all together cost little more than the first.
    fn simplify(&mut self, job: &Message) -> Message {
        let (mut piece, mut reply) = (job.take::<StoredPiece>().to_piece(), done());
        if self.simplifiers.is_empty() {
            while job.has_more() {
                self.simplifiers.push(Simplifier::new(job.take()));
            }
        }
        for simplifier in &mut self.simplifiers {
            piece = simplifier.simplify(&piece);
            reply = reply.with(&StoredPiece::new(&piece)).with(&piece.area());
        }
        reply
    }
}
