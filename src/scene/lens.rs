//! From the scene to the screen and back.
//!
//! View space has its origin at the camera's target and the camera's distance as its unit, so the
//! numbers that reach the GPU are near 1 whatever the model's size or place. One formula covers
//! perspective, orthographic and all between: w = 1 - z * perspective.

use glam::{DMat4, DVec2, DVec3, DVec4};

use super::camera::Camera;
use crate::mesh::Bounds;

/// The near plane is no closer to the eye than this share of the target's distance.
const NEAREST: f64 = 0.002;
/// Past this ratio of far to near, 24 bits of ordinary depth no longer part distant surfaces.
const DEEPEST_ORDINARY: f64 = 2000.0;

/// A camera's view of a box.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// Scene to view space.
    pub view: DMat4,
    /// View to clip space.
    pub projection: DMat4,
    /// See [`Pose::perspective`](super::camera::Pose::perspective).
    pub perspective: f64,
    /// w at the near and the far plane.
    pub w_range: [f64; 2],
}

impl Lens {
    /// Fits the near and far planes around `extent`.
    pub fn new(camera: &Camera, extent: Bounds) -> Self {
        let pose = camera.pose();
        let view = DMat4::from_scale(DVec3::splat(1.0 / pose.radius))
            * DMat4::from_quat(camera.rotation(&pose).conjugate())
            * DMat4::from_translation(-pose.target);
        let seen = if extent.is_empty() {
            Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE }
        } else {
            transform(extent, &view)
        };
        let slack = 0.01 * seen.diagonal() + 1e-6;
        let w = |z: f64| 1.0 - z * pose.perspective;
        let near = (seen.max.z + slack).min((1.0 - NEAREST) / pose.perspective);
        let far = seen.min.z.min(near) - slack;
        let slope = (w(far) + w(near)) / (far - near);
        let focal = pose.radius / pose.half_height();
        let projection = DMat4::from_cols(
            DVec4::X * focal / camera.aspect,
            DVec4::Y * focal,
            DVec4::new(0.0, 0.0, slope, -pose.perspective),
            DVec4::new(0.0, 0.0, w(far) - slope * far, 1.0),
        );
        Self { view, projection, perspective: pose.perspective, w_range: [w(near), w(far)] }
    }

    /// Whether depth must be logarithmic.
    pub fn is_deep(&self) -> bool {
        self.w_range[1] > self.w_range[0] * DEEPEST_ORDINARY
    }

    /// Scene to clip space.
    pub fn to_clip(&self) -> DMat4 {
        self.projection * self.view
    }

    /// The point in the scene that is at `screen` (-1 to 1, y up) and as far away as the target.
    pub fn at_target_depth(&self, screen: DVec2) -> DVec3 {
        let scale = DVec2::new(self.projection.x_axis.x, self.projection.y_axis.y);
        self.view.inverse().transform_point3((screen / scale).extend(0.0))
    }
}

/// The box around a transformed box.
pub fn transform(bounds: Bounds, matrix: &DMat4) -> Bounds {
    if bounds.is_empty() {
        return bounds;
    }
    bounds.corners().into_iter().map(|corner| matrix.transform_point3(corner)).collect()
}

/// One bit for each side of the view that a point in clip space is outside of: left, right, bottom,
/// top and near.
pub fn outcode(clip: DVec4) -> u8 {
    let DVec4 { x, y, z, w } = clip;
    u8::from(x < -w)
        | u8::from(x > w) << 1
        | u8::from(y < -w) << 2
        | u8::from(y > w) << 3
        | u8::from(z < -w) << 4
}

/// Whether any of a box may be in view.
pub fn may_see(to_clip: &DMat4, bounds: Bounds) -> bool {
    bounds
        .corners()
        .into_iter()
        .fold(u8::MAX, |shared, corner| shared & outcode(*to_clip * corner.extend(1.0)))
        == 0
}
