//! Turns a description of a picture into the steps that draw it.

use alloc::rc::Rc;
use core::cell::{Cell, RefCell};

use glam::{DMat4, DVec3};

use super::frame::{Draw, Frame, Pass, Step};
use super::gl::Gl;
use super::program::{Variant, define};
use super::target::Sheet;
use super::uniforms::Uniforms;
use super::{GpuPiece, Materials, Target};
use crate::math::length;
use crate::mesh::Primitive;
use crate::prelude::*;
use crate::scene::ground::Ground;
use crate::scene::lens::{Lens, may_see};
use crate::scene::look::{Look, Shading};
use crate::scene::pace::Sampling;
use crate::scene::paint::Batch;

const SHADOW_SIDE: u32 = 128;

/// Pieces that share a transform.
pub struct Layer {
    pub pieces: Vec<Rc<RefCell<GpuPiece>>>,
    /// From file coordinates.
    pub to_scene: DMat4,
    /// The usual distance between points, in the file's units.
    pub point_spacing: f64,
    /// For lines that mark a model: their sRGB colour and opacity.
    pub overlay: Option<[f32; 4]>,
}

impl Layer {
    /// The pieces that may be in view.
    fn seen(&self, lens: &Lens) -> impl Iterator<Item = &Rc<RefCell<GpuPiece>>> {
        let to_clip = lens.to_clip() * self.to_scene;
        self.pieces.iter().filter(move |piece| may_see(&to_clip, piece.borrow().stored.bounds))
    }
}

/// A scene's shadow, which is drawn once and kept until the scene changes.
pub struct Shadow {
    pub(super) target: Target,
    pub(super) blurred: Sheet,
    pub(super) is_drawn: Cell<bool>,
}

impl Shadow {
    pub fn new(gl: &Gl) -> Self {
        let size = [SHADOW_SIDE; 2];
        Self {
            target: Target::new(gl, size, Sampling::Multi),
            blurred: Sheet::new(gl, Gl::RGBA8, size),
            is_drawn: Cell::new(false),
        }
    }
}

/// All that one picture depends on.
pub struct Picture {
    pub layers: Vec<Layer>,
    pub lens: Lens,
    pub look: Look,
    pub ground: Ground,
    pub shadow: Option<Rc<Shadow>>,
    pub size: [u32; 2],
    pub pixel_ratio: f64,
    pub sampling: Sampling,
}

struct Planner<'a> {
    picture: &'a Picture,
    frame: Frame,
}

impl Picture {
    /// How many points, segments and triangles may be in view.
    pub fn primitives(&self) -> f64 {
        let mut count = 0.0;
        for layer in &self.layers {
            for piece in layer.seen(&self.lens).map(|piece| piece.borrow()) {
                piece.batches.iter().for_each(|batch| count += piece.primitives(batch));
            }
        }
        count
    }

    pub(super) fn plan(&self, target: Rc<Target>) -> Frame {
        let (uniforms, steps, variants) = Default::default();
        let frame =
            Frame { target, shadow: self.shadow.clone(), uniforms, steps, variants, next: 0 };
        let mut planner = Planner { picture: self, frame };
        planner.plan();
        planner.frame
    }
}

impl Planner<'_> {
    fn plan(&mut self) {
        let Picture { look, lens, ground, shadow, .. } = self.picture;
        self.add_uniforms(lens, DMat4::IDENTITY);
        if shadow.as_ref().is_some_and(|shadow| !shadow.is_drawn.get()) {
            self.resolved_pass(Pass::Silhouette, &ground.lens_from_below());
            self.add(Step::Screen(define::BLUR));
        }

        self.add(Step::Clear(Pass::Solid));
        for pass in [Pass::Solid, Pass::Fronts, Pass::Backs] {
            self.pass(pass, lens);
        }
        if look.has_grid || shadow.is_some() {
            let [x, z, cells] = if look.has_grid { ground.grid() } else { [0.0; 3] };
            self.decal(
                define::GROUND,
                ground.to_scene(),
                [x as f32, z as f32, cells as f32, look.shadow],
            );
        }
        if look.has_axes {
            self.decal(define::AXES, ground.axes_to_scene(), [0.0; 4]);
        }
        self.pass(Pass::Decal, lens);
        self.add(Step::Resolve(Pass::Solid));
        if look.has_occlusion {
            self.add(Step::Screen(define::OCCLUSION));
        }

        let solid_steps = self.frame.steps.len();
        if self.resolved_pass(Pass::GlassSum, lens) {
            self.resolved_pass(Pass::GlassNearest, lens);
            self.add(Step::Screen(define::COMPOSITE));
        } else {
            self.frame.steps.truncate(solid_steps);
        }
        self.add(Step::Finish);
    }

    fn add(&mut self, step: Step) {
        if let Step::Draw(Draw { variant, .. }) | Step::Screen(variant) = step
            && !self.frame.variants.contains(&variant)
        {
            self.frame.variants.push(variant);
        }
        self.frame.steps.push(step);
    }

    fn add_uniforms(&mut self, lens: &Lens, to_scene: DMat4) -> usize {
        let Picture { look, size, pixel_ratio, sampling, .. } = self.picture;
        self.frame.uniforms.push(Uniforms::new(
            lens,
            look,
            sampling.drawn_size(*size),
            pixel_ratio * sampling.scale(),
            to_scene,
        ));
        self.frame.uniforms.len() - 1
    }

    fn decal(&mut self, variant: Variant, to_scene: DMat4, detail: [f32; 4]) {
        let uniforms = self.add_uniforms(&self.picture.lens, to_scene);
        self.frame.uniforms[uniforms].detail = detail;
        self.add(Step::Draw(Draw { pass: Pass::Decal, variant, uniforms, geometry: None }));
    }

    /// Clears, draws and resolves, and tells whether there was anything to draw.
    fn resolved_pass(&mut self, pass: Pass, lens: &Lens) -> bool {
        self.add(Step::Clear(pass));
        let before = self.frame.steps.len();
        self.pass(pass, lens);
        self.add(Step::Resolve(pass));
        self.frame.steps.len() > before + 1
    }

    fn pass(&mut self, pass: Pass, lens: &Lens) {
        let layers = &self.picture.layers;
        let has_lines = |layer: &Layer| {
            layer.pieces.iter().any(|piece| piece.borrow().stored.primitive != Primitive::Triangles)
        };
        let face_push = if layers.iter().any(has_lines) {
            (self.picture.pixel_ratio * self.picture.sampling.scale()) as f32
        } else {
            0.0
        };
        for layer in layers.iter().filter(|layer| layer.overlay.is_some() == (pass == Pass::Decal))
        {
            let origin =
                layer.pieces.first().map_or(DVec3::ZERO, |piece| piece.borrow().stored.origin);
            let to_scene = layer.to_scene * DMat4::from_translation(origin);
            let uniforms = self.add_uniforms(lens, to_scene);
            let own = &mut self.frame.uniforms[uniforms];
            own.detail = layer.overlay.unwrap_or_default();
            own.point_spacing =
                (layer.point_spacing * length((lens.view * to_scene.x_axis).truncate())) as f32;
            own.depth_push = face_push;
            for shared in layer.seen(lens) {
                let piece = shared.borrow();
                let Some(materials) = &piece.materials else { continue };
                for batch in &piece.batches {
                    if let Some(variant) = self.variant(pass, &piece, batch, materials) {
                        let geometry = Some((shared.clone(), *batch, materials.clone()));
                        self.add(Step::Draw(Draw { pass, variant, uniforms, geometry }));
                    }
                }
            }
        }
    }

    /// The shader for a batch, if the pass draws it.
    fn variant(
        &self,
        pass: Pass,
        piece: &GpuPiece,
        batch: &Batch,
        materials: &Materials,
    ) -> Option<Variant> {
        let look = &self.picture.look;
        let (shading, drawn_roles) = match (pass, look.shading) {
            (Pass::Silhouette, _) => (define::SILHOUETTE, 0),
            (Pass::Decal, _) => (define::OVERLAY, 0),
            (_, Shading::Lit) => (define::LIT, u32::MAX),
            (_, Shading::Unlit) => (define::UNLIT, define::COLOUR_MAP | define::OPACITY_MAP),
            (_, Shading::Normals) => (define::NORMALS, 0),
            (_, Shading::Clay) => (define::CLAY, 0),
            (_, Shading::Checker) => (define::CHECKER | define::UVS, 0),
            (_, Shading::Backfaces) => (define::BACKFACES, 0),
        };
        let shows_materials = drawn_roles != 0;
        let roles = materials.roles(batch.textures) & drawn_roles;
        let is_translucent = batch.is_translucent && shows_materials;
        let is_glass_pass = matches!(pass, Pass::GlassSum | Pass::GlassNearest);
        let is_culled =
            piece.stored.primitive == Primitive::Triangles && !self.picture.lens.is_deep();
        let is_drawn = match pass {
            Pass::Solid => !is_translucent && !is_culled,
            Pass::Fronts | Pass::Backs => !is_translucent && is_culled,
            Pass::GlassSum | Pass::GlassNearest => {
                is_translucent || roles & define::OPACITY_MAP != 0
            }
            Pass::Decal | Pass::Silhouette => true,
        };
        let flags = [
            (roles != 0, define::UVS),
            // A texture holds all that vertex colours beside it would say.
            (
                piece.has_vertex_colours && shows_materials && roles & define::COLOUR_MAP == 0,
                define::VERTEX_COLOURS,
            ),
            (piece.stored.primitive == Primitive::Points, define::POINTS),
            (piece.stored.primitive == Primitive::Lines, define::LINES),
            (is_glass_pass, define::GLASS),
            (look.section.is_some(), define::SECTION),
            (shading == define::LIT && materials.has_rare_finish, define::RARE_FINISH),
            (roles != 0 && materials.needs_conversion(batch.textures), define::CONVERSION),
            (self.picture.lens.is_deep() && pass != Pass::Silhouette, define::DEEP),
        ];
        is_drawn.then(|| {
            flags
                .iter()
                .filter(|(is_on, _)| *is_on)
                .fold(shading | roles, |variant, (_, flag)| variant | flag)
        })
    }
}
