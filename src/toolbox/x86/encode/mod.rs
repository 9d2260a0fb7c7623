//! The encoder: from machine instructions to the bytes that the processor reads.
//!
//!     add rdi, rsi        48        01        f7
//!                         prefix    opcode    ModRM
//!
//! `choose` picks an instruction's `Form`, and `fields` writes that down. Where x86 has several
//! ways to say one thing, the choice is GNU as's, so that each can be checked against the other.

pub mod choose;
pub mod fields;
mod form;
mod function;
mod jumps;
mod parts;
#[cfg(test)]
mod tests;

pub use fields::Hole;
pub use function::{Encoded, encode};
pub use parts::parts;
