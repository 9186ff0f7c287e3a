//! A stream of bytes that can be peeked at, and unwrapped by the browser's own decoders.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;

use futures::future::{Fuse, FutureExt, LocalBoxFuture};
use futures::select_biased;
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    ReadableStream, ReadableStreamDefaultReader, ReadableStreamReadResult, TransformStream,
};

use crate::format::error::{Code, Error};
use crate::format::limits;
use crate::format::sniff::{self, Wrapping};
use crate::web::js;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = TransformStream)]
    type DecompressionStream;
    #[wasm_bindgen(constructor)]
    fn new(format: &str) -> DecompressionStream;

    #[wasm_bindgen(extends = TransformStream)]
    type TextDecoderStream;
    #[wasm_bindgen(constructor)]
    fn new(label: &str) -> TextDecoderStream;

    #[wasm_bindgen(extends = TransformStream)]
    type TextEncoderStream;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoderStream;

    /// A reader that fills a buffer of the caller's.
    type FillingReader;
    #[wasm_bindgen(method, js_name = read)]
    fn fill(this: &FillingReader, buffer: &Uint8Array) -> Promise;

    #[wasm_bindgen(extends = ReadableStream)]
    type Pipeable;
    #[wasm_bindgen(method, catch, js_name = getReader)]
    fn get_reader_with(
        this: &Pipeable,
        options: &JsValue,
    ) -> Result<ReadableStreamDefaultReader, JsValue>;
    #[wasm_bindgen(method, js_name = pipeThrough)]
    fn pipe_through(this: &Pipeable, transform: &TransformStream) -> ReadableStream;
}

/// A decoder unpacks all that it is given at once, which may be a thousand times as much.
const MOST_PACKED_BYTES_AT_ONCE: usize = 64 << 10;

const REUSED_BYTES: u32 = 1 << 20;

/// Counts the bytes that came from the file or server itself.
pub type Meter = Rc<Cell<u64>>;

pub struct Bytes {
    stream: Pipeable,
    reader: ReadableStreamDefaultReader,
    /// The buffer to read into next, if chunks share one.
    reused: Option<Uint8Array>,
    peeked: VecDeque<Uint8Array>,
    /// What it means if the stream breaks.
    failure: Error,
    pub meter: Meter,
    decoding: Option<Decoding>,
}

/// What a decoder's output has besides.
struct Decoding {
    /// Writes the decoder's input, for as long as its output is waited for.
    feed: Fuse<LocalBoxFuture<'static, Result<(), Error>>>,
    unpacked_bytes: u64,
}

/// A chunk in parts of at most `most_bytes`.
pub fn slices(chunk: &Uint8Array, most_bytes: usize) -> impl Iterator<Item = Uint8Array> {
    let starts = (0..chunk.length()).step_by(most_bytes);
    starts.map(move |start| chunk.subarray(start, start + most_bytes as u32))
}

impl Drop for Bytes {
    fn drop(&mut self) {
        // Making the future handles the failure that a broken stream gives.
        drop(JsFuture::from(self.reader.cancel()));
    }
}

impl Bytes {
    pub fn new(stream: &ReadableStream, failure: Error) -> Self {
        Self {
            stream: stream.clone().unchecked_into(),
            reader: stream.get_reader().unchecked_into(),
            reused: None,
            peeked: VecDeque::new(),
            failure,
            meter: Meter::default(),
            decoding: None,
        }
    }

    pub async fn next(&mut self) -> Result<Option<Uint8Array>, Error> {
        if let Some(chunk) = self.peeked.pop_front() {
            return Ok(Some(chunk));
        }
        let result = self.read().await?;
        if result.get_done() == Some(true) {
            return Ok(None);
        }
        let chunk: Uint8Array = result.get_value().unchecked_into();
        if let Some(buffer) = &mut self.reused {
            *buffer = Uint8Array::new(&chunk.buffer());
        }
        match &mut self.decoding {
            None => self.meter.update(|bytes| bytes + u64::from(chunk.length())),
            Some(Decoding { unpacked_bytes, .. }) => {
                *unpacked_bytes += u64::from(chunk.length());
                limits::unpacked_bytes(self.meter.get()).check(*unpacked_bytes)?;
            }
        }
        Ok(Some(chunk))
    }

    async fn read(&mut self) -> Result<ReadableStreamReadResult, Error> {
        let read = match &self.reused {
            Some(buffer) => self.reader.unchecked_ref::<FillingReader>().fill(buffer),
            None => self.reader.read(),
        };
        let (mut read, mut idle) = (JsFuture::from(read).fuse(), Fuse::terminated());
        let mut feed = self.decoding.as_mut().map_or(&mut idle, |decoding| &mut decoding.feed);
        loop {
            select_biased! {
                fed = feed => fed?,
                result = read => {
                    return result.map(JsValue::unchecked_into).map_err(|_| self.failure.clone());
                }
            }
        }
    }

    /// Has each chunk overwrite the last, if the stream can. New memory for each costs as much as parsing it.
    pub fn reuse_memory(&mut self) {
        self.reader.release_lock();
        let filling = self.stream.get_reader_with(&js::object! { "mode": "byob" });
        self.reused = filling.is_ok().then(|| Uint8Array::new_with_length(REUSED_BYTES));
        self.reader = filling.unwrap_or_else(|_| self.stream.get_reader().unchecked_into());
    }

    /// The first bytes, which stay in the stream.
    pub async fn head(&mut self) -> Result<Vec<u8>, Error> {
        let (mut head, mut seen) = (Vec::new(), VecDeque::new());
        while head.len() < sniff::HEAD_BYTES
            && let Some(chunk) = self.next().await?
        {
            head.extend(chunk.subarray(0, (sniff::HEAD_BYTES - head.len()) as u32).to_vec());
            seen.push_back(chunk);
        }
        // A second look takes just the chunks that the first one did.
        self.peeked = seen;
        Ok(head)
    }

    /// Undoes gzip and UTF-16, and gives the first bytes of what is left.
    pub async fn unwrapped(mut self) -> Result<(Self, Vec<u8>), Error> {
        // Once for the server, once for the file, and once for its text.
        let mut layers = 0..3;
        loop {
            let head = self.head().await?;
            self = match (layers.next(), sniff::wrapping(&head)) {
                (Some(_), Wrapping::Gzip) => self.inflated("gzip"),
                (Some(_), Wrapping::Utf16(label)) => {
                    let decoder = TextDecoderStream::new(label);
                    let text: Pipeable = decoder.readable().unchecked_into();
                    self.through(&decoder, &text.pipe_through(&TextEncoderStream::new()))
                }
                _ => return Ok((self, head)),
            };
        }
    }

    pub fn inflated(self, format: &str) -> Self {
        let decoder = DecompressionStream::new(format);
        self.through(&decoder, &decoder.readable())
    }

    fn through(mut self, decoder: &TransformStream, output: &ReadableStream) -> Self {
        let mut decoded = Self::new(
            output,
            Code::Unreadable
                .because("The compressed file is damaged or cut short. Download or pack it again."),
        );
        decoded.meter = self.meter.clone();
        let writer = decoder.writable().get_writer().expect("the decoder is new");
        // If a write fails, so does the reader, which says why.
        let feed = async move {
            while let Some(chunk) = self.next().await? {
                for slice in slices(&chunk, MOST_PACKED_BYTES_AT_ONCE) {
                    if JsFuture::from(writer.write_with_chunk(&slice)).await.is_err() {
                        return Ok(());
                    }
                }
            }
            _ = JsFuture::from(writer.close()).await;
            Ok(())
        };
        decoded.decoding = Some(Decoding { feed: feed.boxed_local().fuse(), unpacked_bytes: 0 });
        decoded
    }
}
