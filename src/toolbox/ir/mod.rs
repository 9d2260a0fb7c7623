//! Ways to look at the IR, check it, print it and read it.

pub mod alias;
pub mod audit;
mod blocks;
pub mod build;
pub mod crossing;
pub mod crowd;
pub mod dataflow;
pub mod dominators;
pub mod effort;
pub mod evolution;
pub mod loops;
pub mod operands;
pub mod program;
pub mod runs;
pub mod tables;
pub mod tac;
pub mod verify;
pub mod writers;
