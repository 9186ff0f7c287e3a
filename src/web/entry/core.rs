//! The viewer's module, as a worker runs it.

use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::mesh::Simplifier;
use crate::web::protocol::core::{CoarsePiece, CoreJob};
use crate::web::store::StoredPiece;
use crate::web::worker::server::{Port, Server};
use crate::web::worker::{image, probe, read};

/// Starts a session.
#[wasm_bindgen(js_name = serveCore)]
pub fn serve(
    #[wasm_bindgen(unchecked_param_type = "(reply: Reply) => void")] listener: Function,
) -> Server {
    let mut simplifiers = Vec::new();
    Server::new(listener, async move |job, port: &Port| {
        match job {
            CoreJob::Read(origin, to) => read::read(origin, &|news| port.send(&to, news)).await?,
            CoreJob::Probe(contents, to) => port.send(&to, probe::probe(contents).await?),
            CoreJob::Decode(encoded, decoding, to) => {
                port.send(&to, image::decode(&encoded.blob, encoded.header, decoding).await?);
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
