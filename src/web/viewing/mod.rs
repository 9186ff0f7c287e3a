//! Viewers on the page: the shared context and frame loop, each viewer's state, and its exports.

mod drawing;
#[cfg(not(feature = "extras"))]
mod exports;
pub mod stage;
mod view;
