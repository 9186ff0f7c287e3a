//! Turns a description of a picture into the steps that draw it.

use std::cell::Cell;
use std::rc::Rc;

use glam::{DMat4, DVec3};

use super::frame::{Draw, Frame, Step};
use super::gl::Gl;
use super::pass::{Content, Output, Pass};
use super::target::RenderTexture;
use super::uniforms::Uniforms;
use super::variant::{Fill, SurfaceVariant, Variant};
use super::{GpuPiece, Materials, SharedPiece, Target};
use crate::mesh::Primitive;
use crate::scene::ground::Ground;
use crate::scene::lens::{Lens, may_see};
use crate::scene::look::{Look, Shading};
use crate::scene::pace::Antialiasing;
use crate::scene::paint::Batch;
use crate::scene::texturing::{ROLES, Role};

const SHADOW_SIDE: u32 = 128;

/// Pieces that share a transform.
pub struct Layer {
    pub pieces: Vec<SharedPiece>,
    /// From file coordinates.
    pub to_scene: DMat4,
    pub kind: LayerKind,
}

#[derive(Clone, Copy)]
pub enum LayerKind {
    /// With the usual distance between its points, in the file's units.
    Model { point_spacing: f64 },
    /// Lines and points that mark a model, with their sRGB colour and opacity.
    Overlay { colour: [f32; 4] },
}

impl Layer {
    /// The pieces that may be in view.
    fn seen(&self, lens: &Lens) -> impl Iterator<Item = &SharedPiece> {
        let to_clip = lens.to_clip() * self.to_scene;
        self.pieces.iter().filter(move |piece| may_see(&to_clip, piece.borrow().stored.bounds))
    }
}

/// A scene's shadow, which is drawn once and kept until the scene changes.
pub struct Shadow {
    pub(super) target: Target,
    pub(super) blurred: RenderTexture,
    pub(super) is_drawn: Cell<bool>,
}

impl Shadow {
    pub fn new(gl: &Gl) -> Self {
        let size = [SHADOW_SIDE; 2];
        Self {
            target: Target::new(gl, size, Antialiasing::Multi),
            blurred: RenderTexture::new(gl, Gl::RGBA8, size),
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
    pub antialiasing: Antialiasing,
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
            self.resolved_pass(Pass::SILHOUETTE, &ground.lens_from_below());
            self.add(Step::Screen(Pass::BLUR, Variant::Blur));
        }

        self.add(Step::Clear(Pass::SOLID));
        // From above, everything is in front of the ground. Depth alone cannot tell that of a floor.
        let [x, z, cells] =
            if look.has_grid { ground.grid().map(|value| value as f32) } else { [0.0; 3] };
        if look.has_grid || shadow.is_some() {
            self.decal(
                Pass::GROUND_TOP,
                Variant::Ground,
                ground.to_scene(),
                [x, z, cells, look.shadow],
            );
        }
        for pass in [Pass::SOLID, Pass::FRONTS, Pass::BACKS] {
            self.pass(pass, lens);
        }
        if look.has_grid {
            self.decal(
                Pass::GROUND_UNDERSIDE,
                Variant::Ground,
                ground.to_scene(),
                [x, z, cells, 0.0],
            );
        }
        if look.has_axes {
            self.decal(Pass::DECAL, Variant::Axes, ground.axes_to_scene(), [0.0; 4]);
        }
        self.pass(Pass::DECAL, lens);
        self.add(Step::Resolve(Output::Solid));
        if look.has_occlusion {
            self.add(Step::Screen(Pass::OCCLUSION, Variant::Occlusion));
        }

        let solid_steps = self.frame.steps.len();
        if self.resolved_pass(Pass::GLASS_SUM, lens) {
            self.resolved_pass(Pass::GLASS_NEAREST, lens);
            self.add(Step::Screen(Pass::COMPOSITE, Variant::Composite));
        } else {
            self.frame.steps.truncate(solid_steps);
        }
        self.add(Step::Downsample);
    }

    fn add(&mut self, step: Step) {
        if let Step::Draw(Draw { variant, .. }) | Step::Screen(_, variant) = step
            && !self.frame.variants.contains(&variant)
        {
            self.frame.variants.push(variant);
        }
        self.frame.steps.push(step);
    }

    fn add_uniforms(&mut self, lens: &Lens, to_scene: DMat4) -> usize {
        let Picture { look, size, pixel_ratio, antialiasing, .. } = self.picture;
        let (size, pixel_ratio) =
            (antialiasing.drawn_size(*size), pixel_ratio * antialiasing.scale());
        self.frame.uniforms.push(Uniforms::new(lens, look, size, pixel_ratio, to_scene));
        self.frame.uniforms.len() - 1
    }

    fn decal(&mut self, pass: Pass, variant: Variant, to_scene: DMat4, detail: [f32; 4]) {
        let uniforms = self.add_uniforms(&self.picture.lens, to_scene);
        self.frame.uniforms[uniforms].detail = detail;
        self.add(Step::Draw(Draw { pass, variant, uniforms, geometry: None }));
    }

    /// Clears, draws and resolves, and tells whether there was anything to draw.
    fn resolved_pass(&mut self, pass: Pass, lens: &Lens) -> bool {
        self.add(Step::Clear(pass));
        let before = self.frame.steps.len();
        self.pass(pass, lens);
        self.add(Step::Resolve(pass.output));
        self.frame.steps.len() > before + 1
    }

    fn pass(&mut self, pass: Pass, lens: &Lens) {
        let layers = &self.picture.layers;
        let has_lines = |layer: &Layer| {
            layer.pieces.iter().any(|piece| piece.borrow().stored.primitive != Primitive::Triangles)
        };
        let face_push = if layers.iter().any(has_lines) {
            (self.picture.pixel_ratio * self.picture.antialiasing.scale()) as f32
        } else {
            0.0
        };
        let is_overlay = |layer: &Layer| matches!(layer.kind, LayerKind::Overlay { .. });
        for layer in
            layers.iter().filter(|layer| is_overlay(layer) == (pass.content == Content::Overlays))
        {
            let origin =
                layer.pieces.first().map_or(DVec3::ZERO, |piece| piece.borrow().stored.origin);
            let to_scene = layer.to_scene * DMat4::from_translation(origin);
            // The camera's target, in the terms of the pieces' positions.
            let pivot = (lens.view * to_scene).inverse().w_axis.truncate().as_vec3();
            let uniforms =
                self.add_uniforms(lens, to_scene * DMat4::from_translation(pivot.into()));
            let own = &mut self.frame.uniforms[uniforms];
            own.pivot = pivot.extend(0.0).into();
            match layer.kind {
                LayerKind::Overlay { colour } => own.detail = colour,
                LayerKind::Model { point_spacing } => {
                    let scale = (lens.view * to_scene.x_axis).truncate().length();
                    own.point_spacing = (point_spacing * scale) as f32;
                }
            }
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
        let Picture { look, lens, .. } = self.picture;
        let fill = match pass.content {
            Content::Silhouettes => Fill::Silhouette,
            Content::Overlays => Fill::Overlay,
            _ => Fill::Shaded(look.shading),
        };
        let is_lit = fill == Fill::Shaded(Shading::Lit);
        let shows_materials = is_lit || fill == Fill::Shaded(Shading::Unlit);
        let (roles, mut maps) = (materials.roles(batch.textures), [false; ROLES]);
        for role in Role::all() {
            let shows = is_lit || (shows_materials && matches!(role, Role::Colour | Role::Opacity));
            maps[role as usize] = shows && roles[role as usize];
        }
        let primitive = piece.stored.primitive;
        let is_translucent = batch.is_translucent && shows_materials;
        let is_culled = primitive == Primitive::Triangles && !lens.is_deep();
        let is_drawn = match pass.content {
            Content::Opaque => !is_translucent && is_culled == pass.cull.is_some(),
            Content::Glass => is_translucent || maps[Role::Opacity as usize],
            _ => true,
        };
        let samples_any =
            |test| maps.contains(&true) && materials.samples_any(batch.textures, test);
        is_drawn.then(|| {
            Variant::Surface(SurfaceVariant {
                fill,
                primitive,
                maps,
                needs_conversion: samples_any(|sampling| sampling.conversion != 0.0),
                has_stamps: samples_any(|sampling| sampling.clamps != 0),
                has_placements: maps.contains(&true) && materials.has_placements,
                // A texture holds all that vertex colours beside it would say.
                has_vertex_colours: piece.has_vertex_colours()
                    && shows_materials
                    && !maps[Role::Colour as usize],
                has_rare_finish: is_lit && materials.has_rare_finish,
                is_glass: pass.content == Content::Glass,
                is_sectioned: look.section.is_some(),
                is_deep: lens.is_deep() && fill != Fill::Silhouette,
            })
        })
    }
}
