//! What every other layer stands on.

pub mod diff;
pub mod host;
pub mod message;
pub mod origins;

pub mod prefixes;
pub mod regions;
#[cfg(test)]
pub mod sample;
#[cfg(test)]
mod unit_tests;
