//! Read-only views of each stage, printed from the compiler's own data.

pub mod alloc;
mod assembly;
pub mod ast;
pub mod bytes;
mod chart;
pub mod descent;
mod dot;
pub mod explain;
pub mod flow;
mod frame;
pub mod graphs;
mod legend;
pub mod opt;
mod overlaps;
pub mod placed;
pub mod raw;
pub mod scopes;
mod sentences;
pub mod ssa;
mod steps;
pub mod study;
pub mod tokens;
pub mod trace;
mod tree;
pub mod verdict;
mod weights;
