//! Streams a model through the parser and the builder, and sends pieces as they fill.

use crate::format::error::{Code, Result};
use crate::format::mtl::Embedded;
use crate::format::sniff::{self, Wrapping};
use crate::mesh::{Builder, Update};
use crate::web::io::contents::gather;
use crate::web::io::fetch::{Length, fetch};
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
    let (mut bytes, mut length) = match origin {
        Origin::File(contents) => (contents.bytes(), Length::Exact(contents.blob.size())),
        Origin::Server { url, requester } => {
            let mut fetched = fetch(&url, &requester, || send(Reading::Started)).await?;
            if fetched.is_html && sniff::is_web_page(&fetched.bytes.head().await?) {
                return Err(Code::NotFound.because("The server sent a web page in place of the model. Check the address, and use a raw or direct link."));
            }
            send(Reading::Answered { url: fetched.url });
            (fetched.bytes, fetched.length)
        }
    };
    // What is packed already does not shrink on its way.
    if let Length::AtLeast(sent) = length
        && matches!(sniff::wrapping(&bytes.head().await?), Wrapping::Gzip | Wrapping::Zip)
    {
        length = Length::Exact(sent);
    }
    let (meter, mut reported_ms) = (bytes.meter.clone(), now_ms());
    let mut report_progress = || {
        if now_ms() - reported_ms >= PROGRESS_EVERY_MS {
            reported_ms = now_ms();
            send(Reading::Progress { share: share(meter.get() as f64, length) });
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
    let Embedded { text, lines } = &summary.embedded;
    if !lines.is_empty() {
        send(Reading::Embedded { text: Packed::new(text), lines: Packed::new(lines) });
    }
    send(Reading::Done { geometry: Geometry::new(&summary), bulk: summary.bulk });
    Ok(())
}

/// How much of a file `read` bytes are. Where that is a guess, it only ever nears the end.
fn share(read: f64, length: Length) -> f64 {
    match length {
        Length::Exact(length) => (read / length).min(1.0),
        Length::Compressed(sent) => read / (read + 2.0 * sent),
        Length::AtLeast(sent) => read / (read + sent),
        Length::Unknown => read / (read + USUAL_BYTES),
    }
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
            Update::Uvs(piece, uvs, spans) => {
                Reading::Uvs { piece, uvs: Packed::new(&uvs), spans: Packed::new(&spans) }
            }
        };
        (self.send)(news);
    }
}
