//! What the element calls. `www/element/` turns attributes and events into these calls.

mod camera;
mod load;
mod scene;
mod tools;

use alloc::rc::{Rc, Weak};
use core::cell::{Cell, RefCell};
use core::f64::consts::FRAC_PI_2;

use glam::{DMat4, DVec3, DVec4};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

use super::drawing::Capture;
use super::stage;
use super::view::{Host, Motion, View};
use crate::format::decimal;
use crate::format::error::{Code, Result};
use crate::math;
use crate::prelude::*;
use crate::scene::look::{Look, Shading};
use crate::web::js::{self, field};
use crate::web::model::Shared;
use crate::web::task::{self, Task};
use crate::web::waiting::detached_promise;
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

/// Three numbers from an array, from `start` on.
fn vector(numbers: &[f64], start: usize) -> DVec3 {
    DVec3::from_slice(&numbers[start..])
}

/// Scales, and then turns by roll about Z, pitch about X and yaw about Y, as `<model-viewer>` does.
fn turn_and_scale(angles: DVec3, scale: DVec3) -> DMat4 {
    let [roll, pitch, yaw] = [(DVec3::Z, angles.x), (DVec3::X, angles.y), (DVec3::Y, angles.z)]
        .map(|(axis, angle)| math::turn(axis, angle));
    DMat4::from_scale_rotation_translation(scale, yaw * pitch * roll, DVec3::ZERO)
}

#[wasm_bindgen]
impl Viewer {
    /// `open_channel` starts a worker.
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host, open_channel: Function) -> Self {
        _ = OPEN_CHANNEL.set(open_channel);
        let view = Rc::new(RefCell::new(View::new(host)));
        stage::join(&view);
        Self { view, loading: None }
    }

    /// Sets up WebGL if the first load has yet to come. That load reports any failure.
    pub fn warm(&self) {
        if self.loading.is_none() {
            _ = stage::gl();
        }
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
        let up = vector(orientation, 6);
        let hinge = if up.y == 0.0 { up.cross(DVec3::Y) } else { DVec3::Z };
        let up = DMat4::from_quat(math::turn(hinge, (1.0 - up.y) * FRAC_PI_2));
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
        if !tumbles && core::mem::take(&mut view.camera.tumble) != 0.0 {
            view.changed();
        }
        stage::wake();
    }

    /// The best picture as `ImageData`, at the viewer's size where `width` is 0.
    pub fn capture(&self, width: u32, height: u32) -> Promise {
        let view = Rc::downgrade(&self.view);
        detached_promise(Box::pin(capture(view, (width > 0).then_some([width, height]))))
    }
}

async fn capture(view: Weak<RefCell<View>>, size: Option<[u32; 2]>) -> Result<JsValue> {
    let (gl, longest) = (stage::gl()?, stage::longest_side().min(8192));
    if size.is_some_and(|size| size[0].max(size[1]) > longest) {
        return Err(Code::TooLarge.because_of(&[
            "A picture can be at most ",
            &decimal(longest),
            " pixels a side here.",
        ]));
    }
    let answer = Rc::new(Cell::new(None));
    let view = view.upgrade().ok_or_else(|| Code::Aborted.because("The viewer was removed."))?;
    view.borrow_mut().drawing.capture(Capture { size, answer: answer.clone() });
    drop(view);
    stage::hurry();
    let readback = task::until(|| answer.take()).await?;
    stage::wait_for(&readback.fence).await;
    Ok(js::image_data(&readback.pixels(&gl), readback.size[0]).into())
}
