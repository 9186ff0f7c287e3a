//! Runs frames, at a pace that the GPU can keep.

use std::rc::Rc;

use web_sys::HtmlCanvasElement;

use super::gl::{Buffer, Fence, Gl};
use super::program::{Programs, SCENE_BLOCK};
use super::texture::Samplers;
use super::uniforms::Uniforms;
use super::variant::{SurfaceVariant, Variant};
use super::{Frame, Picture, Target};
use crate::format::error::Result;
use crate::scene::drawing::Schedule;
use crate::scene::pace::Pace;

/// One submission runs while the next waits. More would only delay the answer to a drag.
const MOST_SUBMISSIONS_IN_FLIGHT: usize = 2;
/// A smooth and a plain one for a lone viewer, and two more for others.
const MOST_IDLE_TARGETS: usize = 4;

/// Work that the GPU has been given.
struct Submission {
    fence: Fence,
    cost: f64,
    sent_ms: f64,
}

pub struct Renderer {
    pub gl: Gl,
    pub canvas: HtmlCanvasElement,
    /// The longest side that a texture or a picture may have.
    pub longest_side: u32,
    pub pace: Pace,
    pub(super) programs: Programs,
    pub(super) samplers: Samplers,
    uniforms: Buffer,
    /// The most recently used is last.
    targets: Vec<Rc<Target>>,
    in_flight: Vec<Submission>,
    /// What has been drawn since the last submission was sent.
    spent: f64,
    last_done_ms: f64,
}

impl Renderer {
    pub fn new(gl: Gl, canvas: HtmlCanvasElement) -> Self {
        let limit = |name| {
            gl.get_parameter(name).ok().and_then(|value| value.as_f64()).unwrap_or(2048.0) as u32
        };
        let mut renderer = Self {
            longest_side: limit(Gl::MAX_TEXTURE_SIZE).min(limit(Gl::MAX_RENDERBUFFER_SIZE)),
            pace: Pace::default(),
            programs: Programs::new(&gl),
            samplers: Samplers::new(&gl),
            uniforms: Buffer::new(&gl),
            targets: Vec::new(),
            in_flight: Vec::new(),
            spent: 0.0,
            last_done_ms: 0.0,
            gl,
            canvas,
        };
        renderer.gl.enable(Gl::DEPTH_TEST);
        renderer.gl.enable(Gl::POLYGON_OFFSET_FILL);
        // A decal that comes later in the file shows over the face that it lies on.
        renderer.gl.depth_func(Gl::LEQUAL);
        super::piece::reset_absent_attributes(&renderer.gl);
        renderer.is_preparing();
        renderer
    }

    /// Gets the usual shader ready while the first model downloads. A frame reports any failure.
    pub(super) fn is_preparing(&mut self) -> bool {
        let usual = Variant::Surface(SurfaceVariant::default());
        self.programs.prepare(&self.gl, usual, false) == Ok(false)
    }

    /// Plans a picture, on a target that no other frame is using.
    pub fn plan(&mut self, picture: &Picture) -> Frame {
        let is_idle = |target: &Rc<Target>| Rc::strong_count(target) == 1;
        let fits = |target: &Rc<Target>| {
            is_idle(target)
                && target.size == picture.size
                && target.antialiasing == picture.antialiasing
        };
        let target = match self.targets.iter().rposition(fits) {
            Some(index) => self.targets.remove(index),
            None => Rc::new(Target::new(&self.gl, picture.size, picture.antialiasing)),
        };
        if self.targets.len() >= MOST_IDLE_TARGETS
            && let Some(oldest) = self.targets.iter().position(is_idle)
        {
            self.targets.remove(oldest);
        }
        self.targets.push(target.clone());
        target.frames.set(target.frames.get().wrapping_add(1));
        picture.plan(target)
    }

    /// Frees the targets of a size that is no longer wanted.
    pub fn forget_size(&mut self, size: [u32; 2]) {
        self.targets.retain(|target| target.size != size);
    }

    /// Runs as much of a frame as the budget has left, or as `schedule` says.
    pub fn advance(&mut self, frame: &mut Frame, schedule: Schedule) -> Result<()> {
        let mut is_ready = true;
        for &variant in &frame.variants {
            is_ready &= self.programs.prepare(&self.gl, variant, schedule == Schedule::Blocking)?;
        }
        let allowance = if schedule == Schedule::Sliced {
            self.pace.budget() - self.spent
        } else {
            f64::INFINITY
        };
        if is_ready && allowance > 0.0 {
            self.spent += frame.run(self, allowance);
        }
        Ok(())
    }

    /// Copies a target's picture to the bottom left of the context's canvas.
    pub fn present(&self, target: &Target, size: [u32; 2]) {
        let canvas = &self.canvas;
        if [canvas.width(), canvas.height()] != size {
            canvas.set_width(size[0]);
            canvas.set_height(size[1]);
        }
        target.present(&self.gl);
    }

    /// Sends off what has been drawn, to be timed.
    pub fn send(&mut self, now_ms: f64) {
        if self.spent > 0.0 {
            self.in_flight.push(Submission {
                fence: Fence::place(&self.gl),
                cost: std::mem::take(&mut self.spent),
                sent_ms: now_ms,
            });
        }
    }

    /// Learns from the submissions that the GPU has finished.
    pub fn poll(&mut self, now_ms: f64) {
        let Some(first) = self.in_flight.first() else { return };
        let record =
            if first.sent_ms < self.last_done_ms { Pace::record_queued } else { Pace::record };
        let (start_ms, mut done, mut cost) = (first.sent_ms.max(self.last_done_ms), 0, 0.0);
        while self.in_flight.first().is_some_and(|submission| submission.fence.is_passed()) {
            (done, cost, self.last_done_ms) =
                (done + 1, cost + self.in_flight.remove(0).cost, now_ms);
        }
        for _ in 0..done {
            record(&mut self.pace, cost / f64::from(done), (now_ms - start_ms) / f64::from(done));
        }
    }

    pub fn is_idle(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Whether the GPU has been on one submission for much longer than a frame is meant to take.
    pub fn is_on_slow_work(&self, now_ms: f64) -> bool {
        const LONG_MS: f64 = 60.0;
        self.in_flight.first().is_some_and(|submission| {
            now_ms - submission.sent_ms.max(self.last_done_ms) > LONG_MS
                && !submission.fence.is_passed()
        })
    }

    pub fn is_busy(&self) -> bool {
        self.in_flight.len() >= MOST_SUBMISSIONS_IN_FLIGHT
    }

    pub(super) fn set_uniforms(&self, uniforms: &Uniforms) {
        self.uniforms.fill(Gl::UNIFORM_BUFFER, bytemuck::bytes_of(uniforms));
        self.gl.bind_buffer_base(Gl::UNIFORM_BUFFER, SCENE_BLOCK, self.uniforms.get());
    }
}
