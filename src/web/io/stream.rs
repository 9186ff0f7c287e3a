//! A stream of bytes that can be peeked at, and unwrapped by the browser's own decoders.

use alloc::rc::Rc;
use core::cell::{Cell, RefCell};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, ReadableStream, ReadableStreamDefaultReader, ReadableStreamReadResult, TransformStream,
};

use crate::format::error::{Code, Error, Result};
use crate::format::limits;
use crate::format::sniff::{self, Wrapping};
use crate::prelude::*;
use crate::render::store::from_bytes;
use crate::web::js;
use crate::web::task::Task;
use crate::web::waiting::{ignore, settle};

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
    ) -> core::result::Result<ReadableStreamDefaultReader, JsValue>;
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
    peeked: Array,
    /// What it means if the stream breaks. An inner stream that broke first puts its own here.
    failure: Rc<RefCell<Error>>,
    pub meter: Meter,
    /// For a decoder's output: the task that feeds it, and how much has come out.
    decoding: Option<(Task, u64)>,
}

pub fn unreadable() -> Error {
    Code::Unreadable.because("The file cannot be read. It may have been moved or changed.")
}

/// Part of a blob. Offsets past its end stop there.
pub fn slice(blob: &Blob, start: u64, length: u64) -> Blob {
    blob.slice_with_f64_and_f64(start as f64, start as f64 + length as f64).unwrap_throw()
}

/// All of a blob, in wasm memory.
pub async fn read_all(blob: &Blob) -> Result<Vec<u8>> {
    let buffer: JsValue = settle(blob.array_buffer().into()).await.ok_or_else(unreadable)?;
    Ok(from_bytes(&Uint8Array::new(&buffer)))
}

impl Drop for Bytes {
    fn drop(&mut self) {
        ignore(self.reader.cancel());
    }
}

impl Bytes {
    pub fn new(stream: &ReadableStream, failure: Error) -> Self {
        Self {
            stream: stream.clone().unchecked_into(),
            reader: stream.get_reader().unchecked_into(),
            reused: None,
            peeked: Array::new(),
            failure: Rc::new(RefCell::new(failure)),
            meter: Meter::default(),
            decoding: None,
        }
    }

    pub fn of_blob(blob: &Blob) -> Self {
        Self::new(&blob.stream(), unreadable())
    }

    pub async fn next(&mut self) -> Result<Option<Uint8Array>> {
        if self.peeked.length() > 0 {
            return Ok(Some(self.peeked.shift().unchecked_into()));
        }
        let read = self.reused.as_ref().map_or_else(
            || self.reader.read(),
            |buffer| self.reader.unchecked_ref::<FillingReader>().fill(buffer),
        );
        let result = settle::<ReadableStreamReadResult>(read.into()).await;
        let result = result.ok_or_else(|| self.failure.borrow().clone())?;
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

    /// Has each chunk overwrite the last, if the stream can. New memory for each costs as much as parsing it.
    pub fn reuse_memory(&mut self) {
        self.reader.release_lock();
        let filling = self.stream.get_reader_with(&js::object! { "mode": "byob" });
        self.reused = filling.is_ok().then(|| Uint8Array::new_with_length(REUSED_BYTES));
        self.reader = filling.unwrap_or_else(|_| self.stream.get_reader().unchecked_into());
    }

    /// The first bytes, which stay in the stream.
    pub async fn head(&mut self) -> Result<Vec<u8>> {
        let (mut head, seen) = (Vec::new(), Array::new());
        while head.len() < sniff::HEAD_BYTES
            && let Some(chunk) = self.next().await?
        {
            seen.push(&chunk);
            head.append(&mut from_bytes(
                &chunk.subarray(0, (sniff::HEAD_BYTES - head.len()) as u32),
            ));
        }
        // A second look takes just the chunks that the first one did.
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
        let (failure, writer) =
            (decoded.failure.clone(), decoder.writable().get_writer().unwrap_throw());
        decoded.meter = self.meter.clone();
        let feed = async move {
            loop {
                let chunk = match self.next().await {
                    Ok(Some(chunk)) => chunk,
                    Ok(None) => return ignore(writer.close()),
                    Err(error) => {
                        failure.replace(error);
                        return ignore(writer.abort());
                    }
                };
                for start in (0..chunk.length()).step_by(MOST_PACKED_BYTES_AT_ONCE as usize) {
                    let part = chunk.subarray(start, start + MOST_PACKED_BYTES_AT_ONCE);
                    // If this fails, so does the reader, which then ends this task.
                    settle::<JsValue>(writer.write_with_chunk(&part).into()).await;
                }
            }
        };
        decoded.decoding = Some((Task::spawn(Box::pin(feed)), 0));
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
