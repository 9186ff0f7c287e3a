//! Leads the reading of a model, and sends pieces as they fill.

use std::cell::{Cell, RefCell};

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use web_sys::MessagePort;

use crate::format::error::{Code, Result};
use crate::format::mtl::Embedded;
use crate::format::sniff::{self, Wrapping};
use crate::mesh::{Piece, Update};
use crate::web::crew::{Host, Task, lead};
use crate::web::io::contents::gather;
use crate::web::io::fetch::{Length, fetch};
use crate::web::js::Js;
use crate::web::js::time::{Timer, now_ms};
use crate::web::protocol::core::{Origin, Reading};
use crate::web::store::{Packed, StoredPiece};
use crate::web::summary::Geometry;

/// The page, the network and the GPU keep about one core busy. Only a file of this size gains by
/// a helper that has to share it.
const BYTES_FOR_LAST_CORE: u64 = 200 << 20;
const SKETCH_EVERY_MS: u32 = 400;
const PROGRESS_EVERY_MS: f64 = 100.0;
/// With no size to go by, this many bytes count as half.
const USUAL_BYTES: f64 = 20e6;

pub async fn read(origin: Origin, spare_cores: u32, send: &dyn Fn(Reading)) -> Result<()> {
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
    let outbox = Outbox::new(send, length);

    let (bytes, head) = bytes.unwrapped().await?;
    if sniff::wrapping(&head) == Wrapping::Zip {
        let meter = bytes.meter.clone();
        let on_chunk = |_| {
            outbox.hear_progress(meter.get());
            Ok(())
        };
        send(Reading::Zip(Js(gather(bytes, on_chunk).await?)));
        return Ok(());
    }
    sniff::expect_obj(&head)?;

    let least_bytes = match length {
        Length::Exact(sent) | Length::Compressed(sent) | Length::AtLeast(sent) => sent as u64,
        Length::Unknown => 0,
    };
    let spare_cores = spare_cores.saturating_sub((least_bytes < BYTES_FOR_LAST_CORE).into());
    let task = Task { bytes, head: &head, least_bytes, spare_cores, fills_flat: false };
    let summary = lead(task, &outbox).await?;
    outbox.send_materials();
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

/// Tells the page how the reading goes.
struct Outbox<'a> {
    send: &'a dyn Fn(Reading),
    length: Length,
    reported_ms: Cell<f64>,
    /// New materials' names and lines wait for the next piece, since a message for each would swamp the page.
    materials: RefCell<(Vec<u8>, Vec<u32>)>,
}

impl<'a> Outbox<'a> {
    fn new(send: &'a dyn Fn(Reading), length: Length) -> Self {
        let reported_ms = Cell::new(now_ms());
        Self { send, length, reported_ms, materials: RefCell::default() }
    }

    fn send_materials(&self) {
        let (names, lines) = self.materials.take();
        if !lines.is_empty() {
            (self.send)(Reading::Materials {
                names: Packed::new(&names),
                lines: Packed::new(&lines),
            });
        }
    }
}

impl Host for Outbox<'_> {
    fn hire(&self, ports: [MessagePort; 2]) {
        (self.send)(Reading::WantsHelp(ports.map(Js)));
    }

    fn hear_progress(&self, bytes: u64) {
        if now_ms() - self.reported_ms.get() >= PROGRESS_EVERY_MS {
            self.reported_ms.set(now_ms());
            (self.send)(Reading::Progress { share: share(bytes as f64, self.length) });
        }
    }

    fn await_sketch(&self) -> LocalBoxFuture<'_, ()> {
        Timer::new(SKETCH_EVERY_MS).boxed_local()
    }

    fn take_sketch(&self, sketch: Piece) {
        (self.send)(Reading::Sketch(StoredPiece::new(&sketch)));
    }

    fn take(&self, update: Update) {
        let news = match update {
            Update::Material(material) => {
                let (names, lines) = &mut *self.materials.borrow_mut();
                names.extend(material.name);
                names.push(b'\n');
                return lines.push(material.line);
            }
            Update::Libraries(names, line) => {
                Reading::Libraries { names: Packed::new(&names), line }
            }
            Update::Piece(piece) => {
                self.send_materials();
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
