//! Undoes gzip and the methods of zip, a chunk at a time.
//!
//! Browsers have a decoder too, but it lacks Deflate64 and refuses a gzip file of several members.

use deflate64::InflaterManaged;
use serde::{Deserialize, Serialize};
use zlib_rs::crc32::crc32;
use zlib_rs::{Inflate, InflateFlush, Status};

use super::error::{Code, Error, Result};

/// How bytes are packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Packing {
    /// As a gzip file, whose members hold their own checksums.
    Gzip,
    /// As a file in a zip, with the CRC-32 that it must unpack to.
    Zip(Method, u32),
}

/// How a file in a zip is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// As it is.
    Stored,
    /// With raw deflate.
    Deflate,
    /// With a larger window, as Windows Explorer packs more than 2 GB.
    Deflate64,
}

enum Decoder {
    Copy,
    Deflate(Box<Inflate>),
    Deflate64(Box<InflaterManaged>),
    /// The packed data has ended.
    Done,
    /// Something else has come after it.
    Padding,
}

impl Decoder {
    fn new(packing: Packing) -> Self {
        const WINDOW_BITS: u8 = 15;
        const GZIP_HEADER: u8 = 16;
        match packing {
            Packing::Gzip => Self::Deflate(Inflate::new(true, GZIP_HEADER + WINDOW_BITS).into()),
            Packing::Zip(Method::Stored, _) => Self::Copy,
            Packing::Zip(Method::Deflate, _) => {
                Self::Deflate(Inflate::new(false, WINDOW_BITS).into())
            }
            Packing::Zip(Method::Deflate64, _) => Self::Deflate64(InflaterManaged::new().into()),
        }
    }
}

/// Unpacks one file, whose chunks may be cut anywhere.
pub struct Unpacker {
    packing: Packing,
    decoder: Decoder,
    checksum: u32,
}

fn damaged() -> Error {
    Code::Unreadable.because("The packed file is damaged or cut short. Download or pack it again.")
}

impl Unpacker {
    /// For a file that is packed in this way.
    pub fn new(packing: Packing) -> Self {
        Self { packing, decoder: Decoder::new(packing), checksum: 0 }
    }

    /// Takes bytes off the front of `input`, and gives how many it wrote to `output`. It needs more
    /// input once it has none left and writes nothing.
    pub fn unpack(&mut self, input: &mut &[u8], output: &mut [u8]) -> Result<usize> {
        let (read, written, has_ended) = match &mut self.decoder {
            Decoder::Copy => {
                let length = input.len().min(output.len());
                output[..length].copy_from_slice(&input[..length]);
                (length, length, false)
            }
            Decoder::Deflate(inflate) => {
                let before = [inflate.total_in(), inflate.total_out()];
                let status = inflate.decompress(input, output, InflateFlush::NoFlush);
                let (read, written) =
                    (inflate.total_in() - before[0], inflate.total_out() - before[1]);
                (
                    read as usize,
                    written as usize,
                    status.map_err(|_| damaged())? == Status::StreamEnd,
                )
            }
            Decoder::Deflate64(inflate) => match inflate.inflate(input, output) {
                done if done.data_error => return Err(damaged()),
                done => (done.bytes_consumed, done.bytes_written, inflate.finished()),
            },
            Decoder::Done if self.packing == Packing::Gzip && input.first() == Some(&0x1F) => {
                self.decoder = Decoder::new(Packing::Gzip);
                (0, 0, false)
            }
            // Anything but another member is padding, which gzip itself passes over.
            Decoder::Done | Decoder::Padding => {
                if !input.is_empty() {
                    self.decoder = Decoder::Padding;
                }
                (input.len(), 0, false)
            }
        };
        *input = &input[read..];
        if has_ended {
            self.decoder = Decoder::Done;
        }
        if self.packing != Packing::Gzip {
            self.checksum = crc32(self.checksum, &output[..written]);
        }
        Ok(written)
    }

    /// Refuses a file that has stopped short, or that is not what was packed.
    pub fn finish(&self) -> Result<()> {
        let is_whole = match self.packing {
            Packing::Gzip => matches!(self.decoder, Decoder::Done | Decoder::Padding),
            Packing::Zip(_, checksum) => checksum == self.checksum,
        };
        is_whole.then_some(()).ok_or_else(damaged)
    }
}
