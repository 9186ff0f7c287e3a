//! Viewers on the page: each one's scene and canvas, and the frame loop that draws them all.

mod canvas;
mod host;
mod member;
mod pictures;
pub mod stage;
mod view;

pub use canvas::{Canvas, Capture};
pub use host::{Host, LoadStage};
pub use view::{Change, Motion, View};
