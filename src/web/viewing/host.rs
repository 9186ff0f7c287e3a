//! The element, as its viewer knows it.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::stage;
use crate::format::error::Result;
use crate::web::js::crash::guard;
use crate::web::js::task::Task;

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = "
/** What a `Viewer` calls. None of these may call back into it before it returns. */
export interface Host {
  /** Shows the bottom left of `canvas`: the canvas itself if it is this viewer's own, else a copy. */
  show(canvas: HTMLCanvasElement, isOwn: boolean, width: number, height: number): void;
  progress(share: number, stage: LoadStage): void;
  cameraMoved(): void;
  fail(error: Error): void;
}";

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "Host")]
    pub type Host;
    #[wasm_bindgen(method)]
    pub fn show(this: &Host, canvas: &HtmlCanvasElement, is_own: bool, width: u32, height: u32);
    #[wasm_bindgen(method)]
    pub fn progress(this: &Host, share: f64, stage: Ts<LoadStage>);
    #[wasm_bindgen(method, js_name = cameraMoved)]
    pub fn camera_moved(this: &Host);
    #[wasm_bindgen(method)]
    pub fn fail(this: &Host, error: JsValue);
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum LoadStage {
    Geometry,
    Materials,
}

impl Host {
    /// Runs work that nobody waits for, and reports its failure.
    pub fn watch(&self, work: impl Future<Output = Result<()>> + 'static) -> Task {
        let (host, work) = (self.clone(), guard(Box::pin(work)));
        Task::spawn(async move {
            if let Err(error) = work.await.flatten() {
                host.fail(error.into());
            }
            stage::wake();
        })
    }
}
