//! The scene as a picture or as a GLB.

use std::rc::{Rc, Weak};

use futures::channel::oneshot;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use super::Viewer;
use crate::format::error::{Code, Result};
use crate::web::js::promise::promise;
use crate::web::js::time::{Timer, pause};
use crate::web::render::context;
use crate::web::tools::export::{Snapshot, to_glb};
use crate::web::viewing::Capture;
use crate::web::viewing::stage::{self, Viewport};

const LONGEST_SIDE: u32 = 8192;

#[wasm_bindgen]
impl Viewer {
    /// The best picture, at the viewer's size unless it is given another.
    #[wasm_bindgen(unchecked_return_type = "Promise<ImageData>")]
    pub fn capture(&self, width: Option<u32>, height: Option<u32>) -> Promise {
        let size = width.zip(height).map(|size| <[u32; 2]>::from(size).map(|side| side.max(1)));
        promise(capture(Rc::downgrade(&self.viewport), size))
    }

    /// The scene as it is shown.
    #[wasm_bindgen(js_name = toGlb, unchecked_return_type = "Promise<Blob>")]
    pub fn to_glb(&self) -> Promise {
        let view = self.view();
        let models = view
            .members
            .iter()
            .map(|member| Snapshot::new(&member.model.borrow(), view.look.flips_v));
        promise(to_glb(models.collect(), view.orientation))
    }
}

async fn capture(viewport: Weak<Viewport>, size: Option<[u32; 2]>) -> Result<ImageData> {
    let (gl, longest) = (context::gl()?, context::longest_side().min(LONGEST_SIDE));
    if size.is_some_and(|[width, height]| width.max(height) > longest) {
        let message = format!("A picture can be at most {longest} pixels a side here.");
        return Err(Code::TooLarge.because(message));
    }
    let removed = || Code::Aborted.because("The viewer was removed.");
    let (answer, mut answered) = oneshot::channel();
    viewport
        .upgrade()
        .ok_or_else(removed)?
        .canvas
        .borrow_mut()
        .captures
        .push_back(Capture { size, answer });
    // The caller may have had a long task already, as at the end of a load.
    pause().await;
    let readback = loop {
        stage::tick(None);
        match answered.try_recv().map_err(|_| removed())? {
            Some(readback) => break readback?,
            None => Timer::new(context::POLL_MS).await,
        }
    };
    context::wait_for(&readback.fence).await;
    Ok(readback.image(&gl))
}
