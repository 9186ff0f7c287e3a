//! The one WebGL context that all of a page's viewers share, and the loop that draws them.
//!
//! Browsers allow only about sixteen contexts. A lone viewer shows the context's own canvas, and
//! several each get a copy of their picture.

use alloc::rc::{Rc, Weak};
use core::cell::{Cell, LazyCell, RefCell};

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::{Event, HtmlCanvasElement};

use super::drawing::Beat;
use super::view::View;
use crate::format::error::{Code, Result};
use crate::prelude::*;
use crate::render::{Fence, GENERATION, Gl, Global, Renderer};
use crate::web::js;
use crate::web::waiting::sleep;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = document)]
    type Page;
    #[wasm_bindgen(static_method_of = Page, js_class = document, getter = hidden)]
    fn is_hidden() -> bool;
    #[wasm_bindgen(js_namespace = document, js_name = createElement)]
    fn create_element(tag: &str) -> JsValue;
    #[wasm_bindgen(js_name = requestAnimationFrame)]
    fn request_animation_frame(callback: &Function);
}

/// How often the GPU is asked whether it has finished.
const POLL_MS: u32 = 2;

struct Stage {
    renderer: Renderer,
    canvas: HtmlCanvasElement,
}

static STAGE: Global<RefCell<Option<Stage>>> = Global(RefCell::new(None));
static VIEWS: Global<RefCell<Vec<Weak<RefCell<View>>>>> = Global(RefCell::new(Vec::new()));
/// Until WebGL is set up, a guess.
static LONGEST_SIDE: Global<Cell<u32>> = Global(Cell::new(8192));
static HAS_ASKED_FOR_FRAME: Global<Cell<bool>> = Global(Cell::new(false));
static HAS_ASKED_FOR_TIMER: Global<Cell<bool>> = Global(Cell::new(false));
static ON_BEAT: Global<LazyCell<Function>> =
    Global(LazyCell::new(|| js::function(&|time, _| beat(time.as_f64()))));

/// The context, which is set up at first need.
pub fn gl() -> Result<Gl> {
    if let Some(stage) = &*STAGE.borrow() {
        return Ok(stage.renderer.gl.clone());
    }
    let canvas: HtmlCanvasElement = create_element("canvas").unchecked_into();
    // Frames are drawn elsewhere and copied here.
    let options = js::object! { "antialias": false, "depth": false };
    let Ok(Some(gl)) = canvas.get_context_with_context_options("webgl2", &options) else {
        return Err(Code::NoWebgl.because("This browser has no WebGL 2, or it is turned off. Turn on hardware acceleration, or try another browser."));
    };
    let listener = js::function(&|event, _| on_context_event(event.unchecked_into()));
    for kind in ["webglcontextlost", "webglcontextrestored"] {
        _ = canvas.add_event_listener_with_callback(kind, &listener);
    }
    let renderer = Renderer::new(gl.clone().unchecked_into());
    LONGEST_SIDE.set(renderer.longest_side);
    STAGE.replace(Some(Stage { renderer, canvas }));
    Ok(gl.unchecked_into())
}

fn on_context_event(event: Event) {
    // Without this, the browser would not restore the context.
    event.prevent_default();
    if event.type_() == "webglcontextrestored" {
        GENERATION.set(GENERATION.get() + 1);
        STAGE
            .borrow_mut()
            .iter_mut()
            .for_each(|stage| stage.renderer = Renderer::new(stage.renderer.gl.clone()));
        views().iter().for_each(|view| view.borrow_mut().drawing.reset());
        wake();
    }
}

/// The longest side that a picture may have.
pub fn longest_side() -> u32 {
    LONGEST_SIDE.get()
}

/// Waits for the GPU without holding up the page. A hidden page has nothing to hold up.
pub async fn wait_until(is_done: &dyn Fn() -> bool) {
    while !is_done() && !Page::is_hidden() {
        sleep(POLL_MS).await;
    }
}

pub fn is_drawing_slowly() -> bool {
    STAGE.borrow().as_ref().is_some_and(|stage| stage.renderer.is_on_slow_work(js::now_ms()))
}

pub async fn wait_for(fence: &Fence) {
    wait_until(&|| fence.is_passed()).await;
}

pub fn join(view: &Rc<RefCell<View>>) {
    VIEWS.borrow_mut().push(Rc::downgrade(view));
    wake();
}

fn views() -> Vec<Rc<RefCell<View>>> {
    let mut views = VIEWS.borrow_mut();
    views.retain(|view| view.strong_count() > 0);
    views.iter().filter_map(Weak::upgrade).collect()
}

/// Frees what a viewer that has gone leaves behind.
pub fn leave(size: [u32; 2]) {
    STAGE.borrow_mut().iter_mut().for_each(|stage| stage.renderer.forget_size(size));
    wake();
}

/// Asks for an animation frame.
pub fn wake() {
    if !HAS_ASKED_FOR_FRAME.replace(true) {
        request_animation_frame(&ON_BEAT);
    }
}

/// Runs the loop once now, for work that cannot wait for an animation frame, which may never come.
pub fn hurry() {
    beat(None);
}

/// One turn of the loop: an animation frame with its time, or a timer with none.
fn beat(frame_time_ms: Option<f64>) {
    if frame_time_ms.is_some() { &HAS_ASKED_FOR_FRAME } else { &HAS_ASKED_FOR_TIMER }.set(false);
    let views = views();
    let beat = Beat { frame_time_ms, now_ms: js::now_ms(), is_hidden: Page::is_hidden() };
    let is_gpu_working = STAGE.borrow_mut().as_mut().is_some_and(|stage| stage.draw(&views, beat));
    if views.iter().any(|view| view.borrow().wants_frames()) && is_gpu_ready() {
        wake();
    }
    let needs_timer =
        is_gpu_working || views.iter().any(|view| view.borrow().drawing.is_capturing());
    if needs_timer && !HAS_ASKED_FOR_TIMER.replace(true) {
        js::set_timeout(&ON_BEAT, POLL_MS);
    }
}

fn is_gpu_ready() -> bool {
    STAGE.borrow().as_ref().is_some_and(|stage| !stage.renderer.gl.is_context_lost())
}

impl Stage {
    /// Gives each viewer its turn, and tells whether the GPU is left with work.
    fn draw(&mut self, views: &[Rc<RefCell<View>>], beat: Beat) -> bool {
        if self.renderer.gl.is_context_lost() {
            views.iter().for_each(|view| {
                view.borrow_mut().drawing.fail_captures(
                    &Code::NoWebgl.because("The graphics card was reset. Try again in a moment."),
                )
            });
            return false;
        }
        self.renderer.poll(beat.now_ms);
        let is_lone = views.len() == 1;
        if views.is_empty() {
            self.canvas.set_width(1);
        }
        for view in views {
            let mut view = view.borrow_mut();
            view.set_lone(is_lone);
            if let Some(target) = view.work(&mut self.renderer, beat) {
                // For copies the canvas only grows, since each change of size is costly.
                let [width, height] = target.size;
                let size = if is_lone {
                    target.size
                } else {
                    [width.max(self.canvas.width()), height.max(self.canvas.height())]
                };
                self.renderer.present(&target, &self.canvas, size);
                view.host.show(&self.canvas, is_lone, width, height);
            }
        }
        self.renderer.send(js::now_ms());
        !self.renderer.is_idle()
    }
}
