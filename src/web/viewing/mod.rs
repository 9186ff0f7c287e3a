//! Viewers on the page: the shared context and frame loop, each viewer's state, and its exports.

mod drawing;
#[cfg(not(any(feature = "extras", feature = "reader")))]
mod exports;
mod pictures;
pub mod stage;
mod view;
