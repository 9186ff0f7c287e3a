//! Gives a worker that is waiting for its first model something to practise on.
//!
//! Browsers optimise a function only once it has run for a while. Without this, a large model would
//! be read by slow code at first, and would then share the processor with the compiler.

use js_sys::Array;

use super::read::read;
use crate::format::error::Result;
use crate::web::io::blob::join;
use crate::web::io::contents::Contents;
use crate::web::js::Js;
use crate::web::protocol::core::Origin;

const PART: &str = "g a\nv 0.5 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0.5 1 0\nvt 0.5 1\nvn 0 0 1\n\
    f -4 -3 -2\nf -2 -1 -4\nf -4/1/1 -3/1/1 -2/1/1 -1/1/1\n";

/// Reads a made-up model for a few milliseconds.
pub async fn rehearse() -> Result<()> {
    let blob = Js(join(&Array::of1(&PART.repeat(1000).into())));
    read(Origin::File(Contents { blob, packing: None }), 0, &drop).await
}
