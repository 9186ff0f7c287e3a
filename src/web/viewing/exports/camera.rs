//! The element's calls on the camera. Screen points run from -1 to 1, with y up.

use glam::{DVec2, DVec3};
use wasm_bindgen::prelude::*;

use super::{Viewer, vector};
use crate::prelude::*;
use crate::scene::camera::{Camera, Goal, Radius};
use crate::web::viewing::stage;

impl Viewer {
    pub(super) fn move_camera(&self, change: impl FnOnce(&mut Camera)) {
        change(&mut self.view.borrow_mut().camera);
        stage::wake();
    }

    /// Changes where the camera goes now, and where it starts for each new scene.
    fn set_home(&self, change: &dyn Fn(&mut Goal)) {
        let mut view = self.view.borrow_mut();
        let mut goal = view.camera.goal;
        change(&mut goal);
        change(&mut view.home);
        view.camera.aim_directly(goal);
        stage::wake();
    }
}

#[wasm_bindgen]
impl Viewer {
    /// With `is_share`, the radius is a multiple of the distance that frames the scene.
    #[wasm_bindgen(js_name = setOrbit)]
    pub fn set_orbit(&self, theta: f64, phi: f64, radius: f64, is_share: bool) {
        let radius = if is_share { Radius::Framing(radius) } else { Radius::Fixed(radius) };
        self.set_home(&|goal| (goal.theta, goal.phi, goal.radius) = (theta, phi, radius));
        self.move_camera(|camera| camera.tumble = 0.0);
    }

    /// A coordinate that is NaN follows the middle of the scene.
    #[wasm_bindgen(js_name = setTarget)]
    pub fn set_target(&self, target: &[f64]) {
        self.set_home(&|goal| goal.target = vector(target, 0));
    }

    #[wasm_bindgen(js_name = setLens)]
    pub fn set_lens(&self, field_of_view: f64, is_orthographic: bool) {
        self.set_home(&|goal| {
            (goal.field_of_view, goal.is_orthographic) = (field_of_view, is_orthographic)
        });
    }

    /// Theta, phi, radius, the target's x, y and z, and the field of view.
    pub fn camera(&self) -> Vec<f64> {
        let pose = self.view.borrow().camera.pose();
        vec![
            pose.theta,
            pose.phi,
            pose.radius,
            pose.target.x,
            pose.target.y,
            pose.target.z,
            pose.field_of_view,
        ]
    }

    /// Ends any glide.
    pub fn settle(&self) {
        let mut view = self.view.borrow_mut();
        if view.camera.is_gliding() {
            view.camera.settle();
            view.host.camera_moved();
            view.changed();
        }
    }

    /// Glides to these angles, with the whole scene in view. NaN keeps an angle as it is.
    pub fn fit(&self, theta: f64, phi: f64) {
        let or = |angle: f64, own: f64| if angle.is_nan() { own } else { angle };
        self.move_camera(|camera| {
            let goal = camera.goal;
            camera.aim_directly(Goal {
                theta: or(theta, goal.theta),
                phi: or(phi, goal.phi),
                radius: Radius::Framing(1.0),
                target: DVec3::NAN,
                ..goal
            });
            camera.tumble = 0.0;
        });
    }

    /// Takes a drag rightwards and downwards, in viewport heights.
    pub fn orbit(&self, right: f64, down: f64) {
        self.move_camera(|camera| camera.orbit(DVec2::new(right, down)));
    }

    /// Takes a drag as [`Viewer::orbit`] does.
    pub fn pan(&self, right: f64, down: f64) {
        self.move_camera(|camera| camera.slide(DVec3::new(-right, down, 0.0)));
    }

    /// Flies forwards by a share of the scene's size.
    pub fn walk(&self, share: f64) {
        self.move_camera(|camera| camera.walk(share));
    }

    /// The point to zoom towards for a screen point: on the model, or as far away as the target.
    pub fn anchor(&self, x: f64, y: f64) -> Vec<f64> {
        let (view, screen) = (self.view.borrow(), DVec2::new(x, y));
        view.point_at(screen)
            .unwrap_or_else(|| view.lens(view.size).at_target_depth(screen))
            .to_array()
            .into()
    }

    /// Multiplies the distance to an anchor, or to the target, by `factor`.
    pub fn zoom(&self, factor: f64, anchor: Option<Vec<f64>>) {
        self.move_camera(|camera| {
            camera
                .zoom(factor, anchor.map_or(camera.goal_pose().target, |anchor| vector(&anchor, 0)))
        });
    }

    /// Orbits the point of the model at a screen point from now on, and tells whether there is one.
    #[wasm_bindgen(js_name = centreOn)]
    pub fn centre_on(&self, x: f64, y: f64) -> bool {
        let point = self.view.borrow().point_at(DVec2::new(x, y));
        point.inspect(|&point| self.move_camera(|camera| camera.centre_on(point))).is_some()
    }
}
