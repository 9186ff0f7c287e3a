//! The passes of a frame, each with all the GPU's state that it depends on.

use super::Gl;
use super::uniforms::Uniforms;

/// What a pass draws into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Solid,
    /// See-through surfaces, added up.
    GlassSum,
    /// See-through surfaces, of which the nearest stays.
    GlassNearest,
    /// The solid things once they are resolved.
    Picture,
    /// The model from below.
    Silhouette,
    /// The silhouette, blurred.
    Shadow,
}

/// What a pass draws.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Opaque,
    Glass,
    /// The ground, the axes and lines that mark a model.
    Overlays,
    /// Every surface, by its depth alone.
    Silhouettes,
    /// One triangle over the whole output.
    Screen,
}

/// The factors for the source's and the destination's colour, and then for their alpha.
type Blend = [u32; 4];
const ADD: Blend = [Gl::ONE; 4];
const OVER: Blend = [Gl::ONE, Gl::ONE_MINUS_SRC_ALPHA, Gl::ONE, Gl::ONE_MINUS_SRC_ALPHA];
const MULTIPLY: Blend = [Gl::ZERO, Gl::SRC_COLOR, Gl::ZERO, Gl::ONE];

#[derive(Clone, Copy, PartialEq)]
pub struct Pass {
    pub output: Output,
    pub content: Content,
    /// The side of faces that is left out.
    pub cull: Option<u32>,
    /// A pass that blends writes no depth.
    blend: Option<Blend>,
    /// How far faces are pushed away, on top of [`Uniforms::depth_push`].
    depth_bias: Option<f32>,
}

impl Pass {
    const fn new(output: Output, content: Content, blend: Option<Blend>) -> Self {
        Self { output, content, cull: None, blend, depth_bias: None }
    }

    /// Solid things that have no sides, or whose shader writes depth.
    pub const SOLID: Self = Self::new(Output::Solid, Content::Opaque, None);
    pub const FRONTS: Self = Self { cull: Some(Gl::BACK), depth_bias: Some(0.0), ..Self::SOLID };
    pub const BACKS: Self = Self { cull: Some(Gl::FRONT), depth_bias: Some(0.25), ..Self::SOLID };
    pub const DECAL: Self = Self::new(Output::Solid, Content::Overlays, Some(OVER));
    pub const GROUND_TOP: Self = Self { cull: Some(Gl::BACK), ..Self::DECAL };
    pub const GROUND_UNDERSIDE: Self = Self { cull: Some(Gl::FRONT), ..Self::DECAL };
    pub const OCCLUSION: Self = Self::new(Output::Picture, Content::Screen, Some(MULTIPLY));
    pub const GLASS_SUM: Self = Self::new(Output::GlassSum, Content::Glass, Some(ADD));
    pub const GLASS_NEAREST: Self = Self::new(Output::GlassNearest, Content::Glass, None);
    pub const COMPOSITE: Self = Self::new(Output::Picture, Content::Screen, Some(OVER));
    pub const SILHOUETTE: Self = Self::new(Output::Silhouette, Content::Silhouettes, None);
    pub const BLUR: Self = Self::new(Output::Shadow, Content::Screen, None);

    /// Sets all of its state but the framebuffer, since other frames may have run in between.
    pub fn apply(&self, gl: &Gl, uniforms: &Uniforms) {
        let enable =
            |capability, is_on| if is_on { gl.enable(capability) } else { gl.disable(capability) };
        enable(Gl::CULL_FACE, self.cull.is_some());
        gl.cull_face(self.cull.unwrap_or(Gl::BACK));
        gl.front_face(if uniforms.is_mirrored == 0 { Gl::CCW } else { Gl::CW });
        let push = self.depth_bias.map_or(0.0, |bias| uniforms.depth_push + bias);
        gl.polygon_offset(push, 16.0 * push);
        gl.depth_mask(self.blend.is_none());
        enable(Gl::BLEND, self.blend.is_some());
        if let Some([source, destination, source_alpha, destination_alpha]) = self.blend {
            gl.blend_func_separate(source, destination, source_alpha, destination_alpha);
        }
    }
}
