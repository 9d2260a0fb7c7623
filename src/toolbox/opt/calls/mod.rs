//! The passes that do away with calls.

mod base;
pub mod inline;
pub mod library;
mod splice;
pub mod tail;
mod weigh;
