//! The shaders' variants, and the source of each.

use std::fmt::Debug;

use crate::mesh::Primitive;
use crate::scene::look::Shading;
use crate::scene::surface::GREY_SPREAD;
use crate::scene::texturing::{
    LEAST_OPENNESS, LUMINANCE, RELIEF_HEIGHT, ROLES, Role, STEEPEST_RELIEF,
};

/// The shaders' sources, which `build.rs` has stripped of comments.
macro_rules! glsl {
    ($($file:literal),*) => { concat!($(include_str!(concat!(env!("OUT_DIR"), "/", $file))),*) };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Surface(SurfaceVariant),
    Ground,
    Axes,
    Composite,
    Blur,
    Occlusion,
}

/// What gives a surface its colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fill {
    Shaded(Shading),
    Overlay,
    Silhouette,
}

impl Default for Fill {
    fn default() -> Self {
        Self::Shaded(Shading::default())
    }
}

/// The default is that of plain, lit triangles.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct SurfaceVariant {
    pub fill: Fill,
    pub primitive: Primitive,
    /// By [`Role`], whether it reads a texture.
    pub maps: [bool; ROLES],
    /// Some texels are stored otherwise than the shader wants them.
    pub needs_conversion: bool,
    /// Some map is clamped.
    pub has_stamps: bool,
    /// Some material has its scale and offset in the table of materials.
    pub has_placements: bool,
    pub has_vertex_colours: bool,
    /// Some material glows, or has a sheen or a varnish.
    pub has_rare_finish: bool,
    pub is_glass: bool,
    pub is_sectioned: bool,
    /// It writes logarithmic depth.
    pub is_deep: bool,
}

/// A Rust variant's name as GLSL has it.
fn macro_name(variant: impl Debug) -> String {
    format!("{variant:?}").to_ascii_uppercase()
}

impl SurfaceVariant {
    fn defines(&self) -> Vec<String> {
        let fill = match self.fill {
            Fill::Shaded(shading) => macro_name(shading),
            Fill::Overlay => "OVERLAY".into(),
            Fill::Silhouette => "SILHOUETTE".into(),
        };
        let flags = [
            ("UVS", self.maps.contains(&true) || self.fill == Fill::Shaded(Shading::Checker)),
            ("CONVERSION", self.needs_conversion),
            ("STAMPS", self.has_stamps),
            ("PLACEMENTS", self.has_placements),
            ("VERTEX_COLOURS", self.has_vertex_colours),
            ("RARE_FINISH", self.has_rare_finish),
            ("GLASS", self.is_glass),
            ("SECTION", self.is_sectioned),
            ("DEEP", self.is_deep),
        ];
        let mut defines = vec![fill, macro_name(self.primitive)];
        defines.extend(flags.iter().filter(|(_, is_on)| *is_on).map(|&(name, _)| name.into()));
        let roles = Role::all().filter(|&role| self.maps[role as usize]);
        defines.extend(roles.map(|role| format!("{}_MAP {}", macro_name(role), role as u32)));
        defines
    }
}

impl Variant {
    /// The vertex and the fragment shader.
    pub fn sources(&self) -> [String; 2] {
        const SURFACE: [&str; 2] = [
            glsl!("materials.glsl", "surface.vert"),
            glsl!("materials.glsl", "studio.glsl", "maps.glsl", "surface.frag"),
        ];
        const GROUND: [&str; 2] = [glsl!("ground.vert"), glsl!("ground.frag")];
        const SCREEN: [&str; 2] = [glsl!("screen.vert"), glsl!("screen.frag")];
        let (defines, bodies) = match self {
            Self::Surface(surface) => (surface.defines(), SURFACE),
            Self::Ground => (vec![], GROUND),
            Self::Axes => (vec!["AXES".into()], GROUND),
            Self::Composite => (vec!["COMPOSITE".into()], SCREEN),
            Self::Blur => (vec!["BLUR".into()], SCREEN),
            Self::Occlusion => (vec!["OCCLUSION".into()], SCREEN),
        };
        let defines: String = defines.iter().map(|define| format!("#define {define}\n")).collect();
        let [red, green, blue] = LUMINANCE;
        let head = format!(
            "#version 300 es\n{defines}\
            #define ROLES {ROLES}\n\
            #define LUMINANCE vec3({red}, {green}, {blue})\n\
            #define GREY_SPREAD float({GREY_SPREAD})\n\
            #define RELIEF_HEIGHT float({RELIEF_HEIGHT})\n\
            #define STEEPEST_RELIEF float({STEEPEST_RELIEF})\n\
            #define LEAST_OPENNESS float({LEAST_OPENNESS})\n"
        );
        bodies.map(|body| [&head, glsl!("common.glsl"), body].concat())
    }
}
