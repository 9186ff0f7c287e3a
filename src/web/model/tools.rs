//! Runs the jobs that have a worker to themselves: marks, export and thumbnails.

use alloc::rc::Weak;
use core::cell::RefCell;

use wasm_bindgen::JsValue;

use super::{Model, piece_job};
use crate::format::error::{Code, Result};
use crate::prelude::*;
use crate::render::GpuPiece;
use crate::web::task::Work;
use crate::web::viewing::stage;
use crate::web::worker::link::{self, Link, Module};
use crate::web::worker::protocol::{Job, Reply};
use crate::web::worker::wire::Message;

/// Does `job` on the pieces of `models`, and gives the first thing that it brings.
pub fn run(
    module: Module,
    models: Vec<Weak<RefCell<Model>>>,
    job: Message,
) -> Work<Result<JsValue>> {
    Box::pin(async move {
        let link = Link::open(module);
        for model in &models {
            // One at a time, so that no copy holds up the page.
            let mut count = 0;
            while let Some(take) = piece_job(model, count, Job::Take) {
                link.call(take).await?;
                count += 1;
            }
            if model.strong_count() == 0 {
                return Err(Code::Aborted.because("The model was removed."));
            }
        }
        let (replies, mut marks) = (link.start(job), Vec::new());
        loop {
            let (kind, reply) = link::open(replies.clone().await)?;
            if kind == Reply::Marks {
                // Each is uploaded as it comes, since all at once would hold up the page.
                marks.push((
                    reply.take::<u32>() as usize,
                    GpuPiece::shared(&stage::gl()?, reply.take()),
                ));
                continue;
            }
            if let Some(model) =
                models.first().and_then(Weak::upgrade).filter(|_| !marks.is_empty())
            {
                model.borrow_mut().show_marks(&stage::gl()?, &marks);
            }
            return Ok(reply.take());
        }
    })
}
