//! Streams a model through the parser and the builder, and sends pieces as they fill.

use super::Replier;
use super::protocol::{Facts, Reply};
use crate::format::error::{Code, Result};
use crate::format::obj::Parser;
use crate::format::sniff::{self, Wrapping};
use crate::mesh::{Builder, Update};
use crate::render::store::{StoredPiece, to_bytes};
use crate::web::io::fetch;
use crate::web::io::stream::{Bytes, Meter};
use crate::web::js;

const PROGRESS_EVERY_MS: f64 = 50.0;
/// With no size to go by, this many bytes count as half.
const USUAL_BYTES: f64 = 20e6;

pub async fn fetch(url: &str, with_credentials: bool, replier: &Replier) -> Result<Reply> {
    let mut fetched = fetch::fetch(url, with_credentials).await?;
    if fetched.is_html && sniff::is_web_page(&fetched.bytes.head().await?) {
        return Err(Code::NotFound.because("The server sent a web page in place of the model. Check the address, and use a raw or direct link."));
    }
    replier.send(Reply::Answered(fetched.url));
    read(fetched.bytes, fetched.expected_bytes, replier).await
}

pub async fn read(bytes: Bytes, expected_bytes: Option<f64>, replier: &Replier) -> Result<Reply> {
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
        return Ok(Reply::Zip(bytes.into_blob(&report).await?));
    }
    sniff::expect_obj(&head)?;

    let mut outbox = Outbox { replier, names: Vec::new(), lines: Vec::new() };
    let mut builder = Builder::new(|update| outbox.send(update));
    let mut parser = Parser::default();
    bytes
        .parse(&mut |slice| {
            progress.report();
            parser.feed(slice.length() as usize, |spare| slice.copy_to(spare), &mut builder)
        })
        .await?;
    let warnings = parser.finish(&mut builder)?;
    Ok(Reply::Read(Facts::new(&builder.finish(warnings)?)))
}

struct Progress<'a> {
    meter: Meter,
    expected_bytes: Option<f64>,
    sent_ms: std::cell::Cell<f64>,
    replier: &'a Replier,
}

impl Progress<'_> {
    fn report(&self) {
        if js::now_ms() - self.sent_ms.get() >= PROGRESS_EVERY_MS {
            self.sent_ms.set(js::now_ms());
            let read = self.meter.get() as f64;
            self.replier.send(Reply::Progress(
                (read / self.expected_bytes.unwrap_or(read + USUAL_BYTES)).min(1.0),
            ));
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
        let reply = match update {
            Update::Material(material) => {
                self.names.extend(material.name.iter().chain(b"\n"));
                return self.lines.push(material.line);
            }
            Update::Libraries(names, line) => Reply::Libraries(names, line),
            Update::Piece(piece) => {
                if !self.lines.is_empty() {
                    self.replier.send(Reply::Materials(
                        std::mem::take(&mut self.names),
                        to_bytes(&std::mem::take(&mut self.lines)),
                    ));
                }
                Reply::Piece(StoredPiece::new(&piece))
            }
            Update::Normals(piece, normals) => Reply::Normals(piece as u32, to_bytes(&normals)),
            Update::Colours(piece, colours) => Reply::Colours(piece as u32, to_bytes(&colours)),
        };
        self.replier.send(reply);
    }
}
