//! Generated and damaged programs.

#[path = "../common/mod.rs"]
mod common;
#[path = "../generate/mod.rs"]
mod generate;
#[path = "../model/mod.rs"]
mod model;

mod compiled;
mod graphs;
mod labs;
mod mutate;
