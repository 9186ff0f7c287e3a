//! A stream of bytes that can be peeked at, and unwrapped by the browser's own decoders.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, ReadableStream, ReadableStreamDefaultReader, ReadableStreamReadResult, TransformStream,
};

use crate::format::error::{Code, Error, Result};
use crate::format::limits;
use crate::format::obj::Parser;
use crate::format::sniff::{self, Wrapping};
use crate::web::js;
use crate::web::task::Task;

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
    fn fill(this: &FillingReader, buffer: &Uint8Array) -> js_sys::Promise;

    #[wasm_bindgen(extends = ReadableStream)]
    type Pipeable;
    #[wasm_bindgen(method, catch, js_name = getReader)]
    fn get_reader_with(
        this: &Pipeable,
        options: &JsValue,
    ) -> std::result::Result<ReadableStreamDefaultReader, JsValue>;
    #[wasm_bindgen(method, js_name = pipeThrough)]
    fn pipe_through(this: &Pipeable, transform: &TransformStream) -> ReadableStream;
}

/// A decoder unpacks all that it is given at once, which may be a thousand times as much.
const MOST_PACKED_BYTES_AT_ONCE: u32 = 64 << 10;

const REUSED_BYTES: u32 = 1 << 20;

/// Counts the bytes that came from the file or server itself.
pub type Meter = Rc<Cell<u64>>;

pub struct Bytes {
    stream: Pipeable,
    reader: ReadableStreamDefaultReader,
    /// The buffer to read into next, if chunks share one.
    reused: Option<Uint8Array>,
    peeked: VecDeque<Uint8Array>,
    /// What it means if the stream breaks. An inner stream that broke first puts its own here.
    failure: Rc<RefCell<Error>>,
    pub meter: Meter,
    /// For a decoder's output: the task that feeds it, and how much has come out.
    decoding: Option<(Task, u64)>,
}

fn unreadable() -> Error {
    Code::Unreadable.because("The file cannot be read. It may have been moved or changed.")
}

/// Part of a blob. Offsets past its end stop there.
pub fn slice(blob: &Blob, start: u64, length: u64) -> Blob {
    blob.slice_with_f64_and_f64(start as f64, start as f64 + length as f64).unwrap_throw()
}

/// All of a blob, in wasm memory.
pub async fn read_all(blob: &Blob) -> Result<Vec<u8>> {
    Ok(Uint8Array::new(
        &js::settle::<JsValue>(blob.array_buffer()).await.map_err(|_| unreadable())?,
    )
    .to_vec())
}

impl Drop for Bytes {
    fn drop(&mut self) {
        js::ignore(self.reader.cancel());
    }
}

impl Bytes {
    pub fn new(stream: &ReadableStream, failure: Error) -> Self {
        Self {
            stream: stream.clone().unchecked_into(),
            reader: stream.get_reader().unchecked_into(),
            reused: None,
            peeked: VecDeque::new(),
            failure: Rc::new(RefCell::new(failure)),
            meter: Meter::default(),
            decoding: None,
        }
    }

    pub fn of_blob(blob: &Blob) -> Self {
        Self::new(&blob.stream(), unreadable())
    }

    pub async fn next(&mut self) -> Result<Option<Uint8Array>> {
        match self.peeked.pop_front() {
            Some(chunk) => Ok(Some(chunk)),
            None => self.read().await,
        }
    }

    async fn read(&mut self) -> Result<Option<Uint8Array>> {
        let read = self.reused.as_ref().map_or_else(
            || self.reader.read(),
            |buffer| self.reader.unchecked_ref::<FillingReader>().fill(buffer),
        );
        let result = js::settle::<ReadableStreamReadResult>(read).await;
        let result = result.map_err(|_| self.failure.borrow().clone())?;
        if result.get_done() == Some(true) {
            return Ok(None);
        }
        let chunk: Uint8Array = result.get_value().unchecked_into();
        if let Some(buffer) = &mut self.reused {
            *buffer = Uint8Array::new(&chunk.buffer());
        }
        match &mut self.decoding {
            None => self.meter.set(self.meter.get() + u64::from(chunk.length())),
            Some((_, unpacked)) => {
                *unpacked += u64::from(chunk.length());
                limits::unpacked_bytes(self.meter.get()).check(*unpacked)?;
            }
        }
        Ok(Some(chunk))
    }

    /// Gives `parse` all the rest, in slices that suit a parser, and lets other tasks run between them.
    pub async fn parse(mut self, parse: &mut dyn FnMut(Uint8Array) -> Result<()>) -> Result<()> {
        // New memory for each chunk costs as much as parsing it. Not every stream can do without.
        self.reader.release_lock();
        let filling = self.stream.get_reader_with(&js::object(&[("mode", "byob".into())]));
        self.reused = filling.is_ok().then(|| Uint8Array::new_with_length(REUSED_BYTES));
        self.reader = filling.unwrap_or_else(|_| self.stream.get_reader().unchecked_into());

        let mut slicer = js::Slicer::new();
        while let Some(chunk) = self.next().await? {
            for start in (0..chunk.length()).step_by(Parser::BEST_CHUNK_BYTES) {
                parse(chunk.subarray(start, start + Parser::BEST_CHUNK_BYTES as u32))?;
                slicer.breathe().await;
            }
        }
        Ok(())
    }

    /// The first bytes, which stay in the stream.
    pub async fn head(&mut self) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        for index in 0.. {
            if index == self.peeked.len() {
                let chunk = self.read().await?;
                self.peeked.extend(chunk);
            }
            let Some(chunk) = self.peeked.get(index) else { break };
            head.extend(chunk.subarray(0, (sniff::HEAD_BYTES - head.len()) as u32).to_vec());
            if head.len() == sniff::HEAD_BYTES {
                break;
            }
        }
        Ok(head)
    }

    /// Undoes gzip and UTF-16, and gives the first bytes of what is left.
    pub async fn unwrapped(mut self) -> Result<(Self, Vec<u8>)> {
        // Once for the server, once for the file, and once for its text.
        for _ in 0..3 {
            self = match sniff::wrapping(&self.head().await?) {
                Wrapping::Gzip => self.inflated("gzip"),
                Wrapping::Utf16(label) => {
                    let decoder = TextDecoderStream::new(label);
                    let text: Pipeable = decoder.readable().unchecked_into();
                    self.through(&decoder, &text.pipe_through(&TextEncoderStream::new()))
                }
                Wrapping::Zip | Wrapping::None => break,
            };
        }
        let head = self.head().await?;
        Ok((self, head))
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
        let (failure, writer) =
            (decoded.failure.clone(), decoder.writable().get_writer().unwrap_throw());
        decoded.meter = self.meter.clone();
        let feed = async move {
            loop {
                let chunk = match self.next().await {
                    Ok(Some(chunk)) => chunk,
                    Ok(None) => return js::ignore(writer.close()),
                    Err(error) => {
                        failure.replace(error);
                        return js::ignore(writer.abort());
                    }
                };
                for start in (0..chunk.length()).step_by(MOST_PACKED_BYTES_AT_ONCE as usize) {
                    let part = chunk.subarray(start, start + MOST_PACKED_BYTES_AT_ONCE);
                    if js::settle::<JsValue>(writer.write_with_chunk(&part)).await.is_err() {
                        return;
                    }
                }
            }
        };
        decoded.decoding = Some((Task::spawn(feed), 0));
        decoded
    }

    /// Gathers the rest. `on_chunk` hears the size so far, and may refuse it.
    pub async fn into_blob(mut self, on_chunk: &dyn Fn(u64) -> Result<()>) -> Result<Blob> {
        // The browser keeps blobs outside this thread's memory, so chunks go there in batches.
        const BATCH_BYTES: u64 = 8 << 20;
        let join = |parts: &Array| Blob::new_with_u8_array_sequence(parts).unwrap_throw();
        let (mut parts, mut size, mut joined) = (Array::new(), 0, 0);
        while let Some(chunk) = self.next().await? {
            size += u64::from(chunk.length());
            on_chunk(size)?;
            parts.push(&chunk);
            if size - joined > BATCH_BYTES {
                (parts, joined) = (Array::of1(&join(&parts)), size);
            }
        }
        Ok(join(&parts))
    }
}
