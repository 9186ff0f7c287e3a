//! The element's calls on the camera. Screen points run from -1 to 1, with y up.

use glam::{DMat3, DMat4, DVec2, DVec3};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Viewer;
use crate::scene::camera::{Camera, Goal, Pose, Radius};
use crate::web::js::promise::typed;
use crate::web::model::Data;
use crate::web::viewing::stage;

/// Where a point of a model is.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RawProjection {
    x: f64,
    y: f64,
    is_in_front: bool,
    /// How squarely its normal faces the camera, from -1 to 1.
    facing: f64,
    /// The point in the coordinates that the models share.
    shared: [f64; 3],
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Bearings {
    grid_spacing: f64,
    /// The models' axes in the camera's.
    axes: [[f64; 3]; 3],
}

/// Where the camera is until it is told otherwise. The build takes the attributes' defaults from this.
#[wasm_bindgen(js_name = defaultPose)]
pub fn default_pose() -> Ts<Pose> {
    typed(&Camera::default().pose())
}

impl Viewer {
    fn move_camera(&self, change: impl FnOnce(&mut Camera)) {
        change(&mut self.view_mut().camera);
        stage::wake();
    }

    /// Changes where the camera goes now, and where it starts for each new scene.
    fn set_home(&self, change: impl Fn(&mut Goal)) {
        let mut goal = self.view().camera.goal;
        change(&mut goal);
        change(&mut self.view_mut().home);
        self.move_camera(|camera| camera.aim_directly(goal));
    }
}

#[wasm_bindgen]
impl Viewer {
    /// Takes `camera-orbit`.
    #[wasm_bindgen(js_name = setOrbit)]
    pub fn set_orbit(&self, theta: f64, phi: f64, radius: Ts<Radius>) -> Result<(), JsError> {
        let radius = radius.to_rust()?;
        self.set_home(|goal| (goal.theta, goal.phi, goal.radius) = (theta, phi, radius));
        self.move_camera(|camera| camera.tumble = 0.0);
        Ok(())
    }

    /// A coordinate that is left out follows the middle of the scene.
    #[wasm_bindgen(js_name = setTarget)]
    pub fn set_target(&self, x: Option<f64>, y: Option<f64>, z: Option<f64>) {
        self.set_home(|goal| goal.target = [x, y, z]);
    }

    /// Takes `field-of-view` and `projection`.
    #[wasm_bindgen(js_name = setLens)]
    pub fn set_lens(&self, field_of_view: f64, is_orthographic: bool) {
        self.set_home(|goal| {
            (goal.field_of_view, goal.is_orthographic) = (field_of_view, is_orthographic)
        });
    }

    /// Where the camera is now.
    pub fn pose(&self) -> Ts<Pose> {
        typed(&self.view().camera.pose())
    }

    /// Ends any glide.
    pub fn settle(&self) {
        self.view_mut().settle();
    }

    /// Glides until all that is not hidden is in view. An angle that is left out stays as it is.
    pub fn fit(&self, theta: Option<f64>, phi: Option<f64>) {
        let visible = self.view().bounds(Data::visible_bounds);
        self.move_camera(|camera| {
            let goal = camera.goal_to_frame(
                Some(visible).filter(|&visible| !visible.is_empty() && visible != camera.scene),
            );
            camera.aim_directly(Goal {
                theta: theta.unwrap_or(goal.theta),
                phi: phi.unwrap_or(goal.phi),
                ..goal
            });
            camera.tumble = 0.0;
        });
    }

    /// Takes a drag rightwards and downwards, in viewport heights.
    pub fn orbit(&self, right: f64, down: f64) {
        self.move_camera(|camera| camera.orbit(DVec2::new(right, down)));
    }

    /// Takes a drag as `orbit` does.
    pub fn pan(&self, right: f64, down: f64) {
        self.move_camera(|camera| camera.slide(DVec3::new(-right, down, 0.0)));
    }

    /// Flies forwards by a share of the scene's size.
    pub fn walk(&self, share: f64) {
        self.move_camera(|camera| camera.walk(share));
    }

    /// The point to zoom towards for a screen point: on the model, or as far away as the target.
    pub fn anchor(&self, x: f64, y: f64) -> Vec<f64> {
        let (view, screen) = (self.view(), DVec2::new(x, y));
        let point = view.point_at(screen);
        point.unwrap_or_else(|| view.lens(view.size).at_target_depth(screen)).to_array().into()
    }

    /// Multiplies the distance to an anchor, or to the target, by `factor`.
    pub fn zoom(&self, factor: f64, anchor: Option<Vec<f64>>) {
        let anchor = anchor.as_deref().map(DVec3::from_slice);
        self.move_camera(|camera| camera.zoom(factor, anchor.unwrap_or(camera.goal_pose().target)));
    }

    /// Orbits the point of the model at a screen point from now on, and tells whether there is one.
    #[wasm_bindgen(js_name = centreOn)]
    pub fn centre_on(&self, x: f64, y: f64) -> bool {
        let point = self.view().point_at(DVec2::new(x, y));
        point.inspect(|&point| self.move_camera(|camera| camera.centre_on(point))).is_some()
    }

    /// Takes a position and a normal of three numbers each, in a model's file coordinates.
    pub fn project(&self, id: u32, position: &[f64], normal: &[f64]) -> Ts<RawProjection> {
        let (view, [position, normal]) = (self.view(), [position, normal].map(DVec3::from_slice));
        let placement =
            view.model(id).map_or(DMat4::IDENTITY, |model| model.borrow().data.placement);
        let lens = view.lens(view.size);
        let to_view = lens.view * view.orientation * placement;
        let seen = to_view.transform_point3(position);
        let normal = (DMat3::from_mat4(to_view).inverse().transpose() * normal).normalize_or_zero();
        let clip = lens.projection * seen.extend(1.0);
        typed(&RawProjection {
            x: clip.x / clip.w,
            y: clip.y / clip.w,
            is_in_front: clip.w > 0.0,
            facing: normal.dot((DVec3::Z - seen * lens.perspective).normalize_or_zero()),
            shared: placement.transform_point3(position).into(),
        })
    }

    /// How the grid and the axes lie.
    pub fn bearings(&self) -> Ts<Bearings> {
        let view = self.view();
        let to_view = DMat3::from_mat4(view.lens(view.size).view * view.orientation);
        typed(&Bearings {
            grid_spacing: view.ground().grid_spacing(),
            axes: DVec3::AXES.map(|axis| (to_view * axis).normalize_or_zero().into()),
        })
    }
}
