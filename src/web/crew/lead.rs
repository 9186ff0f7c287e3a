//! Hands out chunks, and answers their requests in turn.

use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use web_sys::{MessageChannel, MessagePort};

use super::hand::{Hand, Text};
use super::shuttle::Shuttle;
use crate::format::error::Result;
use crate::format::obj::BLOCK_BYTES;
use crate::mesh::read::{Builder, ChunkReader, Request};
use crate::mesh::{Summary, Update};

/// A helper takes about as long to start as this much takes to read.
const BYTES_FOR_A_HELPER: u64 = 16 << 20;
/// With this many helpers, the lead has enough to do in answering them.
pub const MANY_HELPERS: u32 = 3;

/// Whoever a file is read for.
pub trait Host {
    /// Takes what the builder hands out.
    fn take(&self, update: Update);
    /// Gives two ports to a thread that will [`help`](super::help), if one is to be had.
    fn hire(&self, ports: [MessagePort; 2]);
    /// Hears how many of the file's own bytes have come.
    fn hear_progress(&self, _bytes: u64) {}
    /// Runs between the lead's steps, and may let other tasks run.
    fn between<'a>(&'a self, _builder: &'a Builder) -> LocalBoxFuture<'a, ()> {
        async {}.boxed_local()
    }
}

/// A file's chunks in order.
pub trait Chunks {
    /// The text of the next, which may be put in the shuttle.
    fn next<'a>(&'a mut self, shuttle: &'a mut Shuttle, host: &'a dyn Host) -> LocalBoxFuture<'a, Result<Option<Text>>>;
}

/// How many helpers a file of this size is worth.
pub fn helpers_for(bytes: u64, spare_cores: u32) -> u32 {
    (bytes / BYTES_FOR_A_HELPER).min(spare_cores.into()) as u32
}

pub struct Task<'a> {
    pub chunks: &'a mut dyn Chunks,
    /// The file's first bytes.
    pub head: &'a [u8],
    /// The file has at least this many bytes.
    pub least_bytes: u64,
    pub spare_cores: u32,
    /// As for a [`ChunkReader`](crate::mesh::read::ChunkReader).
    pub fills_flat: bool,
}

enum Event<'a> {
    Joined(Hand),
    Cut(Hand, &'a mut dyn Chunks, Result<Option<Text>>),
    Asked(Asking),
}

struct Asking {
    hand: Hand,
    chunk: usize,
    request: Result<Request>,
}

/// Reads a file to its end.
pub async fn lead(Task { chunks, head, least_bytes, spare_cores, fills_flat }: Task<'_>, host: &dyn Host) -> Result<Summary> {
    let mut builder = Builder::default();
    builder.glance(head)?;
    let (mut events, mut waiting) = (FuturesUnordered::new(), Vec::<Asking>::new());
    let (mut idle, mut chunks) = (vec![Hand::here(fills_flat)], Some(chunks));
    let (mut started, mut finished, mut has_ended) = (0, 0, false);
    let (mut hired, mut joined) = (0, 0);
    loop {
        builder.updates.drain(..).for_each(|update| host.take(update));
        if has_ended && finished == started {
            break;
        }
        while hired < helpers_for(least_bytes.max(started as u64 * BLOCK_BYTES as u64), spare_cores) {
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
        if let Some(source) = chunks.take_if(|_| !idle.is_empty()) {
            // A helper comes first, since the lead answers nobody while it reads.
            let mut hand = idle.remove(idle.iter().position(Hand::is_away).unwrap_or(0));
            events.push(Box::pin(async move {
                let text = source.next(&mut hand.shuttle, host).await;
                Event::Cut(hand, source, text)
            }));
        }
        match events.select_next_some().await {
            Event::Joined(hand) => {
                joined += 1;
                idle.push(hand);
            }
            Event::Cut(mut hand, source, text) => match text? {
                Some(text) => {
                    let chunk = started;
                    (started, chunks) = (started + 1, Some(source));
                    events.push(Box::pin(async move {
                        Event::Asked(Asking { request: hand.start(text).await, hand, chunk })
                    }));
                }
                None => has_ended = true,
            },
            Event::Asked(asking) => waiting.push(asking),
        }
        while let Some(index) = waiting.iter().position(|next| builder.is_turn_of(next.chunk, &next.request)) {
            let Asking { mut hand, chunk, request } = waiting.swap_remove(index);
            match builder.answer(request?)? {
                Some(answer) => events.push(Box::pin(async move {
                    Event::Asked(Asking { request: hand.resume(answer).await, hand, chunk })
                })),
                None => {
                    finished += 1;
                    idle.push(hand);
                }
            }
        }
        host.between(&builder).await;
    }
    drop((events, idle));
    builder.finish(ChunkReader::new(fills_flat), |update| host.take(update))
}
