//! Runs the jobs that come to a worker.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::protocol::{Job, Reply};
use super::wire::Message;
use super::{Replier, image};
use crate::format::error::Result;
use crate::mesh::{Piece, Simplifier};
use crate::render::store::StoredPiece;
use crate::web::task::Task;

/// What one job leaves for the next.
#[derive(Default)]
#[cfg_attr(not(feature = "extras"), expect(dead_code, reason = "each module uses its own"))]
struct Bench {
    simplifiers: Vec<Simplifier>,
    pieces: Vec<Piece>,
}

/// Does jobs side by side. Freeing it stops them.
#[wasm_bindgen]
pub struct Server {
    post: Function,
    bench: Rc<RefCell<Bench>>,
    tasks: Vec<Task>,
}

#[wasm_bindgen]
impl Server {
    /// `post` takes a message, and the list of what to transfer with it.
    #[wasm_bindgen(constructor)]
    pub fn new(post: Function) -> Self {
        Self { post, bench: Rc::default(), tasks: Vec::new() }
    }

    /// Starts the job in a message from the page.
    pub fn receive(&mut self, message: JsValue) {
        let (id, job) = Message::open(message);
        let (replier, bench) = (Replier { post: self.post.clone(), id }, self.bench.clone());
        self.tasks.retain(Task::is_running);
        self.tasks.push(Task::spawn(async move {
            let last = run(job, &replier, &bench).await;
            replier.send(last.unwrap_or_else(Reply::Failed));
        }));
    }
}

#[cfg(not(feature = "extras"))]
async fn run(job: Job, replier: &Replier, bench: &RefCell<Bench>) -> Result<Reply> {
    if matches!(job, Job::Fetch(..) | Job::Read(_)) {
        replier.send(Reply::Started);
    }
    match job {
        Job::Fetch(url, with_credentials) => {
            super::read::fetch(&url, with_credentials, replier).await
        }
        Job::Read(contents) => {
            super::read::read(contents.bytes(), Some(contents.blob.size()), replier).await
        }
        Job::Probe(contents) => image::probe(contents).await,
        Job::Decode(encoded, decoding) => image::decode(encoded, decoding).await,
        Job::Simplify(piece, cell_sizes) => Ok(bench.borrow_mut().simplify(&piece, &cell_sizes)),
        _ => unreachable!("the job is for the other module"),
    }
}

#[cfg(feature = "extras")]
async fn run(job: Job, replier: &Replier, bench: &RefCell<Bench>) -> Result<Reply> {
    match job {
        Job::Decode(encoded, decoding) => image::decode(encoded, decoding).await,
        Job::Take(piece) => {
            bench.borrow_mut().pieces.push(piece.to_piece());
            Ok(Reply::Value(JsValue::NULL))
        }
        Job::Mark(marking) => Ok(super::extras::mark(&bench.take().pieces, marking, replier)),
        Job::Export(models, orientation) => {
            super::extras::export(bench.take().pieces, models, orientation).await
        }
        _ => unreachable!("the job is for the other module"),
    }
}

impl Bench {
    /// Each level is made from the one before, so all together cost little more than the first.
    fn simplify(&mut self, piece: &StoredPiece, cell_sizes: &[f32]) -> Reply {
        if self.simplifiers.is_empty() {
            self.simplifiers = cell_sizes.iter().copied().map(Simplifier::new).collect();
        }
        let (mut piece, mut areas) = (piece.to_piece(), Vec::new());
        let coarser = |simplifier: &mut Simplifier| {
            piece = simplifier.simplify(&piece);
            areas.push(piece.area());
            StoredPiece::new(&piece)
        };
        let pieces = self.simplifiers.iter_mut().map(coarser).collect();
        Reply::Levels(pieces, areas)
    }
}

#[wasm_bindgen]
extern "C" {
    /// A worker sets this to hear of a panic, which would otherwise look like running out of memory.
    #[wasm_bindgen(js_name = objviewPanicked, catch)]
    fn report_panic() -> std::result::Result<(), JsValue>;
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|info| {
        console_error_panic_hook::hook(info);
        _ = report_panic();
    }));
}
