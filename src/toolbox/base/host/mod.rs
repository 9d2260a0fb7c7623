//! The one door to the host: files, streams, the clock, the environment, threads and processes.
//!
//! All else is plain Rust over bytes, and `tests/layers.rs` keeps it so.

pub mod capped;
pub mod launch;
pub mod output;
pub mod parallel;
pub mod read;
pub mod sweep;
pub mod tools;
