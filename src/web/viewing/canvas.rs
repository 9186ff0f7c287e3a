//! Draws one viewer's frames as [`Drawing`] plans them, and takes its pictures.

use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use futures::channel::oneshot;

use super::stage::Tick;
use super::{Change, View, pictures};
use crate::format::error::{Error, Result};
use crate::scene::drawing::{Activity, Drawing, Plan, Schedule};
use crate::web::render::{Frame, Picture, Readback, Renderer, Shadow, Target};

/// A pause this long in a drag counts as rest.
const REST_MS: f64 = 150.0;
/// How far the first frame of a move takes it.
const FIRST_FRAME_MS: f64 = 16.0;

/// A request for the best picture, at the viewer's size or another.
pub struct Capture {
    pub size: Option<[u32; 2]>,
    pub answer: oneshot::Sender<Result<Readback>>,
}

/// A finished picture, which lasts until its target is used for another.
struct Kept {
    target: Weak<Target>,
    frame: u32,
    /// It was sliced, and the GPU's time for it will tell whether levels of detail are needed.
    awaits_timing: bool,
}

#[derive(Default)]
pub struct Canvas {
    drawing: Drawing<Frame, Kept>,
    shadow: Option<Rc<Shadow>>,
    pub captures: VecDeque<Capture>,
    /// The frame for the first capture, if that is of another size than the viewer.
    offscreen: Option<Frame>,
    moved_ms: f64,
    /// The time of the last animation frame, if the camera moved in it.
    frame_time_ms: Option<f64>,
}

impl Canvas {
    pub fn wants_frames(&self, view: &View, tick: Tick) -> bool {
        view.has_audience()
            && (view.is_moving()
                || view.change.is_some()
                || !self.drawing.is_settled(self.activity(view, tick)))
    }

    pub fn fail_captures(&mut self, error: &Error) {
        self.offscreen = None;
        self.captures.drain(..).for_each(|capture| _ = capture.answer.send(Err(error.clone())));
    }

    /// Does this viewer's share of a tick, and gives a picture to show if one is ready.
    pub fn work(
        &mut self,
        view: &mut View,
        renderer: &mut Renderer,
        tick: Tick,
    ) -> Option<Rc<Target>> {
        let is_capturing = !self.captures.is_empty();
        let is_watched = view.has_audience() || is_capturing;
        if is_watched {
            tend_models(view, renderer);
        }
        if is_capturing {
            view.settle();
        }
        if is_capturing || !view.has_audience() || !view.is_moving() {
            self.frame_time_ms = None;
        } else if let Some(time_ms) = tick.frame_time_ms {
            let last_ms = self.frame_time_ms.replace(time_ms);
            view.animate(last_ms.map_or(FIRST_FRAME_MS, |last_ms| time_ms - last_ms));
            self.moved_ms = tick.now_ms;
        }
        self.forget(view.change.take());
        if !is_watched || (renderer.is_busy() && !tick.is_hidden) {
            return None;
        }
        if let Drawing::Finished(kept) = &mut self.drawing
            && renderer.is_idle()
            && std::mem::take(&mut kept.awaits_timing)
            && pictures::affordable(view, renderer.pace.wary_budget()).1.needs_levels()
        {
            want_levels(view, renderer);
        }
        let shown = if is_capturing {
            self.capture(view, renderer, tick)
        } else {
            self.plan(view, renderer, tick);
            self.advance(renderer, tick)
        };
        shown.unwrap_or_else(|error| {
            self.fail_captures(&error);
            self.drawing = Drawing::Failed;
            view.host.fail(error.into());
            None
        })
    }

    fn forget(&mut self, change: Option<Change>) {
        match change {
            None => return,
            Some(Change::Camera) => self.drawing.outdate(),
            Some(Change::Scene) => (self.drawing, self.shadow) = Default::default(),
        }
        self.offscreen = None;
    }

    fn activity(&self, view: &View, tick: Tick) -> Activity {
        if view.is_previewing() {
            Activity::Loading
        } else if view.is_moving() {
            Activity::Moving
        } else if tick.now_ms - self.moved_ms <= REST_MS {
            Activity::Pausing
        } else {
            Activity::Resting
        }
    }

    fn plan(&mut self, view: &mut View, renderer: &mut Renderer, tick: Tick) {
        let activity = self.activity(view, tick);
        if tick.frame_time_ms.is_none()
            || self.drawing.work().is_some()
            || self.drawing.is_settled(activity)
        {
            return;
        }
        let (draft, affordable) = pictures::affordable(view, renderer.pace.budget());
        if affordable.needs_levels() && matches!(activity, Activity::Loading | Activity::Moving) {
            want_levels(view, renderer);
        }
        if let Some(plan) = self.drawing.plan(activity, affordable) {
            let picture =
                if matches!(plan, Plan::Best(_)) { pictures::best(view, view.size) } else { draft };
            let frame = self.frame(renderer, picture);
            self.drawing.start(plan, frame, tick.now_ms);
        }
    }

    fn frame(&mut self, renderer: &mut Renderer, mut picture: Picture) -> Frame {
        if picture.look.shadow > 0.0 {
            let shadow = self.shadow.get_or_insert_with(|| Rc::new(Shadow::new(&renderer.gl)));
            picture.shadow = Some(shadow.clone());
        }
        renderer.plan(&picture)
    }

    fn advance(&mut self, renderer: &mut Renderer, tick: Tick) -> Result<Option<Rc<Target>>> {
        let Some(work) = self.drawing.work() else { return Ok(None) };
        renderer.advance(&mut work.frame, tick.schedule(work.schedule))?;
        let target = work.frame.target.clone();
        if !work.frame.is_done() {
            let is_glimpsed = work.glimpse(tick.now_ms, |frame| frame.resolve_early(renderer));
            return Ok(is_glimpsed.then_some(target));
        }
        let awaits_timing = work.schedule == Schedule::Sliced;
        self.drawing.finish(Kept {
            target: Rc::downgrade(&target),
            frame: target.frames.get(),
            awaits_timing,
        });
        Ok(Some(target))
    }

    /// The best picture of the view as it is, if that is still to be had.
    fn kept(&self) -> Option<Rc<Target>> {
        let Drawing::Finished(kept) = &self.drawing else { return None };
        kept.target.upgrade().filter(|target| target.frames.get() == kept.frame)
    }

    /// Works on the first capture.
    fn capture(
        &mut self,
        view: &View,
        renderer: &mut Renderer,
        tick: Tick,
    ) -> Result<Option<Rc<Target>>> {
        if !view.shown().all(|member| member.is_complete()) {
            return self.advance(renderer, tick);
        }
        let size = self.captures[0].size.unwrap_or(view.size);
        let (shown, finished) = if size == view.size {
            if self.kept().is_none() && !matches!(self.drawing, Drawing::Refining(_)) {
                let frame = self.frame(renderer, pictures::best(view, size));
                self.drawing.start(Plan::Best(Schedule::Sliced), frame, tick.now_ms);
            }
            (self.advance(renderer, tick)?, self.kept())
        } else {
            (None, self.draw_offscreen(view, size, renderer, tick)?)
        };
        if let Some(target) = finished
            && let Some(capture) = self.captures.pop_front()
        {
            _ = capture.answer.send(Ok(target.read_back(&renderer.gl)));
        }
        Ok(shown)
    }

    fn draw_offscreen(
        &mut self,
        view: &View,
        size: [u32; 2],
        renderer: &mut Renderer,
        tick: Tick,
    ) -> Result<Option<Rc<Target>>> {
        let begun = self.offscreen.take();
        let mut frame = begun.unwrap_or_else(|| self.frame(renderer, pictures::best(view, size)));
        // The frame holds its target, which nothing else will want.
        renderer.forget_size(size);
        renderer.advance(&mut frame, tick.schedule(Schedule::Sliced))?;
        if frame.is_done() {
            return Ok(Some(frame.target));
        }
        self.offscreen = Some(frame);
        Ok(None)
    }
}

/// Starts what the models need, and hears of their changes.
fn tend_models(view: &mut View, renderer: &Renderer) {
    let (host, wireframe, mut is_changed) = (view.host.clone(), view.wireframe, false);
    for member in view.shown_mut() {
        member.want_wireframe(&host, wireframe);
        member.restore(&host, &renderer.gl);
        is_changed |= std::mem::take(&mut member.model.borrow_mut().is_changed);
    }
    if is_changed {
        view.changed(Change::Scene);
    }
}

fn want_levels(view: &mut View, renderer: &Renderer) {
    let host = view.host.clone();
    view.shown_mut().for_each(|member| member.want_levels(&host, renderer.pace.wary_budget()));
}
