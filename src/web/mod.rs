//! The browser's side: streams and fetches, the worker, loading, the frame loop and the exports.

mod io;
mod js;
mod loading;
mod model;
mod task;
mod viewing;
mod worker;
