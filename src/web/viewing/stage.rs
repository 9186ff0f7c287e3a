//! The loop that draws all of a page's viewers. A lone viewer shows the context's own canvas, and
//! several each get a copy of their picture.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{Canvas, Change, Host, View};
use crate::format::error::Code;
use crate::scene::drawing::Schedule;
use crate::web::js::time::{Timer, now_ms};
use crate::web::render::{Renderer, context};

/// iOS leaves a larger canvas blank.
pub const MOST_CANVAS_PIXELS: u32 = 4096 * 4096;

/// What one viewer shows, and where.
pub struct Viewport {
    pub view: RefCell<View>,
    pub canvas: RefCell<Canvas>,
    has_own_canvas: Cell<bool>,
}

/// One turn of the loop.
#[derive(Clone, Copy)]
pub struct Tick {
    /// The time of the animation frame, if it is one.
    pub frame_time_ms: Option<f64>,
    pub now_ms: f64,
    pub is_hidden: bool,
}

impl Tick {
    pub fn schedule(self, usual: Schedule) -> Schedule {
        if self.is_hidden { Schedule::Blocking } else { usual }
    }
}

thread_local! {
    static VIEWPORTS: RefCell<Vec<Weak<Viewport>>> = const { RefCell::new(Vec::new()) };
    static HAS_ASKED_FOR_FRAME: Cell<bool> = const { Cell::new(false) };
    static HAS_ASKED_FOR_TIMER: Cell<bool> = const { Cell::new(false) };
    static ON_FRAME: Closure<dyn Fn(f64)> = Closure::new(|time_ms| {
        HAS_ASKED_FOR_FRAME.set(false);
        tick(Some(time_ms));
    });
}

/// Adds a viewer, which is drawn for as long as it is kept.
pub fn join(host: Host) -> Rc<Viewport> {
    let (view, (canvas, has_own_canvas)) = (RefCell::new(View::new(host)), Default::default());
    let viewport = Rc::new(Viewport { view, canvas, has_own_canvas });
    VIEWPORTS.with_borrow_mut(|viewports| viewports.push(Rc::downgrade(&viewport)));
    context::ON_RESTORED.set(|| {
        viewports().iter().for_each(|viewport| viewport.view.borrow_mut().changed(Change::Scene));
    });
    context::ON_GONE.set(|| {
        let message = "The graphics card was reset, and has not come back. Load the model again.";
        for viewport in viewports() {
            let view = viewport.view.borrow();
            if view.shown().next().is_some() {
                view.host.fail(Code::NoWebgl.because(message).into());
            }
        }
    });
    wake();
    viewport
}

fn viewports() -> Vec<Rc<Viewport>> {
    VIEWPORTS.with_borrow_mut(|viewports| {
        viewports.retain(|viewport| viewport.strong_count() > 0);
        viewports.iter().filter_map(Weak::upgrade).collect()
    })
}

/// Frees what a viewer leaves behind when it goes, or changes its size.
pub fn vacate(size: [u32; 2]) {
    context::with_renderer(|renderer| renderer.forget_size(size));
    wake();
}

/// Asks for an animation frame.
pub fn wake() {
    if !HAS_ASKED_FOR_FRAME.replace(true) {
        let window = web_sys::window().expect("this is a page");
        ON_FRAME
            .with(|callback| _ = window.request_animation_frame(callback.as_ref().unchecked_ref()));
    }
}

/// One turn of the loop. With no time it is for work that cannot wait for an animation frame, which
/// may never come.
pub fn tick(frame_time_ms: Option<f64>) {
    let tick = Tick { frame_time_ms, now_ms: now_ms(), is_hidden: context::is_page_hidden() };
    let is_gpu_working = context::with_renderer(|renderer| draw(renderer, &viewports(), tick));
    if is_gpu_working == Some(true) && !HAS_ASKED_FOR_TIMER.replace(true) {
        spawn_local(async {
            Timer::new(context::POLL_MS).await;
            HAS_ASKED_FOR_TIMER.set(false);
            self::tick(None);
        });
    }
}

/// Gives each viewer its turn, and tells whether the GPU is left with work.
fn draw(renderer: &mut Renderer, viewports: &[Rc<Viewport>], tick: Tick) -> bool {
    if renderer.gl.is_context_lost() {
        let error = Code::NoWebgl.because("The graphics card was reset. Try again in a moment.");
        viewports.iter().for_each(|viewport| viewport.canvas.borrow_mut().fail_captures(&error));
        return false;
    }
    renderer.poll(tick.now_ms);
    let is_lone = viewports.len() == 1;
    if viewports.is_empty() {
        renderer.canvas.set_width(1);
    }
    for viewport in viewports {
        let (view, canvas) = (&mut *viewport.view.borrow_mut(), &mut *viewport.canvas.borrow_mut());
        if viewport.has_own_canvas.replace(is_lone) && !is_lone {
            view.changed(Change::Camera);
        }
        if let Some(target) = canvas.work(view, renderer, tick) {
            // For copies the canvas only grows, since each change of size is costly.
            let [width, height] = target.size;
            let grown = [width.max(renderer.canvas.width()), height.max(renderer.canvas.height())];
            let may_grow = !is_lone && grown[0] * grown[1] <= MOST_CANVAS_PIXELS;
            renderer.present(&target, if may_grow { grown } else { target.size });
            view.host.show(&renderer.canvas, is_lone, width, height);
        }
        if canvas.wants_frames(view, tick) {
            wake();
        }
    }
    renderer.send(now_ms());
    !renderer.is_idle()
}
