//! The worker's entry, and the page's link to it.

mod image;
pub mod link;
pub mod protocol;
mod read;
mod wire;

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::task::Task;
use crate::format::error::{Code, Result};
use crate::mesh::Simplifier;
use crate::render::store::StoredPiece;
use protocol::{Job, Reply};
use wire::Message;

/// Sends the replies to one job.
#[derive(Clone)]
struct Replier {
    post: Function,
    id: u32,
}

impl Replier {
    fn send(&self, reply: Reply) {
        let message = Message::of(self.id, &reply);
        _ = self.post.call2(&JsValue::NULL, &message.values, &message.movable);
    }
}

/// What one job leaves for the next.
#[derive(Default)]
struct Bench {
    simplifiers: Vec<Simplifier>,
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

async fn run(job: Job, replier: &Replier, bench: &RefCell<Bench>) -> Result<Reply> {
    match job {
        Job::Decode(blob, header, decoding) => image::decode(blob, header, decoding).await,
        _ if cfg!(feature = "extras") => {
            Err(Code::Internal.because("The job went to the wrong module."))
        }
        Job::Fetch(url, with_credentials) => read::fetch(&url, with_credentials, replier).await,
        Job::Read(contents) => {
            read::read(contents.bytes(), Some(contents.blob.size()), replier).await
        }
        Job::Probe(contents) => image::probe(contents).await,
        Job::Simplify(piece, cell_sizes) => Ok(bench.borrow_mut().simplify(&piece, &cell_sizes)),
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
