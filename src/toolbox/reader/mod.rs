//! Reads three-address code into IR: minic's own text, the textbooks' dialects, and `.risc`.
//!
//! `read` takes a file line by line, and `statement` reads one instruction. `dialect`, `quadruple`
//! and `risc` put other spellings into minic's words first. `bind` makes a lab fit to run.

pub mod arrays;
pub mod bind;
pub mod body;
mod calls;
mod data;
mod dialect;
mod fragment;
mod harness;
pub mod lab;
mod memory;
mod models;
mod numbered;
mod quadruple;
pub mod read;
pub mod risc;
mod statement;
mod symbols;
pub mod values;
mod widen;
mod words;
