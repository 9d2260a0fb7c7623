//! The one door to the host: files, streams, the clock, the environment, threads and processes.
//!
//! All else is plain Rust over bytes, and `tests/course/layers.rs` keeps it so. `os` has the few things
//! that Unix and the other systems do in different ways. In a browser, the modules of `browser/` take
//! the place of the disk and of the process.

pub mod capped;
pub mod errors;
#[cfg(target_family = "wasm")]
#[path = "browser/file.rs"]
mod file;
pub mod files;
pub mod launch;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
pub mod os;
pub mod output;
#[cfg(target_family = "wasm")]
#[path = "browser/page.rs"]
mod page;
pub mod parallel;
pub mod read;
#[cfg_attr(target_family = "wasm", path = "browser/store.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "disk.rs")]
mod store;
pub mod sweep;
#[cfg_attr(target_family = "wasm", path = "browser/system.rs")]
pub mod system;
pub mod tools;
