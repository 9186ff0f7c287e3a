//! Hands out chunks, and answers their requests in turn.

use futures::future::{LocalBoxFuture, pending};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use web_sys::{MessageChannel, MessagePort};

use super::cutter::Cutter;
use super::hand::Hand;
use crate::format::error::Result;
use crate::format::obj::BLOCK_BYTES;
use crate::mesh::read::{Answer, Builder, ChunkReader, Request};
use crate::mesh::{Piece, Summary, Update};
use crate::web::io::stream::Bytes;
use crate::web::js::time::Slicer;

/// A file gets a helper for each run of this many bytes, since one takes time to start, and memory.
const BYTES_FOR_A_HELPER: u64 = 16 << 20;
/// With this many helpers, the lead has enough to do in answering them.
const MANY_HELPERS: u32 = 3;
/// It could not keep more than this many busy.
const MOST_HELPERS: u32 = 7;

/// Whoever a file is read for.
pub trait Host {
    /// Takes what the builder hands out.
    fn take(&self, update: Update);
    /// Gives two ports to a thread that will [`help`](super::help), if one is to be had.
    fn hire(&self, ports: [MessagePort; 2]);
    /// Hears how many of the file's own bytes have come.
    fn hear_progress(&self, _bytes: u64) {}
    /// Ends when it would like a [`Builder::sketch`].
    fn await_sketch(&self) -> LocalBoxFuture<'_, ()> {
        pending().boxed_local()
    }
    /// Takes that.
    fn take_sketch(&self, _sketch: Piece) {}
}

pub struct Task<'a> {
    pub bytes: Bytes,
    /// The file's first bytes.
    pub head: &'a [u8],
    /// The file has at least this many bytes.
    pub least_bytes: u64,
    pub spare_cores: u32,
    /// As for a [`ChunkReader`](crate::mesh::read::ChunkReader).
    pub fills_flat: bool,
}

enum Event {
    Joined(Hand),
    Cut(Hand, Cutter, Result<bool>),
    Asked(Asking),
    SketchIsDue,
}

struct Asking {
    hand: Hand,
    chunk: usize,
    request: Result<Request>,
}

fn work<'a>(mut hand: Hand, chunk: usize, answer: Option<Answer>) -> LocalBoxFuture<'a, Event> {
    Box::pin(async move { Event::Asked(Asking { request: hand.work(answer).await, hand, chunk }) })
}

/// Reads a file to its end.
pub async fn lead(
    Task { bytes, head, least_bytes, spare_cores, fills_flat }: Task<'_>,
    host: &dyn Host,
) -> Result<Summary> {
    let (mut builder, mut slicer) = (Builder::default(), Slicer::new());
    builder.glance(head)?;
    let (mut events, mut waiting) = (FuturesUnordered::new(), Vec::<Asking>::new());
    let (mut idle, mut cutter) = (vec![Hand::here(fills_flat)], Some(Cutter::new(bytes)));
    let (mut started, mut finished, mut has_ended) = (0, 0, false);
    let (mut hired, mut joined) = (0, 0);
    let await_sketch = || host.await_sketch().map(|()| Event::SketchIsDue).boxed_local();
    events.push(await_sketch());
    loop {
        builder.updates.drain(..).for_each(|update| host.take(update));
        if has_ended && finished == started {
            break;
        }
        let worth = least_bytes.max(started as u64 * BLOCK_BYTES as u64) / BYTES_FOR_A_HELPER;
        while hired < worth.min(spare_cores.min(MOST_HELPERS).into()) {
            hired += 1;
            host.hire([(); 2].map(|()| {
                let channel = MessageChannel::new().expect("channels can be made");
                events.push(Hand::away(channel.port1()).map(Event::Joined).boxed_local());
                channel.port2()
            }));
        }
        if joined >= 2 * MANY_HELPERS {
            idle.retain(Hand::is_away);
        }
        if let Some(mut cutter) = cutter.take_if(|_| !idle.is_empty()) {
            // A helper comes first, since the lead answers nobody while it reads.
            let mut hand = idle.remove(idle.iter().position(Hand::is_away).unwrap_or(0));
            events.push(Box::pin(async move {
                let is_cut =
                    cutter.cut(&mut hand.shuttle, &|bytes| host.hear_progress(bytes)).await;
                Event::Cut(hand, cutter, is_cut)
            }));
        }
        match events.select_next_some().await {
            Event::Joined(hand) => {
                joined += 1;
                idle.push(hand);
            }
            Event::Cut(hand, returned, is_cut) => {
                has_ended = !is_cut?;
                if !has_ended {
                    events.push(work(hand, started, None));
                    (started, cutter) = (started + 1, Some(returned));
                }
            }
            Event::Asked(asking) => waiting.push(asking),
            Event::SketchIsDue => {
                builder.sketch().into_iter().for_each(|sketch| host.take_sketch(sketch));
                events.push(await_sketch());
            }
        }
        while let Some(index) =
            waiting.iter().position(|next| builder.is_turn_of(next.chunk, &next.request))
        {
            let Asking { hand, chunk, request } = waiting.swap_remove(index);
            match builder.answer(request?)? {
                Some(answer) => events.push(work(hand, chunk, Some(answer))),
                None => {
                    finished += 1;
                    idle.push(hand);
                }
            }
        }
        // Helpers are heard only between tasks, as are the other sessions of this thread.
        slicer.breathe().await;
    }
    drop((events, idle));
    builder.finish(ChunkReader::new(fills_flat), |update| host.take(update))
}
