//! Turns a panic, or a want of memory, into an error for the work that it broke.
//!
//! Both end in a trap, which only JavaScript can catch. No destructor runs on the way.

use std::alloc::{GlobalAlloc, Layout};
use std::future::poll_fn;
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::Poll;

use futures::future::LocalBoxFuture;
use js_sys::{Array, RangeError};
use talc::wasm::{WasmDynamicTalc, new_wasm_dynamic_allocator};
use wasm_bindgen::prelude::*;

use crate::format::error::{Code, Error};

/// Held back, so that there is memory with which to say that there is none.
const RESERVE_BYTES: usize = 8 << 10;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Reflect, js_name = apply, catch)]
    fn attempt(body: &mut dyn FnMut(), this: &JsValue, arguments: &Array) -> Result<(), JsValue>;
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// Gives what `work` does, unless it crashes.
pub async fn guard<T>(work: LocalBoxFuture<'_, T>) -> Result<T, Error> {
    let (mut work, reserve) = (work, black_box(Vec::<u8>::with_capacity(RESERVE_BYTES)));
    let outcome = poll_fn(|context| {
        let mut poll = Poll::Pending;
        HAS_RUN_OUT.store(false, Relaxed);
        attempt(&mut || poll = work.as_mut().poll(context), &JsValue::NULL, &Array::new())?;
        poll.map(Ok)
    })
    .await;
    drop(reserve);
    outcome.map_err(|thrown| {
        // It stopped between two of its states, so nobody knows what it still owns.
        std::mem::forget(work);
        explain(&thrown)
    })
}

fn explain(thrown: &JsValue) -> Error {
    // An array that cannot be allocated is a RangeError.
    if HAS_RUN_OUT.load(Relaxed) || thrown.is_instance_of::<RangeError>() {
        return Code::TooLarge
            .because("Memory ran out. Close other tabs, or export the model with fewer faces.");
    }
    web_sys::console::error_1(thrown);
    Code::Internal.because("The viewer has a fault. The browser's console has details.")
}

static HAS_RUN_OUT: AtomicBool = AtomicBool::new(false);

/// Notes when memory runs out, since stable Rust has no hook for that.
struct Allocator(WasmDynamicTalc);

#[global_allocator]
static ALLOCATOR: Allocator = Allocator(new_wasm_dynamic_allocator());

fn noted(memory: *mut u8) -> *mut u8 {
    HAS_RUN_OUT.fetch_or(memory.is_null(), Relaxed);
    memory
}

#[expect(unsafe_code, reason = "each call goes to a sound allocator as it is")]
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        noted(unsafe { self.0.alloc(layout) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { self.0.dealloc(memory, layout) }
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        noted(unsafe { self.0.realloc(memory, layout, size) })
    }
}
