//! Streams a model through the parser and the builder, and sends pieces as they fill.

use super::Replier;
use super::protocol::{Facts, Job, Reply, done};
use super::wire::Message;
use crate::format::error::{Code, Result};
use crate::format::sniff::{self, Wrapping};
use crate::mesh::{Builder, Update};
use crate::prelude::*;
use crate::render::store::{Column, StoredPiece, to_bytes};
use crate::web::io::fetch::fetch;
use crate::web::io::file::Contents;
use crate::web::io::stream::Meter;
use crate::web::js;

const PROGRESS_EVERY_MS: f64 = 50.0;
/// With no size to go by, this many bytes count as half.
const USUAL_BYTES: f64 = 20e6;

/// Does a [`Job::Fetch`] or a [`Job::Read`].
pub async fn read(kind: Job, job: &Message, replier: &Replier) -> Result<Message> {
    replier.send(Message::of(Reply::Started));
    let (bytes, expected_bytes) = if let Job::Fetch = kind {
        let mut fetched = fetch(&job.take::<String>(), job.take()).await?;
        if fetched.is_html && sniff::is_web_page(&fetched.bytes.head().await?) {
            return Err(Code::NotFound.because("The server sent a web page in place of the model. Check the address, and use a raw or direct link."));
        }
        replier.send(Message::of(Reply::Answered).with(&fetched.url));
        (fetched.bytes, fetched.expected_bytes)
    } else {
        let contents: Contents = job.take();
        (contents.bytes(), Some(contents.blob.size()))
    };
    let progress = Progress {
        meter: bytes.meter.clone(),
        expected_bytes,
        sent_ms: js::now_ms().into(),
        replier,
    };
    let (bytes, head) = bytes.unwrapped().await?;
    if sniff::wrapping(&head) == Wrapping::Zip {
        let report = |_| {
            progress.report();
            Ok(())
        };
        return Ok(Message::of(Reply::Zip).with(&bytes.into_blob(&report).await?));
    }
    sniff::expect_obj(&head)?;

    let mut outbox = Outbox { replier, names: Vec::new(), lines: Vec::new() };
    let summary =
        bytes.parse_obj(Builder::new(|update| outbox.send(update)), &|| progress.report()).await?;
    Ok(done().with(&Facts::new(&summary)))
}

struct Progress<'a> {
    meter: Meter,
    expected_bytes: Option<f64>,
    sent_ms: core::cell::Cell<f64>,
    replier: &'a Replier,
}

impl Progress<'_> {
    fn report(&self) {
        if js::now_ms() - self.sent_ms.get() >= PROGRESS_EVERY_MS {
            self.sent_ms.set(js::now_ms());
            let read = self.meter.get() as f64;
            self.replier.send(
                Message::of(Reply::Progress)
                    .with(&(read / self.expected_bytes.unwrap_or(read + USUAL_BYTES)).min(1.0)),
            );
        }
    }
}

/// Holds new materials until the next piece, since a message for each would swamp the page.
struct Outbox<'a> {
    replier: &'a Replier,
    names: Vec<u8>,
    lines: Vec<u32>,
}

impl Outbox<'_> {
    fn send(&mut self, update: Update) {
        let patch = |piece: usize, column: Column, bytes| {
            Message::of(Reply::Patch).with(&(piece as u32)).with(&column).with(&bytes)
        };
        let reply = match &update {
            Update::Material(material) => {
                self.names.extend_from_slice(&material.name);
                self.names.push(b'\n');
                return self.lines.push(material.line);
            }
            Update::Libraries(names, line) => Message::of(Reply::Libraries).with(names).with(line),
            Update::Piece(piece) => {
                if !self.lines.is_empty() {
                    self.replier.send(
                        Message::of(Reply::Materials)
                            .with(&self.names)
                            .with(&to_bytes(&self.lines)),
                    );
                    self.names.clear();
                    self.lines.clear();
                }
                Message::of(Reply::Piece).with(&StoredPiece::new(piece))
            }
            Update::Normals(piece, normals) => patch(*piece, Column::Normals, to_bytes(normals)),
            Update::Colours(piece, colours) => patch(*piece, Column::Colours, to_bytes(colours)),
        };
        self.replier.send(reply);
    }
}
