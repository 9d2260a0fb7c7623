//! The five stages, with the passes put in.

pub mod emit;
pub mod listing;
mod object;
pub mod pipeline;
pub mod settings;
