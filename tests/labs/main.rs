//! Three-address code, and the teaching machines.

#[path = "../common/mod.rs"]
mod common;
#[path = "../model/mod.rs"]
mod model;

mod compare;
mod dialects;
mod lab;
mod read_back;
mod risc;
mod stack;
