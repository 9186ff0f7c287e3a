//! The viewer's module, as a worker runs it.

use futures::FutureExt;
use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::mesh::Simplifier;
use crate::web::crew;
use crate::web::js::Js;
use crate::web::protocol::core::{CoarsePiece, CoreJob};
use crate::web::store::StoredPiece;
use crate::web::worker::server::{Port, Server};
use crate::web::worker::{probe, read, web_image};

/// Starts a session.
#[wasm_bindgen(js_name = serveCore)]
pub fn serve(
    #[wasm_bindgen(unchecked_param_type = "(reply: Reply) => void")] listener: Function,
) -> Server {
    let mut simplifiers = Vec::new();
    Server::new(listener, async move |job, port: &Port| {
        // A browser compiles each function at its first call. Boxes keep these from becoming one.
        match job {
            CoreJob::Read(origin, spare_cores, to) => {
                read::read(origin, spare_cores, &|news| port.send(&to, news)).boxed_local().await?;
            }
            CoreJob::Help(ports, _) => {
                crew::help(ports.map(|port| port.0), false).boxed_local().await
            }
            CoreJob::Probe(contents, to) => {
                port.send(&to, probe::probe(contents).boxed_local().await?)
            }
            CoreJob::Decode(encoded, decoding, delivery, to) => {
                port.send(&to, web_image::decode(encoded, decoding, delivery).boxed_local().await?);
            }
            CoreJob::Unpack(contents, to) => {
                let bytes = contents.bytes();
                port.send(&to, Js(contents.unpacked(bytes, |_| Ok(())).boxed_local().await?));
            }
            CoreJob::Simplify { piece, cell_sizes, reply_to } => {
                if simplifiers.is_empty() {
                    simplifiers.extend(cell_sizes.to_vec().into_iter().map(Simplifier::new));
                }
                port.send(&reply_to, simplify(&piece, &mut simplifiers));
            }
        }
        Ok(())
    })
}

/// Each level is made from the one before, so all together cost little more than the first.
fn simplify(piece: &StoredPiece, simplifiers: &mut [Simplifier]) -> Vec<CoarsePiece> {
    let mut piece = piece.to_piece();
    let coarsen = |simplifier: &mut Simplifier| {
        piece = simplifier.simplify(&piece);
        CoarsePiece { piece: StoredPiece::new(&piece), area: piece.area() }
    };
    simplifiers.iter_mut().map(coarsen).collect()
}
