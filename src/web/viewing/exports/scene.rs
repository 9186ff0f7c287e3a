//! The element's calls on models, parts and materials. A model that has gone is left alone.

use glam::{DMat3, DMat4, DVec2, DVec3, Vec3};
use wasm_bindgen::prelude::*;

use super::{Viewer, turn_and_scale, vector};
use crate::math::direction;
use crate::mesh::{Bounds, Span};
use crate::prelude::*;
use crate::render::Gl;
use crate::render::store::Column;
use crate::scene::ground::Ground;
use crate::scene::lens::transform;
use crate::web::model::Model;
use crate::web::viewing::stage;

impl Viewer {
    pub(super) fn change_model(&self, id: u32, change: &dyn Fn(&mut Model, &Gl)) {
        let mut view = self.view.borrow_mut();
        if let Some(model) = view.model(id)
            && let Ok(gl) = stage::gl()
        {
            change(&mut model.borrow_mut(), &gl);
            view.scene_changed();
        }
    }
}

/// For each number that spans use, whether it is one of these parts as users number them.
fn chosen(model: &Model, parts: &[u32]) -> Vec<bool> {
    let mut is_chosen = vec![false; model.parts.len()];
    for &number in parts.iter().filter_map(|&part| model.part_numbers.get(part as usize)) {
        is_chosen[number as usize] = true;
    }
    is_chosen
}

#[wasm_bindgen]
impl Viewer {
    #[wasm_bindgen(js_name = removeModel)]
    pub fn remove_model(&self, id: u32) {
        let mut view = self.view.borrow_mut();
        view.models.retain(|(own, _)| *own != id);
        view.scene_changed();
    }

    /// Takes a move, three angles and three scales. The model turns and grows about its own middle.
    pub fn place(&self, id: u32, numbers: &[f64]) {
        self.change_model(id, &|model, _| {
            let centre = model.bounds.centre();
            let turn = turn_and_scale(vector(numbers, 3), vector(numbers, 6));
            model.placement = DMat4::from_translation(centre + vector(numbers, 0))
                * turn
                * DMat4::from_translation(-centre);
        });
    }

    /// Makes just these parts hidden, or just these highlighted.
    #[wasm_bindgen(js_name = markParts)]
    pub fn mark_parts(&self, id: u32, parts: &[u32], hides: bool) {
        self.change_model(id, &|model, gl| {
            for (is_chosen, state) in chosen(model, parts).into_iter().zip(&mut model.parts) {
                *if hides { &mut state.is_hidden } else { &mut state.is_highlighted } = is_chosen;
            }
            model.repaint(gl);
        });
    }

    /// Takes sRGB and opacity from 0 to 1, or nothing for the material's own.
    pub fn recolour(&self, id: u32, material: usize, colour: Option<Vec<f64>>) {
        let colour = colour.map(|colour| core::array::from_fn(|channel| colour[channel] as f32));
        self.change_model(id, &|model, gl| model.recolour(gl, material, colour));
    }

    /// Fills the view with some parts.
    #[wasm_bindgen(js_name = frameParts)]
    pub fn frame_parts(&self, id: u32, parts: &[u32]) {
        let view = self.view.borrow();
        let Some(model) = view.model(id).map(|model| model.borrow()) else { return };
        let (is_chosen, mut bounds) = (chosen(&model, parts), Bounds::EMPTY);
        for piece in &model.pieces {
            let stored = &piece.borrow().stored;
            for span in stored
                .read::<Span>(Column::Spans)
                .iter()
                .filter(|span| is_chosen[span.part as usize])
            {
                let [start, end] =
                    span.vertices.map(|vertex| vertex * size_of::<[f32; 3]>() as u32);
                let positions = crate::render::store::from_bytes::<[f32; 3]>(
                    &stored.column(Column::Positions).subarray(start, end),
                );
                positions.into_iter().for_each(|position| {
                    bounds.include(stored.origin + Vec3::from(position).as_dvec3())
                });
            }
        }
        let bounds = transform(bounds, &(view.orientation * model.placement));
        drop(model);
        drop(view);
        if !bounds.is_empty() {
            self.move_camera(|camera| camera.frame(bounds));
        }
    }

    /// What is at a screen point: the model, part and material, then the position, normal and
    /// nearest vertex in file coordinates.
    pub fn pick(&self, x: f64, y: f64) -> Option<Vec<f64>> {
        let view = self.view.borrow();
        let (id, _, hit) = view.pick(DVec2::new(x, y))?;
        let part =
            view.model(id)?.borrow().part_numbers.partition_point(|&number| number < hit.span.part);
        let numbers = DVec3::new(id.into(), part as f64, hit.span.material.into());
        Some(
            [numbers, hit.position, hit.normal, hit.vertex]
                .map(|vector| vector.to_array())
                .as_flattened()
                .into(),
        )
    }

    /// Takes a position and a normal in a model's file coordinates. Gives the screen point, 1 if
    /// that is in front of the camera, how squarely the normal faces it, and the position in the
    /// coordinates that the models share.
    pub fn project(&self, id: u32, point: &[f64]) -> Vec<f64> {
        let view = self.view.borrow();
        let placement = view.model(id).map_or(DMat4::IDENTITY, |model| model.borrow().placement);
        let lens = view.lens(view.size);
        let to_view = lens.view * view.orientation * placement;
        let (position, shared) = (
            to_view.transform_point3(vector(point, 0)),
            placement.transform_point3(vector(point, 0)),
        );
        let normal = direction(DMat3::from_mat4(to_view).inverse().transpose() * vector(point, 3));
        let clip = lens.projection * position.extend(1.0);
        let facing = normal.dot(direction(DVec3::Z - position * lens.perspective));
        vec![
            clip.x / clip.w,
            clip.y / clip.w,
            f64::from(clip.w > 0.0),
            facing,
            shared.x,
            shared.y,
            shared.z,
        ]
    }

    /// The distance between grid lines, then the models' x, y and z axes in the camera's.
    pub fn bearings(&self) -> Vec<f64> {
        let view = self.view.borrow();
        let to_view = DMat3::from_mat4(view.lens(view.size).view * view.orientation);
        let axes =
            [to_view.x_axis, to_view.y_axis, to_view.z_axis].map(|axis| direction(axis).to_array());
        [&[Ground::under(view.camera.scene).grid_spacing()], axes.as_flattened()].concat()
    }
}
