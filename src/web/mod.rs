//! The browser's side: streams and fetches, the worker, loading, the frame loop and the exports.

mod io;
mod js;
mod loading;
mod model;
#[cfg(feature = "reader")]
mod reader;
mod runtime;
mod task;
mod viewing;
mod waiting;
mod worker;
