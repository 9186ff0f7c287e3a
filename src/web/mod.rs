//! The browser's side. Each module imports only from those before it.

mod js;

mod io;

#[cfg(any(feature = "viewer", feature = "reader"))]
mod crew;

#[cfg(any(feature = "viewer", feature = "reader"))]
mod summary;

#[cfg(any(feature = "viewer", feature = "extras"))]
mod store;

#[cfg(any(feature = "viewer", feature = "extras"))]
mod protocol;

#[cfg(any(feature = "viewer", feature = "extras"))]
mod worker;

#[cfg(feature = "viewer")]
mod session;

#[cfg(feature = "viewer")]
mod render;

#[cfg(feature = "viewer")]
mod model;

#[cfg(feature = "viewer")]
mod loading;

#[cfg(feature = "viewer")]
mod tools;

#[cfg(feature = "viewer")]
mod viewing;

mod entry;
