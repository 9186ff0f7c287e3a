//! What the shaders know of the view.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DMat4, DVec4};

use crate::scene::lens::Lens;
use crate::scene::look::Look;

/// Laid out as `Scene` in `common.glsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Uniforms {
    to_view: [f32; 16],
    normal_to_view: [f32; 16],
    projection: [f32; 16],
    pub pivot: [f32; 4],
    section: [f32; 4],
    pub detail: [f32; 4],
    viewport: [f32; 2],
    w_range: [f32; 2],
    perspective: f32,
    exposure: f32,
    pixel_ratio: f32,
    pub point_spacing: f32,
    /// How far faces are pushed away, in pixels of their own slope, so that lines on them show.
    pub depth_push: f32,
    is_deep: u32,
    is_flat: u32,
    flips_normals: u32,
    flips_v: u32,
    pub is_nearest_layer: u32,
    /// Not for the shaders: 1 if the transform swaps the front and back of faces.
    pub is_mirrored: u32,
    padding: u32,
}

fn narrow(matrix: DMat4) -> [f32; 16] {
    matrix.as_mat4().to_cols_array()
}

impl Uniforms {
    /// For drawing what `to_scene` places.
    pub fn new(
        lens: &Lens,
        look: &Look,
        size: [u32; 2],
        pixel_ratio: f64,
        to_scene: DMat4,
    ) -> Self {
        let to_view = lens.view * to_scene;
        let normal_to_view = DMat3::from_mat4(to_view).inverse().transpose();
        let section = lens.view.inverse().transpose() * look.section.unwrap_or(DVec4::ZERO);
        Self {
            to_view: narrow(to_view),
            normal_to_view: narrow(DMat4::from_mat3(
                normal_to_view * (1.0 / normal_to_view.x_axis.length()),
            )),
            projection: narrow(lens.projection),
            section: section.normalize_or_zero().as_vec4().to_array(),
            viewport: size.map(|side| side as f32),
            w_range: lens.w_range.map(|w| w as f32),
            perspective: lens.perspective as f32,
            exposure: look.exposure,
            pixel_ratio: pixel_ratio as f32,
            is_deep: lens.is_deep().into(),
            is_flat: look.is_flat.into(),
            flips_normals: look.flips_normals.into(),
            flips_v: look.flips_v.into(),
            is_mirrored: (DMat3::from_mat4(to_scene).determinant() < 0.0).into(),
            ..Self::default()
        }
    }

    /// How many times `widen` in `common.glsl` expects each line to be drawn.
    pub fn line_copies(&self) -> i32 {
        (self.pixel_ratio.ceil() as i32).pow(2)
    }
}
