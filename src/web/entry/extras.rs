//! The on-demand module, which only workers run.

use std::mem::take;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::web::js::Js;
use crate::web::protocol::extras::ExtrasJob;
use crate::web::worker::export::Export;
use crate::web::worker::server::{Port, Server};
use crate::web::worker::{mark, rare_image};

/// Starts a session.
#[wasm_bindgen(js_name = serveExtras)]
pub fn serve(
    #[wasm_bindgen(unchecked_param_type = "(reply: Reply) => void")] listener: Function,
) -> Server {
    let (mut pieces, mut export) = (Vec::new(), Export::default());
    Server::new(listener, async move |job, port: &Port| {
        match job {
            ExtrasJob::Decode(encoded, decoding, to) => {
                port.send(&to, rare_image::decode(&encoded, decoding).await?);
            }
            ExtrasJob::Keep(piece, to) => {
                pieces.push(piece.to_piece());
                port.send(&to, ());
            }
            ExtrasJob::Mark(marks, to) => {
                mark::mark(&take(&mut pieces), &marks, |news| port.send(&to, news));
            }
            ExtrasJob::AddModel(model, to) => {
                export.add(model, &take(&mut pieces));
                port.send(&to, ());
            }
            ExtrasJob::Export { orientation, reply_to } => {
                port.send(&reply_to, Js(take(&mut export).finish(orientation).await?));
            }
        }
        Ok(())
    })
}
