//! The one WebGL context that all of a page's viewers share, since browsers allow only about sixteen.

use std::cell::{Cell, RefCell};

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Document, Event, HtmlCanvasElement};

use super::gl::GENERATION;
use super::{Fence, Gl, Renderer};
use crate::format::error::{Code, Result};
use crate::web::js;
use crate::web::js::time::{Timer, now_ms};

/// How often the GPU is asked whether it has finished.
pub const POLL_MS: u32 = 2;

/// A lost context is given up after this many seconds in which the page is in sight.
const PATIENCE_SECONDS: u32 = 5;

thread_local! {
    static RENDERER: RefCell<Option<Renderer>> = const { RefCell::new(None) };
    /// Until WebGL is set up, a guess.
    static LONGEST_SIDE: Cell<u32> = const { Cell::new(8192) };
    /// Hears that a lost context has come back.
    pub static ON_RESTORED: Cell<fn()> = const { Cell::new(|| {}) };
    /// Hears that one has not.
    pub static ON_GONE: Cell<fn()> = const { Cell::new(|| {}) };
    static IS_GONE: Cell<bool> = const { Cell::new(false) };
}

fn document() -> Document {
    web_sys::window().and_then(|window| window.document()).expect("this is a page")
}

pub fn is_page_hidden() -> bool {
    document().hidden()
}

/// The context, which is set up at first need, and again if it is gone for good.
pub fn gl() -> Result<Gl> {
    if let Some(gl) = with_renderer(|renderer| renderer.gl.clone()).filter(|_| !IS_GONE.get()) {
        return Ok(gl);
    }
    let canvas: HtmlCanvasElement =
        document().create_element("canvas").expect("that is a tag").unchecked_into();
    // Frames are drawn elsewhere and copied here.
    let options = js::object! { "antialias": false, "depth": false };
    let Ok(Some(gl)) = canvas.get_context_with_context_options("webgl2", &options) else {
        return Err(Code::NoWebgl.because("This browser has no WebGL 2, or it is turned off. Turn on hardware acceleration, or try another browser."));
    };
    let listen = |kind, listener: fn(Event)| {
        let listener = Closure::<dyn Fn(Event)>::new(listener).into_js_value();
        _ = canvas.add_event_listener_with_callback(kind, listener.unchecked_ref());
    };
    listen("webglcontextlost", |event| {
        // Without this, the browser would not restore the context.
        event.prevent_default();
        spawn_local(await_return());
    });
    listen("webglcontextrestored", |_| {
        let current = with_renderer(|renderer| (renderer.gl.clone(), renderer.canvas.clone()));
        current.into_iter().for_each(|(gl, canvas)| start(gl, canvas));
    });
    start(gl.clone().unchecked_into(), canvas);
    Ok(gl.unchecked_into())
}

/// Draws with a context that holds nothing yet.
fn start(gl: Gl, canvas: HtmlCanvasElement) {
    GENERATION.set(GENERATION.get() + 1);
    IS_GONE.set(false);
    let renderer = Renderer::new(gl, canvas);
    LONGEST_SIDE.set(renderer.longest_side);
    if RENDERER.replace(Some(renderer)).is_some() {
        spawn_local(async { ON_RESTORED.get()() });
    }
    // Asking whether it has linked waits for all else that the GPU has to do, which is least now.
    spawn_local(wait_until(|| with_renderer(Renderer::is_preparing) != Some(true)));
}

/// Browsers may keep a context back for as long as its page is hidden.
async fn await_return() {
    let (lost, mut seconds) = (GENERATION.get(), 0);
    while seconds < PATIENCE_SECONDS && GENERATION.get() == lost {
        Timer::new(1000).await;
        seconds += u32::from(!is_page_hidden());
    }
    if GENERATION.get() == lost {
        IS_GONE.set(true);
        ON_GONE.get()();
    }
}

/// Does nothing until the context is set up.
pub fn with_renderer<T>(work: impl FnOnce(&mut Renderer) -> T) -> Option<T> {
    RENDERER.with_borrow_mut(|renderer| renderer.as_mut().map(work))
}

/// The longest side that a texture or a picture may have.
pub fn longest_side() -> u32 {
    LONGEST_SIDE.get()
}

/// Waits for the GPU without holding up the page. A hidden page has nothing to hold up.
async fn wait_until(is_done: impl Fn() -> bool) {
    while !is_done() && !is_page_hidden() {
        Timer::new(POLL_MS).await;
    }
}

pub async fn wait_for(fence: &Fence) {
    wait_until(|| fence.is_passed()).await;
}

/// An upload would block for as long as the GPU is on a slow frame.
pub async fn wait_out_slow_frame() {
    wait_until(|| with_renderer(|renderer| renderer.is_on_slow_work(now_ms())) != Some(true)).await;
}
