//! Viewers on the page: the shared context and frame loop, each viewer's state, and its exports.

mod drawing;
#[cfg(feature = "viewer")]
mod exports;
mod pictures;
pub mod stage;
mod view;

pub use view::Host;
