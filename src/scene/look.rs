//! The ways to look at a scene.

use glam::DVec4;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// What colours a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Shading {
    /// Its material, in the studio's light.
    #[default]
    Lit,
    /// Its base colour and opacity as they are.
    Unlit,
    /// Its normal in file axes.
    Normals,
    /// One plain material, lit.
    Clay,
    /// A checker laid out by its UVs.
    Checker,
    /// Clay, with the backs of faces in red.
    Backfaces,
}

/// Everything about a picture that is neither a model nor the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    /// What colours surfaces.
    pub shading: Shading,
    /// Multiplies the light.
    pub exposure: f32,
    /// Shades each triangle by its own plane.
    pub is_flat: bool,
    /// Swaps front and back.
    pub flips_normals: bool,
    /// Runs v down images instead of up.
    pub flips_v: bool,
    /// How dark the shadow on the ground is, from 0 to 1.
    pub shadow: f32,
    /// Darkens creases when the view is at rest.
    pub has_occlusion: bool,
    /// Draws a grid on the ground.
    pub has_grid: bool,
    /// Draws the axes through the origin.
    pub has_axes: bool,
    /// Cuts away every point whose dot product with this plane, in scene coordinates, is positive.
    pub section: Option<DVec4>,
}
