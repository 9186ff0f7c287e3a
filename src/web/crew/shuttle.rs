//! A buffer that carries a chunk's text and then its messages, since new memory for each of them
//! would cost as much as parsing it.

use std::io::{self, BufWriter, Write};

use js_sys::Uint8Array;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A view of what its buffer holds.
pub struct Shuttle(pub Uint8Array);

impl Default for Shuttle {
    fn default() -> Self {
        Self(Uint8Array::new_with_length(0))
    }
}

impl Shuttle {
    pub fn len(&self) -> u32 {
        self.0.length()
    }

    /// Keeps what it holds, as far as that fits.
    pub fn resize(&mut self, length: u32) {
        let mut buffer = self.0.buffer();
        if buffer.byte_length() < length {
            let larger = Uint8Array::new_with_length(length.saturating_mul(2));
            larger.set(&self.0, 0);
            buffer = larger.buffer();
        }
        self.0 = Uint8Array::new_with_byte_offset_and_length(&buffer, 0, length);
    }

    pub fn append(&mut self, bytes: &Uint8Array) {
        let start = self.len();
        self.resize(start + bytes.length());
        self.0.set(bytes, start);
    }

    pub fn pack(&mut self, message: &impl Serialize) {
        self.resize(0);
        let mut writer = BufWriter::new(self);
        postcard::to_io(message, &mut writer).expect("a message can be serialised");
    }

    pub fn unpack<T: DeserializeOwned>(&self) -> T {
        postcard::from_bytes(&self.0.to_vec()).expect("both ends have the same protocol")
    }
}

impl Write for Shuttle {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let start = self.len();
        self.resize(start + bytes.len() as u32);
        self.0.subarray(start, self.len()).copy_from(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
