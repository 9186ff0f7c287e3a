//! The attributes that say how the scene looks.

use std::f64::consts::FRAC_PI_2;

use glam::{DMat4, DQuat, DVec3, DVec4};
use serde::Deserialize;
use serde::de::value::{Error as UnknownName, StrDeserializer};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Viewer, turn_and_scale};
use crate::mesh::Mark;
use crate::scene::look::{Look, Shading};
use crate::web::viewing::Change;

/// A name that is unknown counts as unset.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LookSettings {
    #[tsify(type = "Shading")]
    shading: String,
    #[tsify(type = "Wireframe")]
    wireframe: String,
    exposure: f32,
    flat: bool,
    flip_normals: bool,
    flip_v: bool,
    shadow_intensity: f32,
    ambient_occlusion: bool,
    grid: bool,
    axes: bool,
    /// A unit vector along one of the axes.
    up: [f64; 3],
    /// Roll, pitch and yaw.
    orientation: [f64; 3],
    scale: [f64; 3],
    /// Cuts away every point whose dot product with it is positive.
    section: Option<[f64; 4]>,
}

#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
enum Wireframe {
    #[default]
    None,
    Polygons,
    Sharp,
}

fn named<'a, T: Deserialize<'a> + Default>(name: &'a str) -> T {
    T::deserialize(StrDeserializer::<UnknownName>::new(name)).unwrap_or_default()
}

#[wasm_bindgen]
impl Viewer {
    /// Draws again only if something has changed.
    #[wasm_bindgen(js_name = setLook)]
    pub fn set_look(&self, settings: Ts<LookSettings>) -> Result<(), JsError> {
        let settings = settings.to_rust()?;
        let up = DVec3::from(settings.up);
        let hinge = if up.y == 0.0 { up.cross(DVec3::Y) } else { DVec3::Z };
        let upright = DMat4::from_quat(DQuat::from_axis_angle(hinge, (1.0 - up.y) * FRAC_PI_2));
        let orientation = turn_and_scale(settings.orientation, settings.scale) * upright;
        let wireframe = match named(&settings.wireframe) {
            Wireframe::None => None,
            Wireframe::Polygons => Some(Mark::Outline),
            Wireframe::Sharp => Some(Mark::Sharp),
        };
        let look = Look {
            shading: named::<Shading>(&settings.shading),
            exposure: settings.exposure,
            is_flat: settings.flat,
            flips_normals: settings.flip_normals,
            flips_v: settings.flip_v,
            shadow: settings.shadow_intensity,
            has_occlusion: settings.ambient_occlusion,
            has_grid: settings.grid,
            has_axes: settings.axes,
            section: settings
                .section
                .map(|plane| orientation.inverse().transpose() * DVec4::from(plane)),
        };
        let mut view = self.view_mut();
        if (look, wireframe, orientation) != (view.look, view.wireframe, view.orientation) {
            if orientation != view.orientation {
                let (change, home) = (orientation * view.orientation.inverse(), view.home);
                view.camera.follow(change, home);
            }
            (view.look, view.wireframe, view.orientation) = (look, wireframe, orientation);
            view.changed(Change::Scene);
        }
        Ok(())
    }
}
