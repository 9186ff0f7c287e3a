//! Reads an OBJ file on a thread that leads, and on as many helpers as it is worth hiring.
//!
//! The lead cuts chunks and has the builder. A **hand** reads one chunk at a time, on the lead's own
//! thread or at the far end of a line to a helper.

mod hand;
mod lead;
mod line;
mod shuttle;
#[cfg(feature = "viewer")]
mod sliced;
mod streamed;

pub use hand::help;
#[cfg(feature = "viewer")]
pub use lead::Chunks;
pub use lead::{Host, Task, lead};
#[cfg(feature = "viewer")]
pub use sliced::Sliced;
pub use streamed::Streamed;
