//! `minic flow`: a function's blocks, and what follows from the edges between them.
//!
//!     B1  from {B0, B2}  to {B2, B3}
//!       L0:
//!       if n <= 9 goto L2
//!
//! The graph, the dominators and the loops are the very ones that the passes work with.

pub mod picture;
pub mod rounds;
mod shape;
pub mod text;

pub use shape::{Shape, too_tangled};

/// `B2`
pub fn name(block: usize) -> String {
    format!("B{block}")
}

/// `{B1, B2}`
fn set_of(blocks: &[usize]) -> String {
    let mut blocks = blocks.to_vec();
    blocks.sort_unstable();
    let names: Vec<String> = blocks.into_iter().map(name).collect();
    format!("{{{}}}", names.join(", "))
}
