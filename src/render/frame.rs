//! A planned picture, and the running of its steps.

use alloc::rc::Rc;
use core::cell::RefCell;

use super::gl::Gl;
use super::plan::Shadow;
use super::program::{Variant, define};
use super::uniforms::Uniforms;
use super::{GpuPiece, Materials, Renderer, Target};
use crate::prelude::*;
use crate::scene::paint::Batch;

/// The GPU's state for one kind of drawing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// Solid faces that look at the camera.
    Fronts,
    /// The other solid faces, pushed away a little.
    Backs,
    /// Solid things, whichever way they face.
    Solid,
    /// Blended over the solid things.
    Decal,
    /// See-through surfaces, added up.
    GlassSum,
    /// See-through surfaces, of which the nearest stays.
    GlassNearest,
    /// The model from below, for its shadow.
    Silhouette,
}

pub struct Draw {
    pub pass: Pass,
    pub variant: Variant,
    /// Index into [`Frame::uniforms`].
    pub uniforms: usize,
    /// Nothing for the ground and the axes, which the shader makes.
    pub geometry: Option<(Rc<RefCell<GpuPiece>>, Batch, Rc<Materials>)>,
}

pub enum Step {
    /// Clears what a pass draws into.
    Clear(Pass),
    Draw(Draw),
    /// Turns what a pass drew into a texture.
    Resolve(Pass),
    /// A pass over the whole picture.
    Screen(Variant),
    /// Brings the picture to its final size.
    Finish,
}

pub struct Frame {
    pub target: Rc<Target>,
    pub(super) shadow: Option<Rc<Shadow>>,
    pub(super) uniforms: Vec<Uniforms>,
    pub(super) steps: Vec<Step>,
    pub(super) variants: Vec<Variant>,
    pub(super) next: usize,
}

/// What is already set, within one run of steps.
#[derive(Default)]
struct Current {
    pass: Option<(Pass, usize)>,
    variant: Variant,
    textures: Option<(*const Materials, u32)>,
}

impl Frame {
    pub fn is_done(&self) -> bool {
        self.next == self.steps.len()
    }

    /// Runs steps until they have cost `allowance`, or all are done, and gives what they cost.
    pub(super) fn run(&mut self, renderer: &Renderer, allowance: f64) -> f64 {
        let (mut current, mut spent) = (Current::default(), 0.0);
        while let Some(step) = self.steps.get(self.next) {
            if spent >= allowance && matches!(step, Step::Draw(_)) {
                break;
            }
            spent += match step {
                Step::Draw(draw) => self.draw(renderer, draw, &mut current),
                _ => {
                    current = Current::default();
                    self.process(renderer, step)
                }
            };
            self.next += 1;
        }
        spent
    }

    /// Makes the picture show the solid things that are drawn so far, if that is what is under way.
    pub fn resolve_early(&self, renderer: &Renderer) -> bool {
        let is_under_way = matches!(
            self.steps[self.next],
            Step::Draw(Draw { pass: Pass::Solid | Pass::Fronts | Pass::Backs, .. })
        );
        if is_under_way {
            self.target.solid.resolve(&renderer.gl);
            self.target.finish(&renderer.gl);
        }
        is_under_way
    }

    fn process(&self, renderer: &Renderer, step: &Step) -> f64 {
        let (gl, target) = (&renderer.gl, &self.target);
        match (step, &self.shadow) {
            (&Step::Clear(pass), _) => {
                self.enter(gl, pass, &self.uniforms[0]);
                let has_own_depth = matches!(pass, Pass::Solid | Pass::Silhouette);
                gl.clear(
                    Gl::COLOR_BUFFER_BIT | if has_own_depth { Gl::DEPTH_BUFFER_BIT } else { 0 },
                );
            }
            (Step::Resolve(Pass::Silhouette), Some(shadow)) => shadow.target.solid.resolve(gl),
            (Step::Resolve(pass @ (Pass::GlassSum | Pass::GlassNearest)), _) => {
                target.glass(gl)[usize::from(*pass == Pass::GlassNearest)].resolve(gl);
            }
            (Step::Resolve(_), _) => target.solid.resolve(gl),
            (Step::Finish, _) => target.finish(gl),
            (&Step::Screen(variant), _) => self.screen(renderer, variant),
            (Step::Draw(_), _) => {}
        }
        // The simplest frame has three such steps, and they stand for its pixels' cost.
        target.sampling.cost(0.0, f64::from(target.size[0] * target.size[1]) / 3.0)
    }

    fn screen(&self, renderer: &Renderer, variant: Variant) {
        let Renderer { gl, samplers, .. } = renderer;
        let mut sheet = &self.target.solid.sheet;
        set(gl, Gl::BLEND, variant != define::BLUR);
        if let (define::BLUR, Some(shadow)) = (variant, &self.shadow) {
            shadow.target.solid.sheet.texture.bind(gl, 0, &samplers.smooth);
            sheet = &shadow.blurred;
            shadow.is_drawn.set(true);
        } else if variant == define::OCCLUSION {
            let depth = self.target.copy_depth(gl);

            depth.texture.bind(gl, 0, &samplers.exact);
            gl.blend_func_separate(Gl::ZERO, Gl::SRC_COLOR, Gl::ZERO, Gl::ONE);
        } else {
            let glass = self.target.glass(gl);
            glass[0].sheet.texture.bind(gl, 0, &samplers.exact);
            glass[1].sheet.texture.bind(gl, 1, &samplers.exact);
            gl.blend_func_separate(
                Gl::ONE,
                Gl::ONE_MINUS_SRC_ALPHA,
                Gl::ONE,
                Gl::ONE_MINUS_SRC_ALPHA,
            );
        }
        gl.bind_framebuffer(Gl::FRAMEBUFFER, sheet.framebuffer.get());
        gl.viewport(0, 0, sheet.size[0] as i32, sheet.size[1] as i32);
        set(gl, Gl::CULL_FACE, false);
        renderer.set_uniforms(&self.uniforms[0]);
        renderer.programs.activate(gl, variant);
        gl.bind_vertex_array(None);
        gl.draw_arrays_instanced(Gl::TRIANGLES, 0, 3, 1);
    }

    fn draw(&self, renderer: &Renderer, draw: &Draw, current: &mut Current) -> f64 {
        let (gl, uniforms) = (&renderer.gl, &self.uniforms[draw.uniforms]);
        if current.pass.replace((draw.pass, draw.uniforms)) != Some((draw.pass, draw.uniforms)) {
            self.enter(gl, draw.pass, uniforms);
            let mut uniforms = *uniforms;
            uniforms.is_nearest_layer = (draw.pass == Pass::GlassNearest).into();
            renderer.set_uniforms(&uniforms);
        }
        if core::mem::replace(&mut current.variant, draw.variant) != draw.variant {
            renderer.programs.activate(gl, draw.variant);
        }
        let Some((piece, batch, materials)) = &draw.geometry else {
            self.draw_ground(renderer, draw.variant, uniforms);
            current.textures = None;
            return 0.0;
        };
        let textures = Some((Rc::as_ptr(materials), batch.textures));
        if core::mem::replace(&mut current.textures, textures) != textures {
            materials.bind(gl, &renderer.samplers, batch.textures);
        }
        let piece = piece.borrow();
        piece.draw(gl, batch.indices, uniforms.line_copies());
        let share = if matches!(draw.pass, Pass::Fronts | Pass::Backs) { 0.5 } else { 1.0 };
        self.target.sampling.cost(piece.primitives(batch) * share, 0.0)
    }

    fn draw_ground(&self, renderer: &Renderer, variant: Variant, uniforms: &Uniforms) {
        let gl = &renderer.gl;
        gl.bind_vertex_array(None);
        if variant == define::AXES {
            gl.draw_arrays_instanced(Gl::LINES, 0, 6, uniforms.line_copies());
            return;
        }
        // With no shadow, any texture serves, since it counts for nothing.
        let sheet = self.shadow.as_ref().map_or(&self.target.solid.sheet, |shadow| &shadow.blurred);
        sheet.texture.bind(gl, 0, &renderer.samplers.smooth);
        gl.draw_arrays_instanced(Gl::TRIANGLE_STRIP, 0, 4, 1);
    }

    /// Sets all the state that a pass depends on, since other frames may have run in between.
    fn enter(&self, gl: &Gl, pass: Pass, uniforms: &Uniforms) {
        let target = self
            .shadow
            .as_ref()
            .filter(|_| pass == Pass::Silhouette)
            .map_or(&*self.target, |shadow| &shadow.target);
        let easel = match pass {
            Pass::GlassSum => &target.glass(gl)[0],
            Pass::GlassNearest => &target.glass(gl)[1],
            _ => &target.solid,
        };
        gl.bind_framebuffer(Gl::FRAMEBUFFER, easel.framebuffer.get());
        gl.viewport(0, 0, easel.sheet.size[0] as i32, easel.sheet.size[1] as i32);
        set(gl, Gl::CULL_FACE, matches!(pass, Pass::Fronts | Pass::Backs));
        gl.cull_face(if pass == Pass::Backs { Gl::FRONT } else { Gl::BACK });
        gl.front_face(if uniforms.is_mirrored == 0 { Gl::CCW } else { Gl::CW });
        let push = match pass {
            Pass::Fronts => uniforms.depth_push,
            Pass::Backs => uniforms.depth_push + 0.25,
            _ => 0.0,
        };
        gl.polygon_offset(push, 16.0 * push);
        let blends = matches!(pass, Pass::Decal | Pass::GlassSum);
        set(gl, Gl::BLEND, blends);
        gl.depth_mask(!blends);
        let kept = if pass == Pass::Decal { Gl::ONE_MINUS_SRC_ALPHA } else { Gl::ONE };
        gl.blend_func_separate(Gl::ONE, kept, Gl::ONE, kept);
    }
}

fn set(gl: &Gl, capability: u32, is_on: bool) {
    if is_on {
        gl.enable(capability);
    } else {
        gl.disable(capability);
    }
}
