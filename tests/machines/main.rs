//! The ways to run a program.

#[path = "../common/mod.rs"]
mod common;
#[path = "../generate/mod.rs"]
mod generate;

mod assembly;
mod checks;
mod conventions;
mod instructions;
mod native;
mod run;
