//! Streams a model through the parser and the builder, and sends pieces as they fill.

use crate::format::error::{Code, Result};
use crate::format::sniff::{self, Wrapping};
use crate::mesh::{Builder, Update};
use crate::web::io::contents::gather;
use crate::web::io::fetch::fetch;
use crate::web::io::parse;
use crate::web::js::Js;
use crate::web::js::time::{Slicer, now_ms};
use crate::web::protocol::core::{Origin, Reading};
use crate::web::store::{Packed, StoredPiece};
use crate::web::summary::Geometry;

const PROGRESS_EVERY_MS: f64 = 50.0;
/// With no size to go by, this many bytes count as half.
const USUAL_BYTES: f64 = 20e6;

pub async fn read(origin: Origin, send: &dyn Fn(Reading)) -> Result<()> {
    send(Reading::Started);
    let (bytes, expected_bytes) = match origin {
        Origin::File(contents) => (contents.bytes(), Some(contents.blob.size())),
        Origin::Server { url, with_credentials } => {
            let mut fetched = fetch(&url, with_credentials).await?;
            if fetched.is_html && sniff::is_web_page(&fetched.bytes.head().await?) {
                return Err(Code::NotFound.because("The server sent a web page in place of the model. Check the address, and use a raw or direct link."));
            }
            send(Reading::Answered { url: fetched.url });
            (fetched.bytes, fetched.expected_bytes)
        }
    };
    let (meter, mut reported_ms) = (bytes.meter.clone(), now_ms());
    let mut report_progress = || {
        if now_ms() - reported_ms >= PROGRESS_EVERY_MS {
            reported_ms = now_ms();
            let read = meter.get() as f64;
            let share = (read / expected_bytes.unwrap_or(read + USUAL_BYTES)).min(1.0);
            send(Reading::Progress { share });
        }
    };

    let (bytes, head) = bytes.unwrapped().await?;
    if sniff::wrapping(&head) == Wrapping::Zip {
        let on_chunk = |_| {
            report_progress();
            Ok(())
        };
        send(Reading::Zip(Js(gather(bytes, on_chunk).await?)));
        return Ok(());
    }
    sniff::expect_obj(&head)?;

    let (mut outbox, mut slicer) =
        (Outbox { send, names: Vec::new(), lines: Vec::new() }, Slicer::new());
    let between = async || {
        report_progress();
        slicer.breathe().await;
    };
    let summary = parse::obj(bytes, Builder::new(|update| outbox.take(update)), between).await?;
    send(Reading::Done(Geometry::new(&summary)));
    Ok(())
}

/// Holds new materials until the next piece, since a message for each would swamp the page.
struct Outbox<'a> {
    send: &'a dyn Fn(Reading),
    names: Vec<u8>,
    lines: Vec<u32>,
}

impl Outbox<'_> {
    fn take(&mut self, update: Update) {
        let news = match update {
            Update::Material(material) => {
                self.names.extend(material.name);
                self.names.push(b'\n');
                return self.lines.push(material.line);
            }
            Update::Libraries(names, line) => {
                Reading::Libraries { names: Packed::new(&names), line }
            }
            Update::Piece(piece) => {
                if !self.lines.is_empty() {
                    let (names, lines) = (Packed::new(&self.names), Packed::new(&self.lines));
                    (self.send)(Reading::Materials { names, lines });
                    (self.names, self.lines) = Default::default();
                }
                Reading::Piece(StoredPiece::new(&piece))
            }
            Update::Normals(piece, normals) => {
                Reading::Normals { piece, normals: Packed::new(&normals) }
            }
            Update::Colours(piece, colours) => {
                Reading::Colours { piece, colours: Packed::new(&colours) }
            }
        };
        (self.send)(news);
    }
}
