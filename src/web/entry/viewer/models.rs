//! The element's calls on models, parts and materials. A model that has gone is left alone.

use glam::{DMat4, DVec2, DVec3};
use js_sys::Promise;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Viewer, turn_and_scale};
use crate::format::error::Code;
use crate::scene::lens::transform;
use crate::scene::paint::PartState;
use crate::web::js::promise::{promise, typed};
use crate::web::loading::texture;
use crate::web::model::Model;
use crate::web::render::{Gl, context};
use crate::web::tools::marks;
use crate::web::viewing::{Change, stage};

/// A model turns and grows about its own middle.
#[derive(Deserialize, Tsify)]
pub struct Placement {
    position: [f64; 3],
    /// Roll, pitch and yaw, in radians.
    rotation: [f64; 3],
    scale: [f64; 3],
}

/// A point on a model, in its file coordinates.
#[derive(Serialize, Tsify)]
pub struct RawHit {
    model: u32,
    part: usize,
    /// From 0, or -1 for none.
    material: i32,
    position: [f64; 3],
    normal: [f64; 3],
    vertex: [f64; 3],
}

impl Viewer {
    fn change_model(&self, id: u32, change: impl FnOnce(&mut Model, &Gl)) {
        let mut view = self.view_mut();
        if let Some(model) = view.model(id)
            && let Ok(gl) = context::gl()
        {
            change(&mut model.borrow_mut(), &gl);
            view.changed(Change::Scene);
        }
    }

    /// Sets a flag for just these parts.
    fn flag_parts(&self, id: u32, parts: &[u32], flag: fn(&mut PartState) -> &mut bool) {
        self.change_model(id, |model, gl| {
            for (is_chosen, state) in
                model.data.chosen(parts).into_iter().zip(&mut model.data.parts)
            {
                *flag(state) = is_chosen;
            }
            model.paint_from(gl, 0);
        });
    }
}

#[wasm_bindgen]
impl Viewer {
    /// Takes a model out of the scene.
    #[wasm_bindgen(js_name = removeModel)]
    pub fn remove_model(&self, id: u32) {
        let mut view = self.view_mut();
        view.members.retain(|member| member.id != id);
        view.changed(Change::Scene);
    }

    /// Moves a model from where its file has it.
    pub fn place(&self, id: u32, placement: Ts<Placement>) -> Result<(), JsError> {
        let Placement { position, rotation, scale } = placement.to_rust()?;
        self.change_model(id, |Model { data, .. }, _| {
            let centre = data.bounds.centre();
            data.placement = DMat4::from_translation(centre + DVec3::from(position))
                * turn_and_scale(rotation, scale)
                * DMat4::from_translation(-centre);
        });
        Ok(())
    }

    /// Hides just these parts.
    #[wasm_bindgen(js_name = hideParts)]
    pub fn hide_parts(&self, id: u32, parts: &[u32]) {
        self.flag_parts(id, parts, |state| &mut state.is_hidden);
    }

    /// Highlights just these parts.
    #[wasm_bindgen(js_name = highlightParts)]
    pub fn highlight_parts(&self, id: u32, parts: &[u32]) {
        self.flag_parts(id, parts, |state| &mut state.is_highlighted);
    }

    /// Fills the view with some parts.
    #[wasm_bindgen(js_name = frameParts)]
    pub fn frame_parts(&self, id: u32, parts: &[u32]) {
        let mut view = self.view_mut();
        let in_scene = |model @ Model { data, .. }: &Model| {
            let is_chosen = data.chosen(parts);
            transform(data.bounds_of(|part| is_chosen[part], data.bounds), &view.to_scene(model))
        };
        let bounds = view.model(id).map(|model| in_scene(&model.borrow()));
        if let Some(bounds) = bounds.filter(|bounds| !bounds.is_empty()) {
            view.camera.frame(bounds);
            stage::wake();
        }
    }

    /// Takes sRGB and opacity from 0 to 1, or nothing for the material's own.
    pub fn recolour(&self, id: u32, material: usize, rgba: Option<Vec<f32>>) {
        let rgba = rgba.and_then(|rgba| rgba.try_into().ok());
        // Spans count materials from 1.
        self.change_model(id, |model, gl| model.recolour(gl, material + 1, rgba));
    }

    /// What is at a screen point.
    pub fn pick(&self, x: f64, y: f64) -> Option<Ts<RawHit>> {
        let view = self.view();
        let (member, hit) = view.pick(DVec2::new(x, y))?;
        let part_numbers = &member.model.borrow().data.part_numbers;
        Some(typed(&RawHit {
            model: member.id,
            part: part_numbers.partition_point(|&number| number < hit.span.part),
            material: hit.span.material as i32 - 1,
            position: hit.position.into(),
            normal: hit.normal.into(),
            vertex: hit.vertex.into(),
        }))
    }

    /// Checks a model's mesh.
    #[wasm_bindgen(unchecked_return_type = "Promise<MeshCheck>")]
    pub fn check(&self, id: u32) -> Promise {
        let model = self.view().model(id).cloned();
        promise(async move {
            let model = model.ok_or_else(|| Code::Aborted.because("The model was removed."))?;
            let check = marks::check(&model).await?;
            stage::wake();
            Ok(typed(&check))
        })
    }

    /// Shows or hides what the last check found.
    #[wasm_bindgen(js_name = showFaults)]
    pub fn show_faults(&self, id: u32, is_shown: bool) {
        self.change_model(id, |model, _| model.gpu.shows_faults = is_shown);
    }

    /// One of a model's images as a square.
    #[wasm_bindgen(unchecked_return_type = "Promise<ImageBitmap>")]
    pub fn thumbnail(&self, id: u32, image: usize, side: u32) -> Promise {
        let image = self.view().model(id).and_then(|model| model.borrow().sources.image(image));
        promise(async move {
            let image = image.ok_or_else(|| Code::NotFound.because("There is no such texture."))?;
            texture::thumbnail(image, side).await
        })
    }
}
