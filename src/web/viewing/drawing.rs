//! Decides what a viewer draws next: nothing, a draft while it moves, or its best picture at rest.

use alloc::rc::{Rc, Weak};
use core::cell::Cell;

use super::view::View;
use crate::format::error::{Error, Result};
use crate::prelude::*;
use crate::render::{Frame, GENERATION, Haste, Picture, Readback, Renderer, Shadow, Target};
use crate::scene::pace::Sampling;
use crate::web::loading;
use crate::web::model::{Model, levels, marks};
use crate::web::task::{self, Task};

/// A pause this long in a drag counts as rest.
const REST_MS: f64 = 150.0;
/// How often a slow picture shows what it has so far, when there is no draft to show.
const GLIMPSE_EVERY_MS: f64 = 400.0;

/// One turn of the loop.
#[derive(Clone, Copy)]
pub struct Beat {
    /// The time of the animation frame, if it is one.
    pub frame_time_ms: Option<f64>,
    pub now_ms: f64,
    pub is_hidden: bool,
}

/// A request for the best picture, at the viewer's size or another.
pub struct Capture {
    pub size: Option<[u32; 2]>,
    pub answer: Rc<Cell<Option<Result<Readback>>>>,
}

impl Capture {
    fn settle(self, answer: Result<Readback>) {
        self.answer.set(Some(answer));
        task::wake();
    }
}

struct Job {
    frame: Frame,
    /// A best picture is dropped when anything changes. A draft is finished, or none would ever show.
    is_best: bool,
    haste: Haste,
    /// When to show it unfinished.
    glimpse_ms: f64,
}

#[derive(Default)]
pub struct Drawing {
    /// Whether the canvas shows the scene as it is now, in any quality.
    is_current: bool,
    /// Where the best picture of the scene as it is now was drawn, and as which of that target's frames.
    best: Option<(Weak<Target>, u32)>,
    job: Option<Job>,
    shadow: Option<Rc<Shadow>>,
    captures: Vec<Capture>,
    /// The GPU is on the best picture, and its time will tell whether levels of detail are needed.
    awaits_timing: bool,
    moved_ms: f64,
    /// The time of the last animation frame in which the camera moved, if that was the last one.
    frame_time_ms: Option<f64>,
}

impl Drawing {
    pub fn outdate(&mut self) {
        (self.is_current, self.best) = (false, None);
        self.job.take_if(|job| job.is_best);
    }

    /// Drops what was made from the models as they were.
    pub fn forget_scene(&mut self) {
        (self.shadow, self.job) = (None, None);
    }

    /// Drops all that was drawn or begun.
    pub fn reset(&mut self) {
        *self = Self { captures: core::mem::take(&mut self.captures), ..Self::default() };
    }

    pub fn capture(&mut self, capture: Capture) {
        self.captures.push(capture);
    }

    pub fn is_capturing(&self) -> bool {
        !self.captures.is_empty()
    }

    pub fn fail_captures(&mut self, error: &Error) {
        while let Some(capture) = self.captures.pop() {
            capture.settle(Err(error.clone()));
        }
    }
}

impl View {
    fn is_moving(&self) -> bool {
        self.camera.is_gliding()
            || (self.motion.radians_per_second != 0.0 && self.shown().next().is_some())
    }

    /// A viewer that has never had a model has nothing to draw or to wipe.
    fn has_audience(&self) -> bool {
        self.is_visible && self.has_had_model
    }

    pub fn wants_frames(&self) -> bool {
        let Drawing { is_current, best, job, .. } = &self.drawing;
        self.has_audience()
            && (self.is_moving()
                || !is_current
                || job.is_some()
                || (best.is_none() && self.preview.is_none()))
    }

    /// Does this viewer's share of a beat, and gives a picture for its canvas if one is ready.
    pub fn work(&mut self, renderer: &mut Renderer, beat: Beat) -> Option<Rc<Target>> {
        if !self.has_audience() && !self.drawing.is_capturing() {
            self.drawing.frame_time_ms = None;
            return None;
        }
        self.take_changes(renderer);
        if self.drawing.is_capturing() {
            self.drawing.frame_time_ms = None;
        } else if let Some(time_ms) = beat.frame_time_ms {
            self.animate(time_ms, beat.now_ms);
        }
        if renderer.is_busy() && !beat.is_hidden {
            return None;
        }
        if renderer.is_idle() && core::mem::take(&mut self.drawing.awaits_timing) {
            let (_, level, fits) = self.affordable_picture(renderer.pace.wary_budget());
            if level > 0 || !fits {
                self.request_levels(renderer);
            }
        }
        if self.drawing.is_capturing() {
            self.plan_capture(renderer, beat);
        } else if self.drawing.job.is_none() && beat.frame_time_ms.is_some() {
            self.plan_frame(renderer, beat);
        }
        self.advance(renderer, beat)
    }

    fn take_changes(&mut self, renderer: &Renderer) {
        let mut is_changed = false;
        for shared in self.shown() {
            marks::want_wireframe(shared, self.wireframe, &self.host);
            let mut model = shared.borrow_mut();
            is_changed |= core::mem::take(&mut model.is_changed);
            if model.context != GENERATION.get() && !model.is_loading {
                model.upload_again(&renderer.gl);
                model.restoring = Some(self.host.watch(loading::restore(shared.clone())));
            }
        }
        if is_changed {
            self.scene_changed();
        }
    }

    fn animate(&mut self, time_ms: f64, now_ms: f64) {
        if !self.is_moving() {
            self.drawing.frame_time_ms = None;
            return;
        }
        let elapsed_ms =
            time_ms - self.drawing.frame_time_ms.replace(time_ms).unwrap_or(time_ms - 16.0);
        if self.camera.is_gliding() {
            self.camera.advance(if self.motion.is_calm { f64::INFINITY } else { elapsed_ms });
            self.host.camera_moved();
        }
        let angle = self.motion.radians_per_second * elapsed_ms / 1000.0;
        if self.motion.tumbles {
            self.camera.tumble += angle;
        } else {
            self.camera.turn(angle);
        }
        self.drawing.moved_ms = now_ms;
        self.drawing.outdate();
    }

    fn plan_frame(&mut self, renderer: &mut Renderer, beat: Beat) {
        let is_resting = !self.is_moving() && self.preview.is_none();
        if self.drawing.is_current {
            if self.drawing.best.is_none()
                && is_resting
                && beat.now_ms - self.drawing.moved_ms > REST_MS
            {
                self.start_best(renderer, self.size, f64::INFINITY);
            }
            return;
        }
        let (mut picture, level, fits) = self.affordable_picture(renderer.pace.budget());
        if !is_resting && (level > 0 || !fits) {
            self.request_levels(renderer);
        }
        if !fits && level == 0 && self.preview.is_some() {
            // A frame this slow would hold up the load, and a level is on its way.
            return;
        }
        let glimpse_ms = beat.now_ms + GLIMPSE_EVERY_MS;
        if !fits && level == 0 && is_resting {
            return self.start_best(renderer, self.size, glimpse_ms);
        }
        picture.look.has_occlusion = false;
        let is_best = matches!(picture.sampling, Sampling::Multi | Sampling::Super)
            && !self.look.has_occlusion;
        self.start(
            renderer,
            picture,
            is_best,
            if fits || level > 0 { Haste::Whole } else { Haste::Sliced },
            glimpse_ms,
        );
        self.drawing.is_current = true;
    }

    fn request_levels(&self, renderer: &Renderer) {
        self.shown()
            .for_each(|model| levels::request(model, &renderer.gl, renderer.pace.wary_budget()));
    }

    /// Whether no wireframe or restored texture is still on its way.
    fn is_complete(&self) -> bool {
        let is_waiting = |model: &Model| {
            model.marks.is_pending() || model.restoring.as_ref().is_some_and(Task::is_running)
        };
        !self.shown().any(|model| is_waiting(&model.borrow()))
    }

    fn plan_capture(&mut self, renderer: &mut Renderer, beat: Beat) {
        if self.camera.is_gliding() {
            self.camera.settle();
            self.host.camera_moved();
            self.drawing.outdate();
        }
        let Some(capture) = self.drawing.captures.first().filter(|_| self.is_complete()) else {
            return;
        };
        let size = capture.size.unwrap_or(self.size);
        let kept = self.drawing.best.as_ref().and_then(|(target, frame)| {
            target.upgrade().filter(|target| target.frames.get() == *frame)
        });
        if let Some(target) = kept.filter(|target| target.size == size) {
            self.drawing.captures.remove(0).settle(Ok(target.read_back(&renderer.gl)));
        } else if !self
            .drawing
            .job
            .as_ref()
            .is_some_and(|job| job.is_best && job.frame.target.size == size)
        {
            if self.drawing.job.take().is_some() {
                self.drawing.is_current = false;
            }
            let glimpse_ms = if self.drawing.is_current || size != self.size {
                f64::INFINITY
            } else {
                beat.now_ms + GLIMPSE_EVERY_MS
            };
            self.start_best(renderer, size, glimpse_ms);
        }
    }

    fn start_best(&mut self, renderer: &mut Renderer, size: [u32; 2], glimpse_ms: f64) {
        self.start(renderer, self.best_picture(size), true, Haste::Sliced, glimpse_ms);
    }

    fn start(
        &mut self,
        renderer: &mut Renderer,
        mut picture: Picture,
        is_best: bool,
        haste: Haste,
        glimpse_ms: f64,
    ) {
        if self.look.shadow > 0.0 {
            picture.shadow = Some(
                self.drawing
                    .shadow
                    .get_or_insert_with(|| Rc::new(Shadow::new(&renderer.gl)))
                    .clone(),
            );
        }
        self.drawing.job = Some(Job { frame: renderer.plan(&picture), is_best, haste, glimpse_ms });
    }

    fn advance(&mut self, renderer: &mut Renderer, beat: Beat) -> Option<Rc<Target>> {
        let mut job = self.drawing.job.take()?;
        if let Err(error) =
            renderer.advance(&mut job.frame, if beat.is_hidden { Haste::Unseen } else { job.haste })
        {
            self.drawing.fail_captures(&error);
            (self.drawing.is_current, self.drawing.best) = (true, Some(Default::default()));
            self.host.fail(error.into());
            return None;
        }
        let target = job.frame.target.clone();
        if !job.frame.is_done() {
            let shows_glimpse = beat.now_ms > job.glimpse_ms && job.frame.resolve_early(renderer);
            if shows_glimpse {
                job.glimpse_ms = beat.now_ms + GLIMPSE_EVERY_MS;
            }
            self.drawing.job = Some(job);
            return shows_glimpse.then_some(target);
        }
        if job.is_best {
            let is_asked = |capture: &Capture| capture.size.unwrap_or(self.size) == target.size;
            if self.is_complete() && self.drawing.captures.first().is_some_and(is_asked) {
                self.drawing.captures.remove(0).settle(Ok(target.read_back(&renderer.gl)));
            }
            if target.size != self.size {
                renderer.forget_size(target.size);
                return None;
            }
            (self.drawing.is_current, self.drawing.best) =
                (true, Some((Rc::downgrade(&target), target.frames.get())));
            self.drawing.awaits_timing = job.haste == Haste::Sliced;
        }
        Some(target)
    }
}
