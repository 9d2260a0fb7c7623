//! The ways to run a program.

#[path = "../common/mod.rs"]
mod common;

mod assembly;
mod checks;
mod conventions;
mod native;
mod run;
