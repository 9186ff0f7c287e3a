//! A stream of bytes that can be peeked at and unwrapped.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;

use futures::future::{FutureExt, LocalBoxFuture};
use js_sys::Uint8Array;
use web_sys::{ReadableStream, TextDecodeOptions, TextDecoder};

use super::reader::Reader;
use super::unreadable;
use crate::format::error::{Error, Result};
use crate::format::limits;
use crate::format::sniff::{self, Wrapping};
use crate::format::unpack::{Packing, Unpacker};

/// A stream that ends by here is not worth a buffer of its own.
const SMALL_BYTES: u64 = 64 << 10;
const UNPACKED_CHUNK_BYTES: usize = 256 << 10;

/// Counts the bytes that came from the file or server itself.
pub type Meter = Rc<Cell<u64>>;

type Next<'a> = LocalBoxFuture<'a, Result<Option<Uint8Array>>>;

trait Source {
    /// With `may_reuse`, the chunk may be overwritten by the next.
    fn next(&mut self, may_reuse: bool) -> Next<'_>;
}

impl<F: AsyncFnMut(bool) -> Result<Option<Uint8Array>>> Source for F {
    fn next(&mut self, may_reuse: bool) -> Next<'_> {
        self(may_reuse).boxed_local()
    }
}

pub struct Bytes {
    source: Box<dyn Source>,
    peeked: VecDeque<Uint8Array>,
    may_reuse: bool,
    pub meter: Meter,
}

impl Bytes {
    /// The streams end to end, each begun when it is reached. `failure` is what it means if one breaks.
    pub fn new(
        streams: impl IntoIterator<Item = ReadableStream> + 'static,
        failure: Error,
    ) -> Self {
        let (mut readers, meter) =
            (streams.into_iter().map(Reader::new).peekable(), Meter::default());
        Self::from_source(meter.clone(), async move |may_reuse| {
            while let Some(current) = readers.peek_mut() {
                if let Some(chunk) = current
                    .next(may_reuse && meter.get() > SMALL_BYTES)
                    .await
                    .map_err(|_| failure.clone())?
                {
                    meter.update(|bytes| bytes + u64::from(chunk.length()));
                    return Ok(Some(chunk));
                }
                readers.next();
            }
            Ok(None)
        })
    }

    fn from_source(
        meter: Meter,
        source: impl AsyncFnMut(bool) -> Result<Option<Uint8Array>> + 'static,
    ) -> Self {
        Self { source: Box::new(source), peeked: VecDeque::new(), may_reuse: false, meter }
    }

    pub async fn next(&mut self) -> Result<Option<Uint8Array>> {
        match self.peeked.pop_front() {
            Some(chunk) => Ok(Some(chunk)),
            None => self.source.next(self.may_reuse).await,
        }
    }

    /// Has each chunk overwrite the last, if the stream can. New memory for each costs as much as parsing it.
    pub fn reuse_memory(&mut self) {
        self.may_reuse = true;
    }

    /// Enough of the first bytes to tell a file's kind.
    pub async fn head(&mut self) -> Result<Vec<u8>> {
        self.peek(sniff::HEAD_BYTES).await
    }

    /// Up to `length` of the first bytes, which stay in the stream.
    pub async fn peek(&mut self, length: usize) -> Result<Vec<u8>> {
        let (mut head, mut seen) = (Vec::new(), VecDeque::new());
        while head.len() < length
            && let Some(chunk) = self.next().await?
        {
            head.extend(chunk.subarray(0, (length - head.len()) as u32).to_vec());
            seen.push_back(chunk);
        }
        seen.append(&mut self.peeked);
        self.peeked = seen;
        Ok(head)
    }

    /// Undoes gzip and UTF-16, and gives the first bytes of what is left.
    pub async fn unwrapped(mut self) -> Result<(Self, Vec<u8>)> {
        // Once for the server, once for the file, and once for its text.
        let mut layers = 0..3;
        loop {
            let head = self.head().await?;
            self = match (layers.next(), sniff::wrapping(&head)) {
                (Some(_), Wrapping::Gzip) => self.unpacked(Packing::Gzip),
                (Some(_), Wrapping::Utf16(label)) => self.into_utf8(label),
                _ => return Ok((self, head)),
            };
        }
    }

    pub fn unpacked(mut self, packing: Packing) -> Self {
        self.reuse_memory();
        let (mut unpacker, mut output) = (Unpacker::new(packing), vec![0; UNPACKED_CHUNK_BYTES]);
        let mut buffer = Uint8Array::new_with_length(0);
        let (mut input, mut unread, mut total) = (Vec::new(), 0, 0);
        Self::from_source(self.meter.clone(), async move |may_reuse| {
            loop {
                let mut rest = &input[input.len() - unread..];
                let written = unpacker.unpack(&mut rest, &mut output)?;
                (unread, total) = (rest.len(), total + written as u64);
                limits::unpacked_bytes(self.meter.get()).check(total)?;
                if written > 0 {
                    let end = written as u32;
                    if !may_reuse || buffer.length() < end {
                        buffer = Uint8Array::new_with_length(end);
                    }
                    let chunk = buffer.subarray(0, end);
                    chunk.copy_from(&output[..written]);
                    return Ok(Some(chunk));
                }
                if unread == 0 {
                    let Some(chunk) = self.next().await? else {
                        return unpacker.finish().map(|()| None);
                    };
                    (input, unread) = (chunk.to_vec(), chunk.length() as usize);
                }
            }
        })
    }

    fn into_utf8(mut self, label: &str) -> Self {
        self.reuse_memory();
        let decoder = TextDecoder::new_with_label(label).expect("UTF-16 is always known");
        let options = TextDecodeOptions::new();
        options.set_stream(true);
        Self::from_source(self.meter.clone(), async move |_| {
            let Some(chunk) = self.next().await? else { return Ok(None) };
            let text = decoder.decode_with_buffer_source_and_options(&chunk, &options);
            Ok(Some(text.map_err(|_| unreadable())?.as_bytes().into()))
        })
    }
}
