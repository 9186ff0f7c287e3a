//! The element's calls that start and cancel a load.

use alloc::rc::{Rc, Weak};
use core::cell::RefCell;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::Viewer;
use crate::format::error::{Code, Result};
use crate::prelude::*;
use crate::web::js::field;
use crate::web::loading::source::{self, Start, no_files};
use crate::web::loading::{self, Watcher};
use crate::web::model::{Model, Shared};
use crate::web::viewing::stage;
use crate::web::viewing::view::View;
use crate::web::waiting::promise;

#[wasm_bindgen]
impl Viewer {
    /// Loads as `LoadRequest` in `www/element/engine.ts` says, and gives a `RawModel`.
    pub fn load(&mut self, request: JsValue) -> Promise {
        self.cancel();
        let watcher = LoadWatcher {
            view: Rc::downgrade(&self.view),
            replaces: field(&request, "replaces").is_truthy(),
        };
        let (promise, task) = promise(Box::pin(async move {
            let result = watcher.load(&request).await;
            watcher.with(View::drop_preview);
            result
        }));
        self.loading = Some(task);
        promise
    }

    /// Stops the load that is under way, and brings back what was showing.
    pub fn cancel(&mut self) {
        self.loading = None;
        self.view.borrow_mut().drop_preview();
    }
}

struct LoadWatcher {
    view: Weak<RefCell<View>>,
    replaces: bool,
}

impl Watcher for LoadWatcher {
    fn progress(&self, share: f64, stage: &str) {
        self.with(|view| view.host.progress(share, stage));
    }

    fn preview(&self, model: &Shared<Model>) {
        self.with(|view| view.show_preview(model, self.replaces));
    }
}

impl LoadWatcher {
    fn with<T>(&self, work: impl FnOnce(&mut View) -> T) -> Option<T> {
        self.view.upgrade().map(|view| work(&mut view.borrow_mut()))
    }

    /// Files with no model among them go to the newest model that names any.
    async fn load(&self, request: &JsValue) -> Result<JsValue> {
        let files = field(request, "files");
        let mut supplied = no_files();
        if !files.is_undefined() {
            source::supply(&mut supplied, files.unchecked_ref()).await?;
        }
        let mut refusal =
            "There is no OBJ model among these files. Open the .obj file together with them.";
        if supplied.models().next().is_none() && supplied.iter().next().is_some() {
            // A file of an unknown kind is a new model only if none names it, and its progress starts from 0.
            let watcher: &dyn Watcher =
                if supplied.choose_model(b"").is_some() { &() } else { self };
            let mut models = self.with(|view| view.models.clone()).unwrap_or_default();
            while let Some((id, model)) = models.pop() {
                if loading::complete(&model, &supplied, watcher).await? {
                    stage::wake();
                    return Ok(model.borrow().describe(id));
                }
                refusal = "There is no OBJ model among these files, and the model that is showing names none of them.";
            }
        }
        let start = Start::new(request, supplied).ok_or_else(|| Code::NotObj.because(refusal))?;
        let model = loading::load(start, request, self).await?;
        let id = field(request, "id").unchecked_into_f64() as u32;
        let description = model.borrow().describe(id);
        self.with(|view| view.admit(id, model, self.replaces));
        Ok(description)
    }
}
