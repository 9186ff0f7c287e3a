//! Reads an OBJ file on a thread that leads, and on as many helpers as it is worth hiring.
//!
//! The lead cuts chunks and has the builder. A **hand** reads one chunk at a time, on the lead's own
//! thread or at the far end of a line to a helper.

mod cutter;
mod hand;
mod lead;
mod line;
mod shuttle;

pub use hand::help;
pub use lead::{Host, Task, lead};
