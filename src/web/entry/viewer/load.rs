//! The element's calls that start and cancel a load.

use std::rc::{Rc, Weak};

use futures::future::abortable;
use js_sys::Promise;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Viewer;
use crate::format::error::{Code, Error};
use crate::web::js::crash::guard;
use crate::web::js::promise::{promise, typed};
use crate::web::js::task::Task;
use crate::web::loading::source::{RawSource, Start, supply};
use crate::web::loading::{self, Watcher};
use crate::web::model::describe::{RawModel, describe};
use crate::web::model::{Files, Model, Shared};
use crate::web::viewing::stage::{self, Viewport};
use crate::web::viewing::{LoadStage, View};

#[derive(Deserialize, Tsify)]
pub struct LoadRequest {
    /// For the model, if it is a new one.
    id: u32,
    /// Whether it takes the place of the models that are showing.
    replaces: bool,
    source: RawSource,
    /// Which of several models to open, or nothing.
    entry: String,
}

#[wasm_bindgen]
impl Viewer {
    /// Cancels any other load.
    #[wasm_bindgen(unchecked_return_type = "Promise<RawModel>")]
    pub fn load(&mut self, request: Ts<LoadRequest>) -> Result<Promise, JsError> {
        self.cancel();
        let LoadRequest { id, replaces, source, entry } = request.to_rust()?;
        let load = Load { viewport: Rc::downgrade(&self.viewport), id, replaces };
        let (work, handle) = abortable(async move {
            let model = guard(Box::pin(load.run(source, &entry))).await.flatten();
            load.with_view(View::drop_preview);
            Ok(typed(&model?))
        });
        self.loading = Some(Task(handle));
        let cancelled = |_| Code::Aborted.because("The load was cancelled.");
        Ok(promise(async move { work.await.map_err(cancelled)? }))
    }

    /// Stops the load that is under way, and brings back what was showing.
    pub fn cancel(&mut self) {
        self.loading = None;
        self.view_mut().drop_preview();
    }
}

struct Load {
    viewport: Weak<Viewport>,
    id: u32,
    replaces: bool,
}

impl Watcher for Load {
    fn progress(&self, share: f64, is_reading: bool) {
        let stage = if is_reading { LoadStage::Geometry } else { LoadStage::Materials };
        self.with_view(|view| view.host.progress(share, typed(&stage)));
    }

    fn preview(&self, model: &Shared<Model>) {
        self.with_view(|view| view.show_preview(self.id, model, self.replaces));
    }
}

impl Load {
    fn with_view<T>(&self, work: impl FnOnce(&mut View) -> T) -> Option<T> {
        self.viewport.upgrade().map(|viewport| work(&mut viewport.view.borrow_mut()))
    }

    async fn run(&self, source: RawSource, entry: &str) -> Result<RawModel, Error> {
        let start = match source {
            RawSource::Address(address) => Start::on_server(address),
            RawSource::Files(given) => {
                let files = supply(given).await?;
                let candidates = self.models_to_complete(&files);
                // A file of an unknown kind may yet be a new model, whose progress starts from 0.
                let watcher: &dyn Watcher =
                    if files.unknown().next().is_some() { &() } else { self };
                for (id, model) in &candidates {
                    if loading::complete(model, &files, watcher).await? {
                        stage::wake();
                        return Ok(describe(*id, &model.borrow()));
                    }
                }
                let refusal = if candidates.is_empty() {
                    "There is no OBJ model among these files. Open the .obj file together with them."
                } else {
                    "There is no OBJ model among these files, and the model that is showing names none of them."
                };
                Start::among(files, entry, refusal).await?
            }
        };
        let model = loading::load(start, entry, self).await?;
        let description = describe(self.id, &model.borrow());
        self.with_view(|view| view.admit(self.id, model, self.replaces));
        Ok(description)
    }

    /// Files with no model among them go to the newest model that names any.
    fn models_to_complete(&self, files: &Files) -> Vec<(u32, Shared<Model>)> {
        if files.models().next().is_some() || files.iter().next().is_none() {
            return Vec::new();
        }
        let newest_first = |view: &mut View| {
            view.members.iter().rev().map(|member| (member.id, member.model.clone())).collect()
        };
        self.with_view(newest_first).unwrap_or_default()
    }
}
