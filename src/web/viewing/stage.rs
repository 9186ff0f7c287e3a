//! The one WebGL context that all of a page's viewers share, and the loop that draws them.
//!
//! Browsers allow only about sixteen contexts. A lone viewer shows the context's own canvas, and
//! several each get a copy of their picture.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use wasm_bindgen::prelude::*;
use web_sys::{Event, HtmlCanvasElement};

use super::drawing::Beat;
use super::view::View;
use crate::format::error::{Code, Result};
use crate::render::{Fence, GENERATION, Renderer};
use crate::web::js;

/// How often the GPU is asked whether it has finished.
const POLL_MS: u32 = 2;

pub struct Stage {
    pub renderer: Renderer,
    canvas: HtmlCanvasElement,
}

thread_local! {
    static STAGE: RefCell<Option<Stage>> = const { RefCell::new(None) };
    static VIEWS: RefCell<Vec<Weak<RefCell<View>>>> = const { RefCell::new(Vec::new()) };
    /// Until WebGL is set up, a guess.
    static LONGEST_SIDE: Cell<u32> = const { Cell::new(8192) };
    /// Whether an animation frame, and whether a timer, has been asked for.
    static ASKED: [Cell<bool>; 2] = const { [Cell::new(false), Cell::new(false)] };
    static ON_BEAT: Closure<dyn FnMut(JsValue)> = Closure::new(|time: JsValue| beat(time.as_f64()));
}

/// Works with the stage, which is set up at first need.
pub fn with<T>(work: impl FnOnce(&mut Stage) -> T) -> Result<T> {
    set_up()?;
    Ok(STAGE.with_borrow_mut(|stage| work(stage.as_mut().unwrap_throw())))
}

fn set_up() -> Result<()> {
    if STAGE.with_borrow(Option::is_some) {
        return Ok(());
    }
    let canvas: HtmlCanvasElement =
        document().create_element("canvas").unwrap_throw().unchecked_into();
    // Frames are drawn elsewhere and copied here.
    let options = js::object(&[("antialias", false.into()), ("depth", false.into())]);
    let Ok(Some(gl)) = canvas.get_context_with_context_options("webgl2", &options) else {
        return Err(Code::NoWebgl.because("This browser has no WebGL 2, or it is turned off. Turn on hardware acceleration, or try another browser."));
    };
    let listener = Closure::<dyn FnMut(JsValue)>::new(|event: JsValue| {
        on_context_event(event.unchecked_into())
    })
    .into_js_value();
    for kind in ["webglcontextlost", "webglcontextrestored"] {
        _ = canvas.add_event_listener_with_callback(kind, listener.unchecked_ref());
    }
    let renderer = Renderer::new(gl.unchecked_into());
    LONGEST_SIDE.set(renderer.longest_side);
    STAGE.set(Some(Stage { renderer, canvas }));
    Ok(())
}

fn on_context_event(event: Event) {
    // Without this, the browser would not restore the context.
    event.prevent_default();
    if event.type_() == "webglcontextrestored" {
        GENERATION.set(GENERATION.get() + 1);
        _ = with(|stage| stage.renderer = Renderer::new(stage.renderer.gl.clone()));
        views().iter().for_each(|view| view.borrow_mut().drawing.reset());
        wake();
    }
}

fn document() -> web_sys::Document {
    web_sys::window().and_then(|window| window.document()).unwrap_throw()
}

/// The longest side that a picture may have.
pub fn longest_side() -> u32 {
    LONGEST_SIDE.get()
}

/// Waits for the GPU without holding up the page. A hidden page has nothing to hold up.
pub async fn wait_until(is_done: impl Fn() -> bool) {
    while !is_done() && !is_hidden() {
        js::sleep(POLL_MS).await;
    }
}

pub fn is_drawing_slowly() -> bool {
    STAGE.with_borrow(|stage| {
        stage.as_ref().is_some_and(|stage| stage.renderer.is_on_slow_work(js::now_ms()))
    })
}

pub async fn wait_for(fence: &Fence) {
    wait_until(|| fence.is_passed()).await;
}

fn is_hidden() -> bool {
    document().hidden()
}

pub fn join(view: &Rc<RefCell<View>>) {
    VIEWS.with_borrow_mut(|views| views.push(Rc::downgrade(view)));
    wake();
}

fn views() -> Vec<Rc<RefCell<View>>> {
    VIEWS.with_borrow_mut(|views| {
        views.retain(|view| view.strong_count() > 0);
        views.iter().filter_map(Weak::upgrade).collect()
    })
}

/// Frees what a viewer that has gone leaves behind.
pub fn leave(size: [u32; 2]) {
    STAGE.with_borrow_mut(|stage| {
        stage.iter_mut().for_each(|stage| stage.renderer.forget_size(size))
    });
    wake();
}

/// Asks for an animation frame.
pub fn wake() {
    if !ASKED.with(|asked| asked[0].replace(true)) {
        ON_BEAT.with(|callback| {
            _ = web_sys::window()
                .unwrap_throw()
                .request_animation_frame(callback.as_ref().unchecked_ref())
        });
    }
}

/// Runs the loop once now, for work that cannot wait for an animation frame, which may never come.
pub fn hurry() {
    beat(None);
}

/// One turn of the loop: an animation frame with its time, or a timer with none.
fn beat(frame_time_ms: Option<f64>) {
    ASKED.with(|asked| asked[usize::from(frame_time_ms.is_none())].set(false));
    let views = views();
    let beat = Beat { frame_time_ms, now_ms: js::now_ms(), is_hidden: is_hidden() };
    let is_gpu_working =
        STAGE.with_borrow_mut(|stage| stage.as_mut().is_some_and(|stage| stage.draw(&views, beat)));
    if views.iter().any(|view| view.borrow().wants_frames()) && is_gpu_ready() {
        wake();
    }
    let needs_timer =
        is_gpu_working || views.iter().any(|view| view.borrow().drawing.is_capturing());
    if needs_timer && !ASKED.with(|asked| asked[1].replace(true)) {
        ON_BEAT.with(|callback| js::set_timeout(callback.as_ref().unchecked_ref(), POLL_MS));
    }
}

fn is_gpu_ready() -> bool {
    STAGE.with_borrow(|stage| {
        stage.as_ref().is_some_and(|stage| !stage.renderer.gl.is_context_lost())
    })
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
