//! The orbiting camera: where it is asked to be, and its glide there.

use std::f64::consts::{PI, TAU};

use glam::{DMat4, DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::mesh::Bounds;

/// The time in which a glide covers about two thirds of what is left.
const GLIDE_MS: f64 = 70.0;
/// Room around a framed scene.
const MARGIN: f64 = 1.05;
/// The nearest and farthest that the camera goes, as shares of the distance that frames the scene.
const ZOOM_RANGE: [f64; 2] = [1e-7, 100.0];

/// Where the camera is. Angles are in radians, and +Y is up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Pose {
    /// The point that it orbits.
    #[tsify(type = "[number, number, number]")]
    pub target: DVec3,
    /// Its azimuth. At 0 it looks down -Z.
    pub theta: f64,
    /// Its angle from the up axis.
    pub phi: f64,
    /// Its distance from the target.
    pub radius: f64,
    /// Its vertical field of view.
    pub field_of_view: f64,
    /// 1 for perspective and 0 for orthographic, with a dolly zoom between.
    pub perspective: f64,
}

/// A distance from the target.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Radius {
    /// A multiple of the distance that frames the scene.
    Framing(f64),
    /// In the scene's units.
    Fixed(f64),
}

/// Where the camera is asked to be. What is left open follows the scene and the viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// A coordinate that is `None` follows the middle of the scene.
    pub target: [Option<f64>; 3],
    /// See [`Pose::theta`].
    pub theta: f64,
    /// See [`Pose::phi`].
    pub phi: f64,
    /// See [`Pose::radius`].
    pub radius: Radius,
    /// See [`Pose::field_of_view`].
    pub field_of_view: f64,
    /// Whether sizes do not shrink with distance.
    pub is_orthographic: bool,
}

/// An orbiting camera with damping.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// Where it is going.
    pub goal: Goal,
    /// How far the scene has tumbled about each of the three axes.
    pub tumble: f64,
    /// The box that it frames.
    pub scene: Bounds,
    /// The box around what lies far off as well, which it may zoom out to.
    pub all: Bounds,
    /// The viewport's width over its height.
    pub aspect: f64,
    /// `None` once it has arrived.
    gliding: Option<Pose>,
}

impl Default for Camera {
    fn default() -> Self {
        let goal = Goal {
            target: [None; 3],
            theta: 35_f64.to_radians(),
            phi: 70_f64.to_radians(),
            radius: Radius::Framing(1.0),
            field_of_view: 30_f64.to_radians(),
            is_orthographic: false,
        };
        Self {
            goal,
            tumble: 0.0,
            scene: Bounds::EMPTY,
            all: Bounds::EMPTY,
            aspect: 1.0,
            gliding: None,
        }
    }
}

impl Pose {
    /// Half the height of the view at the target.
    pub fn half_height(&self) -> f64 {
        self.radius * (self.field_of_view / 2.0).tan()
    }
}

impl Camera {
    /// Where it is now.
    pub fn pose(&self) -> Pose {
        self.gliding.unwrap_or_else(|| self.goal_pose())
    }

    /// Where it will come to rest.
    pub fn goal_pose(&self) -> Pose {
        let Goal { target, theta, phi, radius, field_of_view, is_orthographic } = self.goal;
        let framing = self.distance_to_frame(self.scene);
        let radius = match radius {
            Radius::Framing(share) => share * framing,
            Radius::Fixed(radius) => radius,
        };
        let farthest =
            self.distance_to_frame(self.scene.union(self.all)).max(framing * ZOOM_RANGE[1]);
        let middle = if self.scene.is_empty() { DVec3::ZERO } else { self.scene.centre() };
        Pose {
            target: std::array::from_fn(|axis| target[axis].unwrap_or(middle[axis])).into(),
            theta,
            phi: phi.clamp(0.0, PI),
            radius: radius.max(framing * ZOOM_RANGE[0]).min(farthest),
            field_of_view,
            perspective: if is_orthographic { 0.0 } else { 1.0 },
        }
    }

    /// The distance from which the sphere around `bounds` fits the viewport.
    fn distance_to_frame(&self, bounds: Bounds) -> f64 {
        let radius = bounds.diagonal() / 2.0;
        let radius = if bounds.is_empty() || radius == 0.0 { 1.0 } else { radius };
        let tangent = (self.goal.field_of_view / 2.0).tan() * self.aspect.min(1.0);
        MARGIN * radius * (1.0 + tangent * tangent).sqrt() / tangent
    }

    /// Turns the camera's axes into the scene's. The camera looks down its own -Z.
    pub fn rotation(&self, pose: &Pose) -> DQuat {
        let [x, y, z] = DVec3::AXES.map(|axis| DQuat::from_axis_angle(axis, -self.tumble));
        z * x * y * DQuat::from_rotation_y(pose.theta) * DQuat::from_rotation_x(pose.phi - PI / 2.0)
    }

    /// Changes the goal, and glides there from where the camera is.
    pub fn aim(&mut self, change: impl FnOnce(&mut Goal)) {
        self.gliding = Some(self.pose());
        change(&mut self.goal);
    }

    /// Like [`Camera::aim`], but the short way round.
    pub fn aim_directly(&mut self, goal: Goal) {
        let mut pose = self.pose();
        pose.theta -= ((pose.theta - goal.theta) / TAU).round() * TAU;
        (self.gliding, self.goal) = (Some(pose), goal);
    }

    /// Whether it has yet to arrive.
    pub fn is_gliding(&self) -> bool {
        self.gliding.is_some()
    }

    /// Arrives at once.
    pub fn settle(&mut self) {
        self.gliding = None;
    }

    /// Moves on by `elapsed_ms`. The path is the same whatever the frame rate.
    pub fn advance(&mut self, elapsed_ms: f64) {
        let (Some(pose), goal) = (self.gliding, self.goal_pose()) else {
            return;
        };
        let left = (-elapsed_ms / GLIDE_MS).exp();
        let mut remaining = pose.target.distance(goal.target) * left / goal.radius;
        let mut glide = |from: f64, to: f64, unit: f64| {
            remaining += ((from - to) * left / unit).abs();
            to + (from - to) * left
        };
        let pose = Pose {
            target: goal.target.lerp(pose.target, left),
            theta: glide(pose.theta, goal.theta, 1.0),
            phi: glide(pose.phi, goal.phi, 1.0),
            radius: glide(pose.radius, goal.radius, goal.radius),
            field_of_view: glide(pose.field_of_view, goal.field_of_view, 1.0),
            perspective: glide(pose.perspective, goal.perspective, 4.0),
        };
        self.gliding = (remaining > 5e-4).then_some(pose);
    }

    /// Turns the scene about the up axis, with no glide.
    pub fn turn(&mut self, angle: f64) {
        self.goal.theta -= angle;
        if let Some(pose) = &mut self.gliding {
            pose.theta -= angle;
        }
    }

    /// Orbits as a drag does, which is measured rightwards and downwards in viewport heights.
    pub fn orbit(&mut self, drag: DVec2) {
        self.aim(|goal| {
            goal.theta -= drag.x * TAU * 0.75;
            goal.phi = (goal.phi - drag.y * TAU * 0.75).clamp(0.0, PI);
        });
    }

    /// Slides rightwards, upwards and backwards, in viewport heights at the target.
    pub fn slide(&mut self, step: DVec3) {
        let pose = self.goal_pose();
        self.look_at(
            pose.target + self.rotation(&pose) * step * 2.0 * pose.half_height(),
            pose.radius,
        );
    }

    /// Flies forwards by a share of the scene's size, through whatever is in the way.
    pub fn walk(&mut self, share: f64) {
        let size = if self.scene.is_empty() { 1.0 } else { self.scene.diagonal() };
        self.slide(DVec3::NEG_Z * share * size / (2.0 * self.goal_pose().half_height()));
    }

    /// Multiplies the distance to `point` by `factor`, keeping the point where it is on the screen.
    pub fn zoom(&mut self, factor: f64, point: DVec3) {
        // With the target at the point's depth, zooming closes in on the surface and orbiting pivots there.
        let reseat = |pose: Pose| {
            let backwards = self.rotation(&pose) * DVec3::Z;
            let shift = (point - pose.target).dot(backwards).min(pose.radius * 0.999);
            Pose {
                target: pose.target + backwards * shift,
                radius: pose.radius - shift * pose.perspective,
                ..pose
            }
        };
        let (now, goal) = (reseat(self.pose()), reseat(self.goal_pose()));
        self.goal.radius = Radius::Fixed(goal.radius * factor);
        let radius = self.goal_pose().radius;
        self.look_at(point.lerp(goal.target, radius / goal.radius), radius);
        self.gliding = Some(now);
    }

    /// Orbits `point` from now on, at the distance that it has from the camera.
    pub fn centre_on(&mut self, point: DVec3) {
        let pose = self.goal_pose();
        let nearer = (point - pose.target).dot(self.rotation(&pose) * DVec3::Z);
        self.look_at(point, pose.radius - nearer * pose.perspective);
    }

    /// Fills the view with `bounds`.
    pub fn frame(&mut self, bounds: Bounds) {
        self.look_at(bounds.centre(), self.distance_to_frame(bounds));
    }

    /// The goal that frames `bounds`, or the whole scene, whatever shape the viewport comes to have.
    pub fn goal_to_frame(&self, bounds: Option<Bounds>) -> Goal {
        let share = |bounds| self.distance_to_frame(bounds) / self.distance_to_frame(self.scene);
        let target = bounds.map_or([None; 3], |bounds| bounds.centre().to_array().map(Some));
        Goal { target, radius: Radius::Framing(bounds.map_or(1.0, share)), ..self.goal }
    }

    /// Keeps to the same part of a scene that is turned or scaled by `change`, unless it is at `home`.
    pub fn follow(&mut self, change: DMat4, home: Goal) {
        let Pose { target, radius, .. } = self.goal_pose();
        if self.goal.target != home.target {
            self.goal.target = change.transform_point3(target).to_array().map(Some);
        }
        if self.goal.radius != home.radius && matches!(self.goal.radius, Radius::Fixed(_)) {
            self.goal.radius = Radius::Fixed(radius * change.determinant().abs().cbrt());
        }
        if let Some(pose) = &mut self.gliding {
            pose.target = change.transform_point3(pose.target);
        }
    }

    /// What is near enough to be drawn. Depth that reached all that is far off would be coarse.
    pub fn reach(&self) -> Bounds {
        let Pose { target, radius, .. } = self.pose();
        let near =
            Bounds { min: target - radius * ZOOM_RANGE[1], max: target + radius * ZOOM_RANGE[1] };
        self.scene.union(self.all.intersection(near))
    }

    fn look_at(&mut self, target: DVec3, radius: f64) {
        let target = target.to_array().map(Some);
        self.aim(|goal| (goal.target, goal.radius) = (target, Radius::Fixed(radius)));
    }
}
