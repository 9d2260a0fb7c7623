//! The passes on jumps and branches.

pub mod choose;
pub mod jumps;
pub mod layout;
pub mod ranges;
pub mod share;
mod states;
pub mod tables;
pub mod thread;
mod way;
