//! The chunks of one of the browser's streams.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ReadableStream, ReadableStreamDefaultReader, ReadableStreamReadResult};

use crate::web::js;

#[wasm_bindgen]
extern "C" {
    /// A reader that fills a buffer of the caller's.
    type FillingReader;
    #[wasm_bindgen(method, js_name = read)]
    fn fill(this: &FillingReader, buffer: &Uint8Array) -> Promise;

    #[wasm_bindgen(extends = ReadableStream)]
    type ByteStream;
    #[wasm_bindgen(method, catch, js_name = getReader)]
    fn get_reader_with(
        this: &ByteStream,
        options: &JsValue,
    ) -> Result<ReadableStreamDefaultReader, JsValue>;
}

const REUSED_BYTES: u32 = 1 << 20;

pub struct Reader {
    stream: ByteStream,
    reader: ReadableStreamDefaultReader,
    has_tried_reuse: bool,
    /// The buffer to read into next, if chunks share one.
    reused: Option<Uint8Array>,
}

impl Drop for Reader {
    fn drop(&mut self) {
        // Making the future handles the failure that a broken stream gives.
        drop(JsFuture::from(self.reader.cancel()));
    }
}

impl Reader {
    pub fn new(stream: ReadableStream) -> Self {
        let reader = stream.get_reader().unchecked_into();
        Self { stream: stream.unchecked_into(), reader, has_tried_reuse: false, reused: None }
    }

    /// With `may_reuse`, this chunk and every later one may be overwritten by the next.
    pub async fn next(&mut self, may_reuse: bool) -> Result<Option<Uint8Array>, JsValue> {
        if may_reuse && !std::mem::replace(&mut self.has_tried_reuse, true) {
            self.reader.release_lock();
            let filling = self.stream.get_reader_with(&js::object! { "mode": "byob" });
            self.reused = filling.is_ok().then(|| Uint8Array::new_with_length(REUSED_BYTES));
            self.reader = filling.unwrap_or_else(|_| self.stream.get_reader().unchecked_into());
        }
        let read = match &self.reused {
            Some(buffer) => self.reader.unchecked_ref::<FillingReader>().fill(buffer),
            None => self.reader.read(),
        };
        let result: ReadableStreamReadResult = JsFuture::from(read).await?.unchecked_into();
        if result.get_done() == Some(true) {
            return Ok(None);
        }
        let chunk: Uint8Array = result.get_value().unchecked_into();
        if let Some(buffer) = &mut self.reused {
            *buffer = Uint8Array::new(&chunk.buffer());
        }
        Ok(Some(chunk))
    }
}
