//! The element's calls that need a worker of their own: the mesh check, export and thumbnails.

use alloc::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::Viewer;
use crate::format::error::{Code, Result};
use crate::load::Decoding;
use crate::prelude::*;
use crate::scene::texturing::Usage;
use crate::web::model::{marks, tools};
use crate::web::waiting::detached_promise;
use crate::web::worker::link::Module;
use crate::web::worker::protocol::{Job, Marking};
use crate::web::worker::wire::Message;

#[wasm_bindgen]
impl Viewer {
    /// Checks a model's mesh, and gives a `MeshCheck`.
    pub fn check(&self, id: u32) -> Promise {
        let model = self.view.borrow().model(id).map(Rc::downgrade).unwrap_or_default();
        detached_promise(marks::mark(model, Marking::Faults))
    }

    /// Shows or hides what the last check found.
    #[wasm_bindgen(js_name = showFaults)]
    pub fn show_faults(&self, id: u32, is_shown: bool) {
        self.change_model(id, &|model, _| model.marks.shows_faults = is_shown);
    }

    /// The scene as it is shown, as a blob of GLB.
    #[wasm_bindgen(js_name = toGlb)]
    pub fn to_glb(&self) -> Promise {
        let view = self.view.borrow();
        let (mut job, mut models) =
            (Message::of(Job::Export).with(view.orientation.as_ref()), Vec::new());
        for (_, model) in &view.models {
            job = model.borrow().export(job);
            models.push(Rc::downgrade(model));
        }
        detached_promise(tools::run(Module::Extras, models, job))
    }

    /// One of a model's images as a square `ImageBitmap`.
    pub fn thumbnail(&self, id: u32, image: usize, side: u32) -> Result<Promise> {
        let image = self.view.borrow().model(id).and_then(|model| model.borrow().image(image));
        let image = image.ok_or_else(|| Code::NotFound.because("There is no such texture."))?;
        let decoding =
            Decoding { size: [side; 2], usage: Usage { ignores_alpha: true, ..Usage::default() } };
        let job = Message::of(Job::Decode).with(&image).with(&decoding);
        Ok(detached_promise(tools::run(Module::for_image(&image), Vec::new(), job)))
    }
}
