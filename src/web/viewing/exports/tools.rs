//! The element's calls that need a worker of their own: the mesh check, export and thumbnails.

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::Viewer;
use crate::format::error::Code;
use crate::load::Decoding;
use crate::scene::texturing::Usage;
use crate::web::model::marks;
use crate::web::worker::link::{Link, Module};
use crate::web::worker::protocol::{Job, Marking, Reply};

#[wasm_bindgen]
impl Viewer {
    /// Checks a model's mesh, and gives a `MeshCheck`.
    pub fn check(&self, id: u32) -> Promise {
        let model = self.view.borrow().model(id).map(Rc::downgrade).unwrap_or_default();
        future_to_promise(async move { Ok(marks::mark(model, Marking::Faults).await?) })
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
        let (weak, models): (Vec<_>, _) = view
            .models
            .iter()
            .map(|(_, model)| (Rc::downgrade(model), model.borrow().exported()))
            .unzip();
        let job = Job::Export(models, view.orientation.to_cols_array());
        future_to_promise(async move {
            let link = Link::open(Module::Extras);
            for model in &weak {
                marks::hand_over(model, &link).await?;
            }
            Ok(link.value(&job).await?)
        })
    }

    /// One of a model's images as a square `ImageBitmap`.
    pub fn thumbnail(&self, id: u32, image: usize, side: u32) -> Promise {
        let image = self.view.borrow().model(id).and_then(|model| model.borrow().image(image));
        future_to_promise(async move {
            let image = image.ok_or(Code::NotFound.because("There is no such texture."))?;
            let decoding = Decoding {
                size: [side; 2],
                usage: Usage { ignores_alpha: true, ..Usage::default() },
            };
            match Link::open(Module::for_image(&image)).call(&Job::Decode(image, decoding)).await {
                Reply::Decoded(bitmap, _) => Ok(bitmap.into()),
                other => Ok(other.into_value()?),
            }
        })
    }
}
