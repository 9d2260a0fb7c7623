//! The one door to the host: files, streams, the clock, the environment, threads and processes.
//!
//! All else is plain Rust over bytes, and `tests/course/layers.rs` keeps it so. `os` has the few things
//! that Unix and the other systems do in different ways.

pub mod capped;
pub mod errors;
pub mod files;
pub mod launch;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
pub mod os;
pub mod output;
pub mod parallel;
pub mod read;
#[path = "disk.rs"]
mod store;
pub mod sweep;
pub mod system;
pub mod tools;
