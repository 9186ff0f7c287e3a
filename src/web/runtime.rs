//! What the standard library would give a module: memory, and an end for a panic.

use core::alloc::{GlobalAlloc, Layout};

use talc::wasm::{WasmDynamicTalc, new_wasm_dynamic_allocator};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A worker sets this to hear that the trap to come is for want of memory, and no fault.
    #[wasm_bindgen(js_name = objviewRanOut, catch)]
    fn report_running_out() -> Result<(), JsValue>;
}

struct Allocator(WasmDynamicTalc);

#[global_allocator]
static ALLOCATOR: Allocator = Allocator(new_wasm_dynamic_allocator());

fn checked(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        _ = report_running_out();
        core::arch::wasm32::unreachable();
    }
    memory
}

#[expect(unsafe_code, reason = "each call goes to a sound allocator as it is")]
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { self.0.alloc(layout) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { self.0.dealloc(memory, layout) }
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { self.0.realloc(memory, layout, size) })
    }
}

/// Since it reads nothing of the panic, the compiler drops every message and its formatting.
#[cfg(not(feature = "std"))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

#[cfg(feature = "std")]
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(alloc::boxed::Box::new(console_error_panic_hook::hook));
}
