//! The passes and the allocators.

#[path = "../common/mod.rs"]
mod common;

mod allocators;
mod passes;
