//! Errors and warnings.

#[path = "../common/mod.rs"]
mod common;

mod errors;
mod recovery;
mod slips;
mod warnings;
