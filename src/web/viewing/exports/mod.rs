//! What the element calls. `www/element/` turns attributes and events into these calls.

mod camera;
mod scene;
mod tools;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use glam::{DMat4, DQuat, DVec3, DVec4};
use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::drawing::Capture;
use super::stage;
use super::view::{Host, Motion, View};
use crate::format::error::{Code, Result};
use crate::scene::look::{Look, Shading};
use crate::web::js::{self, field};
use crate::web::loading::source::Start;
use crate::web::loading::{self, Watcher};
use crate::web::model::{Model, Shared};
use crate::web::task::{Inbox, Task};
use crate::web::worker::link::OPEN_CHANNEL;
use crate::web::worker::protocol::Marking;

/// One `<obj-viewer>`.
#[wasm_bindgen]
pub struct Viewer {
    view: Shared<View>,
    loading: Option<Task>,
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let mut view = self.view.borrow_mut();
        view.drawing.fail_captures(&Code::Aborted.because("The viewer was removed."));
        // A model that is being restored holds on to itself.
        view.models.iter().for_each(|(_, model)| drop(model.borrow_mut().restoring.take()));
        stage::leave(view.size);
    }
}

/// A promise that `work` settles. If the task is dropped first, it never does.
fn promise(work: impl Future<Output = Result<JsValue>> + 'static) -> (Promise, Task) {
    let mut settlers = None;
    let promise = Promise::new(&mut |resolve, reject| settlers = Some((resolve, reject)));
    let (resolve, reject) = settlers.unwrap_throw();
    let task = Task::spawn(async move {
        _ = match work.await {
            Ok(value) => resolve.call1(&JsValue::NULL, &value),
            Err(error) => reject.call1(&JsValue::NULL, &error.into()),
        }
    });
    (promise, task)
}

/// Three numbers from an array, from `start` on.
fn vector(numbers: &[f64], start: usize) -> DVec3 {
    DVec3::from_slice(&numbers[start..])
}

/// Scales, and then turns by roll about Z, pitch about X and yaw about Y, as `<model-viewer>` does.
fn turn_and_scale(angles: DVec3, scale: DVec3) -> DMat4 {
    let [roll, pitch, yaw] = [(DVec3::Z, angles.x), (DVec3::X, angles.y), (DVec3::Y, angles.z)]
        .map(|(axis, angle)| DQuat::from_axis_angle(axis, angle));
    DMat4::from_scale_rotation_translation(scale, yaw * pitch * roll, DVec3::ZERO)
}

#[wasm_bindgen]
impl Viewer {
    /// `open_channel` starts a worker.
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host, open_channel: Function) -> Self {
        OPEN_CHANNEL.set(Some(open_channel));
        let view = Rc::new(RefCell::new(View::new(host)));
        stage::join(&view);
        Self { view, loading: None }
    }

    /// Sets up WebGL if the first load has yet to come. That load reports any failure.
    pub fn warm(&self) {
        if self.loading.is_none() {
            _ = stage::with(|_| ());
        }
    }

    /// Loads as `LoadRequest` in `www/element/engine.ts` says, and gives a `RawModel`.
    pub fn load(&mut self, request: JsValue) -> Promise {
        self.cancel();
        let watcher = LoadWatcher {
            view: Rc::downgrade(&self.view),
            replaces: field(&request, "replaces").is_truthy(),
        };
        let (promise, task) = promise(async move {
            let result = watcher.load(&request).await;
            watcher.with(View::drop_preview);
            result
        });
        self.loading = Some(task);
        promise
    }

    /// Stops the load that is under way, and brings back what was showing.
    pub fn cancel(&mut self) {
        self.loading = None;
        self.view.borrow_mut().drop_preview();
    }

    /// Sets the size in device pixels, and whether anybody can see it.
    pub fn resize(&self, width: u32, height: u32, pixel_ratio: f64, is_visible: bool) {
        let longest = stage::longest_side();
        let shrink = (f64::from(longest) / f64::from(width.max(height))).min(1.0);
        let size = [width, height].map(|side| ((f64::from(side) * shrink) as u32).max(1));
        let mut view = self.view.borrow_mut();
        if (size, pixel_ratio * shrink) != (view.size, view.pixel_ratio) {
            stage::leave(view.size);
            (view.size, view.pixel_ratio) = (size, pixel_ratio * shrink);
            view.camera.aspect = f64::from(size[0]) / f64::from(size[1]);
            view.drawing.reset();
        }
        view.is_visible = is_visible;
        stage::wake();
    }

    /// Takes what `apply` in `www/element/attributes.ts` makes. `orientation` is three angles, three
    /// scales and the up axis.
    #[wasm_bindgen(js_name = setLook)]
    pub fn set_look(&self, look: &JsValue, orientation: &[f64], section: Option<Vec<f64>>) {
        const SHADINGS: [Shading; 6] = [
            Shading::Lit,
            Shading::Unlit,
            Shading::Normals,
            Shading::Clay,
            Shading::Checker,
            Shading::Backfaces,
        ];
        let number = |name| field(look, name).as_f64().unwrap_or_default();
        let flag = |name| field(look, name).is_truthy();
        let up = DMat4::from_quat(DQuat::from_rotation_arc(vector(orientation, 6), DVec3::Y));
        let orientation = turn_and_scale(vector(orientation, 0), vector(orientation, 3)) * up;
        let wireframe =
            [None, Some(Marking::Polygons), Some(Marking::Sharp)][number("wireframe") as usize];
        let look = Look {
            shading: SHADINGS[number("shading") as usize],
            exposure: number("exposure") as f32,
            is_flat: flag("flat"),
            flips_normals: flag("flipNormals"),
            flips_v: flag("flipV"),
            shadow: number("shadowIntensity") as f32,
            has_occlusion: flag("ambientOcclusion"),
            has_grid: flag("grid"),
            has_axes: flag("axes"),
            section: section
                .map(|plane| orientation.inverse().transpose() * DVec4::from_slice(&plane)),
        };
        let mut view = self.view.borrow_mut();
        if (look, wireframe, orientation) != (view.look, view.wireframe, view.orientation) {
            (view.look, view.wireframe, view.orientation) = (look, wireframe, orientation);
            view.scene_changed();
        }
    }

    /// Sets how the viewer moves by itself. A tumble that ends leaves the scene upright.
    #[wasm_bindgen(js_name = setMotion)]
    pub fn set_motion(&self, radians_per_second: f64, tumbles: bool, is_calm: bool) {
        let mut view = self.view.borrow_mut();
        view.motion = Motion { radians_per_second, tumbles, is_calm };
        if !tumbles && std::mem::take(&mut view.camera.tumble) != 0.0 {
            view.changed();
        }
        stage::wake();
    }

    /// The best picture as `ImageData`, at the viewer's size where `width` is 0.
    pub fn capture(&self, width: u32, height: u32) -> Promise {
        let view = Rc::downgrade(&self.view);
        wasm_bindgen_futures::future_to_promise(async move {
            Ok(capture(view, (width > 0).then_some([width, height])).await?)
        })
    }
}

async fn capture(view: Weak<RefCell<View>>, size: Option<[u32; 2]>) -> Result<JsValue> {
    let (gl, longest) =
        stage::with(|stage| (stage.renderer.gl.clone(), stage.renderer.longest_side.min(8192)))?;
    if size.is_some_and(|size| size[0].max(size[1]) > longest) {
        return Err(Code::TooLarge
            .because(format!("A picture can be at most {longest} pixels a side here.")));
    }
    let answer = Inbox::new();
    let view = view.upgrade().ok_or(Code::Aborted.because("The viewer was removed."))?;
    view.borrow_mut().drawing.capture(Capture { size, answer: answer.clone() });
    drop(view);
    stage::hurry();
    let readback = answer.next().await?;
    stage::wait_for(&readback.fence).await;
    Ok(js::image_data(&readback.pixels(&gl), readback.size[0]).into())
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

    async fn load(&self, request: &JsValue) -> Result<JsValue> {
        let entry = field(request, "entry").as_string().map(String::into_bytes);
        let start = if let Some(url) = field(request, "url").as_string() {
            Start::at_url(
                url,
                field(request, "withCredentials").is_truthy(),
                field(request, "resolveUrl").dyn_into().ok(),
                entry,
            )
        } else {
            let file = |file: JsValue| {
                (
                    field(&file, "path").as_string().unwrap_or_default().into_bytes(),
                    field(&file, "blob").unchecked_into(),
                )
            };
            let files: Vec<(Vec<u8>, Blob)> =
                Array::from(&field(request, "files")).iter().map(file).collect();
            match Start::among(files.clone(), entry).await? {
                Some(start) => start,
                None => return self.complete(files).await,
            }
        };
        let model = loading::load(start, self).await?;
        let id = field(request, "id").as_f64().unwrap_or_default() as u32;
        let description = model.borrow().describe(id);
        self.with(|view| view.admit(id, model, self.replaces));
        Ok(description)
    }

    /// Gives files with no model among them to the newest model that names any.
    async fn complete(&self, files: Vec<(Vec<u8>, Blob)>) -> Result<JsValue> {
        let mut refusal = Code::NotObj.because(
            "There is no OBJ model among these files. Open the .obj file together with them.",
        );
        let models = self.with(|view| view.models.clone()).unwrap_or_default();
        for (id, model) in models.iter().rev().filter(|_| !files.is_empty()) {
            match loading::complete(model, files.clone(), self).await {
                Ok(()) => {
                    stage::wake();
                    return Ok(model.borrow().describe(*id));
                }
                Err(error) => refusal = error,
            }
        }
        Err(refusal)
    }
}
