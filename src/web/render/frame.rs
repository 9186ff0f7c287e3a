//! A planned picture, and the running of its steps.

use std::rc::Rc;

use super::gl::Gl;
use super::pass::{Content, Output, Pass};
use super::plan::Shadow;
use super::target::Attachment;
use super::uniforms::Uniforms;
use super::variant::Variant;
use super::{Materials, Renderer, SharedPiece, Target};
use crate::scene::paint::Batch;

pub struct Draw {
    pub pass: Pass,
    pub variant: Variant,
    /// Index into [`Frame::uniforms`].
    pub uniforms: usize,
    /// Nothing for the ground and the axes, which the shader makes.
    pub geometry: Option<(SharedPiece, Batch, Rc<Materials>)>,
}

pub enum Step {
    /// Clears what a pass draws into.
    Clear(Pass),
    Draw(Draw),
    /// Turns what was drawn into a texture.
    Resolve(Output),
    /// A pass over a whole picture.
    Screen(Pass, Variant),
    /// Brings the picture to its final size.
    Downsample,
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
    variant: Option<Variant>,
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
            Step::Draw(Draw { pass: Pass { content: Content::Opaque, .. }, .. })
        );
        if is_under_way {
            self.target.solid.resolve(&renderer.gl);
            self.target.downsample(&renderer.gl);
        }
        is_under_way
    }

    fn process(&self, renderer: &Renderer, step: &Step) -> f64 {
        let (gl, target) = (&renderer.gl, &self.target);
        match *step {
            Step::Clear(pass) => {
                self.enter(gl, pass, &self.uniforms[0]);
                // Glass is hidden by the solid things, whose depth it shares.
                let depth = if pass.content == Content::Glass { 0 } else { Gl::DEPTH_BUFFER_BIT };
                gl.clear(Gl::COLOR_BUFFER_BIT | depth);
            }
            Step::Resolve(output) => self.attachment(gl, output).resolve(gl),
            Step::Screen(pass, variant) => self.screen(renderer, pass, variant),
            Step::Downsample => target.downsample(gl),
            Step::Draw(_) => {}
        }
        // The simplest frame has three such steps, and they stand for its pixels' cost.
        target.antialiasing.cost(0.0, f64::from(target.size[0] * target.size[1]) / 3.0)
    }

    fn screen(&self, renderer: &Renderer, pass: Pass, variant: Variant) {
        let Renderer { gl, samplers, .. } = renderer;
        let resolved = |output| &self.attachment(gl, output).resolved.texture;
        match variant {
            Variant::Blur => {
                resolved(Output::Silhouette).bind(gl, 0, &samplers.smooth);
                self.shadow().is_drawn.set(true);
            }
            Variant::Occlusion => self.target.copy_depth(gl).texture.bind(gl, 0, &samplers.exact),
            _ => {
                resolved(Output::GlassSum).bind(gl, 0, &samplers.exact);
                resolved(Output::GlassNearest).bind(gl, 1, &samplers.exact);
            }
        }
        self.enter(gl, pass, &self.uniforms[0]);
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
            uniforms.is_nearest_layer = (draw.pass.output == Output::GlassNearest).into();
            renderer.set_uniforms(&uniforms);
        }
        if current.variant.replace(draw.variant) != Some(draw.variant) {
            renderer.programs.activate(gl, draw.variant);
        }
        let Some((piece, batch, materials)) = &draw.geometry else {
            self.draw_ground(renderer, draw.variant, uniforms);
            current.textures = None;
            return 0.0;
        };
        let textures = Some((Rc::as_ptr(materials), batch.textures));
        if std::mem::replace(&mut current.textures, textures) != textures {
            materials.bind(gl, &renderer.samplers, batch.textures);
        }
        let piece = piece.borrow();
        piece.draw(gl, batch.indices, uniforms.line_copies());
        let share = if draw.pass.cull.is_some() { 0.5 } else { 1.0 };
        self.target.antialiasing.cost(piece.primitives(batch) * share, 0.0)
    }

    fn draw_ground(&self, renderer: &Renderer, variant: Variant, uniforms: &Uniforms) {
        let gl = &renderer.gl;
        gl.bind_vertex_array(None);
        if variant == Variant::Axes {
            gl.draw_arrays_instanced(Gl::LINES, 0, 6, uniforms.line_copies());
            return;
        }
        // With no shadow, any texture serves, since it counts for nothing.
        let shadow =
            self.shadow.as_ref().map_or(&self.target.solid.resolved, |shadow| &shadow.blurred);
        shadow.texture.bind(gl, 0, &renderer.samplers.smooth);
        gl.draw_arrays_instanced(Gl::TRIANGLE_STRIP, 0, 4, 1);
    }

    fn shadow(&self) -> &Shadow {
        self.shadow.as_ref().expect("only a frame with a shadow draws one")
    }

    /// The attachment that an output is, or is made from.
    fn attachment(&self, gl: &Gl, output: Output) -> &Attachment {
        match output {
            Output::Solid | Output::Picture => &self.target.solid,
            Output::GlassSum => &self.target.glass(gl)[0],
            Output::GlassNearest => &self.target.glass(gl)[1],
            Output::Silhouette | Output::Shadow => &self.shadow().target.solid,
        }
    }

    fn enter(&self, gl: &Gl, pass: Pass, uniforms: &Uniforms) {
        let attachment = self.attachment(gl, pass.output);
        let framebuffer = match pass.output {
            Output::Picture => &attachment.resolved.framebuffer,
            Output::Shadow => &self.shadow().blurred.framebuffer,
            _ => &attachment.framebuffer,
        };
        let [width, height] = attachment.resolved.size;
        gl.bind_framebuffer(Gl::FRAMEBUFFER, framebuffer.get());
        gl.viewport(0, 0, width as i32, height as i32);
        pass.apply(gl, uniforms);
    }
}
