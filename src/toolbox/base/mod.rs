//! What every other layer stands on.

pub mod diff;
pub mod origins;
pub mod parallel;
pub mod prefixes;
#[cfg(test)]
mod unit_tests;
