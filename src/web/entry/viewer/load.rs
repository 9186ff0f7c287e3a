//! The element's calls that start and cancel a load.

use std::rc::{Rc, Weak};

use futures::future::abortable;
use js_sys::Promise;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Viewer;
use crate::format::error::{Code, Error};
use crate::load::Claims;
use crate::web::js::crash::guard;
use crate::web::js::promise::{promise, typed};
use crate::web::js::task::Task;
use crate::web::loading::source::{self, GivenFile, RawSource, Start, supply};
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
    /// Sets of files that complete a new model before it is shown, in this order.
    later: Vec<Vec<GivenFile>>,
}

/// The new model, or those that were completed, oldest first.
#[derive(Serialize, Tsify)]
struct Loaded(Vec<RawModel>);

#[derive(Deserialize, Tsify)]
pub struct GivenFiles(Vec<GivenFile>);

/// Whether there is a model among some files, which otherwise may only complete one.
#[wasm_bindgen(js_name = holdsModel, unchecked_return_type = "Promise<boolean>")]
pub fn holds_model(files: Ts<GivenFiles>) -> Result<Promise, JsError> {
    let GivenFiles(files) = files.to_rust()?;
    Ok(promise(source::holds_model(files)))
}

#[wasm_bindgen]
impl Viewer {
    /// Cancels any other load.
    #[wasm_bindgen(unchecked_return_type = "Promise<Loaded>")]
    pub fn load(&mut self, request: Ts<LoadRequest>) -> Result<Promise, JsError> {
        self.cancel();
        let LoadRequest { id, replaces, source, entry, later } = request.to_rust()?;
        let load = Load { viewport: Rc::downgrade(&self.viewport), id, replaces };
        let (work, handle) = abortable(async move {
            let models = guard(Box::pin(load.run(source, &entry, later))).await.flatten();
            load.with_view(View::drop_preview);
            Ok(typed(&Loaded(models?)))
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

    async fn run(
        &self,
        source: RawSource,
        entry: &str,
        later: Vec<Vec<GivenFile>>,
    ) -> Result<Vec<RawModel>, Error> {
        let start = match source {
            RawSource::Address(address) => Start::on_server(address),
            RawSource::Files(given) => {
                let files = supply(given).await?;
                let candidates = self.models_to_complete(&files);
                let completed = self.complete(&candidates, &files).await?;
                if !completed.is_empty() {
                    return Ok(completed);
                }
                let refusal = if candidates.is_empty() {
                    "There is no OBJ model among these files. Open the .obj file together with them."
                } else {
                    "There is no OBJ model among these files, and no model that is showing names any of them."
                };
                Start::among(files, entry, refusal).await?
            }
        };
        let model = loading::load(start, entry, self).await?;
        for given in later {
            loading::complete(&model, &supply(given).await?, None, self).await?;
        }
        let description = describe(self.id, &model.borrow());
        self.with_view(|view| view.admit(self.id, model, self.replaces));
        Ok(vec![description])
    }

    /// All that are showing, for files with no model among them.
    fn models_to_complete(&self, files: &Files) -> Vec<(u32, Shared<Model>)> {
        if files.models().next().is_some() || files.iter().next().is_none() {
            return Vec::new();
        }
        let all = |view: &mut View| {
            view.members.iter().map(|member| (member.id, member.model.clone())).collect()
        };
        self.with_view(all).unwrap_or_default()
    }

    /// Gives files to every model that names any, and describes those.
    async fn complete(
        &self,
        models: &[(u32, Shared<Model>)],
        files: &Files,
    ) -> Result<Vec<RawModel>, Error> {
        // A file of an unknown kind may yet be a new model, whose progress starts from 0.
        let watcher: &dyn Watcher = if files.unknown().next().is_some() { &() } else { self };
        let (mut claims, mut completed) = (Claims::default(), Vec::new());
        models.iter().for_each(|(_, model)| claims.extend(&model.borrow().sources.claims));
        for (id, model) in models {
            if loading::complete(model, files, (models.len() > 1).then_some(&claims), watcher)
                .await?
            {
                stage::wake();
                completed.push(describe(*id, &model.borrow()));
            }
        }
        Ok(completed)
    }
}
