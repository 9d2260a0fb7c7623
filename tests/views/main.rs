//! The commands that show a stage.

#[path = "../common/mod.rs"]
mod common;
#[path = "../model/mod.rs"]
mod model;

mod alloc;
mod bytes;
mod comments;
mod explain;
mod flow;
mod ir;
mod page;
mod ssa;
mod stages;
mod stepping;
mod trace;
mod trees;
