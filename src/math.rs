//! The functions on floats that `core` lacks. In a browser they are its own, which cost no download.

use glam::{DQuat, DVec3, Vec3A};
#[cfg(target_arch = "wasm32")]
pub use js_sys::Math::{ceil, cos, floor, log10, pow, round, sin, sqrt, tan};
#[cfg(not(target_arch = "wasm32"))]
pub use libm::{ceil, cos, floor, log10, pow, round, sin, sqrt, tan};

// Without `std`, glam brings software for each of the rest.

/// A turn about a unit `axis`.
pub fn turn(axis: DVec3, angle: f64) -> DQuat {
    DQuat::from_vec4((axis * sin(angle / 2.0)).extend(cos(angle / 2.0)))
}

pub fn length(vector: DVec3) -> f64 {
    sqrt(vector.length_squared())
}

/// The unit vector, or zero for one that has no direction.
pub fn direction(vector: DVec3) -> DVec3 {
    let scale = length(vector).recip();
    if scale > 0.0 && scale < f64::INFINITY { vector * scale } else { DVec3::ZERO }
}

/// The root of each lane.
#[inline(always)]
pub fn roots(vector: Vec3A) -> Vec3A {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return core::arch::wasm32::f32x4_sqrt(vector.into()).into();
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    vector.sqrt()
}
