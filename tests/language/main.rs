//! The C that minic takes, and what it makes of it.

#[path = "../common/mod.rs"]
mod common;

mod effects;
mod fenv;
mod headers;
mod listings;
mod old_c;
mod own_headers;
mod preprocess;
mod programs;
mod threads;
