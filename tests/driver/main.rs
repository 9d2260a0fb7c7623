//! minic as a command, and as the `cc` of a build.

#[path = "../common/mod.rs"]
mod common;

mod builds;
mod caps;
mod cli;
mod debugger;
mod files;
mod growth;
mod hardening;
mod inputs;
mod install;
mod interrupted;
mod limits;
mod linking;
mod objects;
mod options;
mod unwind;
