//! What the element calls. `www/element/` turns attributes and events into these calls.

mod camera;
mod capture;
mod load;
mod look;
mod models;

use std::cell::{Ref, RefMut};
use std::rc::Rc;

use glam::{DMat4, DQuat, DVec3, EulerRot};
use wasm_bindgen::prelude::*;

use crate::web::js::task::Task;
use crate::web::render::context;
use crate::web::viewing::stage::{self, Viewport};
use crate::web::viewing::{Change, Host, Motion, View};

/// One `<obj-viewer>`.
#[wasm_bindgen]
pub struct Viewer {
    viewport: Rc<Viewport>,
    loading: Option<Task>,
}

impl Drop for Viewer {
    fn drop(&mut self) {
        stage::vacate(self.view().size);
    }
}

/// Scales, and then turns by roll about Z, pitch about X and yaw about Y, as `<model-viewer>` does.
fn turn_and_scale([roll, pitch, yaw]: [f64; 3], scale: [f64; 3]) -> DMat4 {
    let rotation = DQuat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
    DMat4::from_scale_rotation_translation(scale.into(), rotation, DVec3::ZERO)
}

impl Viewer {
    fn view(&self) -> Ref<'_, View> {
        self.viewport.view.borrow()
    }

    fn view_mut(&self) -> RefMut<'_, View> {
        self.viewport.view.borrow_mut()
    }
}

#[wasm_bindgen]
impl Viewer {
    /// A viewer with an empty scene.
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host) -> Self {
        Self { viewport: stage::join(host), loading: None }
    }

    /// Sets up WebGL if the first load has yet to come. That load reports any failure.
    pub fn warm(&self) {
        if self.loading.is_none() {
            _ = context::gl();
        }
    }

    /// Sets the size in device pixels, and whether anybody can see it.
    pub fn resize(&self, width: u32, height: u32, pixel_ratio: f64, is_visible: bool) {
        let by_side = f64::from(context::longest_side()) / f64::from(width.max(height));
        let by_area = f64::from(stage::MOST_CANVAS_PIXELS) / f64::from(width) / f64::from(height);
        let shrink = by_side.min(by_area.sqrt()).min(1.0);
        let size = [width, height].map(|side| ((f64::from(side) * shrink) as u32).max(1));
        let mut view = self.view_mut();
        if (size, pixel_ratio * shrink) != (view.size, view.pixel_ratio) {
            stage::vacate(view.size);
            (view.size, view.pixel_ratio) = (size, pixel_ratio * shrink);
            view.camera.aspect = f64::from(size[0]) / f64::from(size[1]);
            view.changed(Change::Scene);
        }
        view.is_visible = is_visible;
        stage::wake();
    }

    /// Sets how the viewer moves by itself. A tumble that ends leaves the scene upright.
    #[wasm_bindgen(js_name = setMotion)]
    pub fn set_motion(&self, radians_per_second: f64, tumbles: bool, is_calm: bool) {
        let mut view = self.view_mut();
        view.motion = Motion { radians_per_second, tumbles, is_calm };
        if !tumbles && std::mem::take(&mut view.camera.tumble) != 0.0 {
            view.changed(Change::Camera);
        }
        stage::wake();
    }
}
