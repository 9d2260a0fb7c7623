//! The command line, and all that touches files and other programs.

pub mod capped;
pub mod commands;
pub mod depend;
pub mod driver;
pub mod flags;
pub mod help;
pub mod load;
pub mod options;
pub mod output;
pub mod response;
pub mod tools;
