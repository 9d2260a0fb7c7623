//! Errors and warnings.

#[path = "../common/mod.rs"]
mod common;

mod errors;
mod slips;
mod warnings;
