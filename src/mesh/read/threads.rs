//! Drives the readers and the builder on native threads.

use std::sync::{Condvar, Mutex};
use std::thread;

use super::{Builder, ChunkReader, Request};
use crate::format::error::Result;
use crate::mesh::{Summary, Update};

const NO_PANIC: &str = "no other thread has panicked";

/// Reads chunks of whole statements on this thread and `threads - 1` others.
pub fn read_on_threads(
    chunks: impl Iterator<Item = Result<impl AsRef<[u8]>>> + Send,
    threads: usize,
    take: impl FnMut(Update),
) -> Result<Summary> {
    let chunks = Mutex::new(chunks.enumerate());
    let (builder, turn_taken) = (Mutex::new(Ok(Builder::default())), Condvar::new());
    // A refusal takes the builder's place, which ends every thread.
    let ask = |chunk: usize, request: Result<Request>| {
        let is_early = |builder: &mut Result<Builder>| {
            builder.as_ref().is_ok_and(|builder| !builder.is_turn_of(chunk, &request))
        };
        let mut state =
            turn_taken.wait_while(builder.lock().expect(NO_PANIC), is_early).expect(NO_PANIC);
        turn_taken.notify_all();
        let builder = state.as_mut().ok()?;
        let answer = request.and_then(|request| builder.answer(request));
        answer.map_err(|error| *state = Err(error)).ok()
    };
    let work = || {
        let mut reader = ChunkReader::default();
        loop {
            let (chunk, text) = chunks.lock().expect(NO_PANIC).next()?;
            let mut answer = ask(chunk, text.and_then(|text| start(&mut reader, text.as_ref())))?;
            while let Some(last) = answer {
                answer = ask(chunk, Ok(reader.resume(last)))?;
            }
        }
    };
    thread::scope(|scope| -> Option<()> {
        // If the system has no more threads to give, fewer will do.
        (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
        work()
    });
    builder.into_inner().expect(NO_PANIC)?.finish(ChunkReader::default(), take)
}

fn start(reader: &mut ChunkReader, text: &[u8]) -> Result<Request> {
    let mut parser = reader.parser();
    parser.read(text)?;
    reader.start(parser)
}
