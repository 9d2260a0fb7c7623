//! The docs, the examples, the history, and the shape of the source.

#[path = "../common/mod.rs"]
mod common;

mod alone;
mod docs;
mod examples;
mod history;
mod ladder;
mod layers;
