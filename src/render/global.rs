//! Statics for a module that has one thread.

use core::ops::Deref;

#[cfg(target_feature = "atomics")]
compile_error!("a `Global` must not be shared between threads");

pub struct Global<T>(pub T);

#[expect(unsafe_code, reason = "without atomics, each thread has its own module and memory")]
unsafe impl<T> Sync for Global<T> {}

impl<T> Deref for Global<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
