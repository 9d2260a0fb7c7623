//! Read-only views of each stage, printed from the compiler's own data.

pub mod alloc;
pub mod ast;
mod chart;
mod dot;
mod graphs;
pub mod ir;
pub mod opt;
mod raw;
pub mod study;
pub mod tokens;
mod tree;
pub mod verdict;
