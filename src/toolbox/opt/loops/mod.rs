//! The passes on loops, and what they find out about them. Start at `nest.rs`.

mod body;
mod bounds;
pub mod carry;
mod counter;
pub mod ctype;
mod early;
pub mod edits;
pub mod hoist;
pub mod index;
pub mod invert;
pub mod keep;
pub mod nest;
mod preview;
mod steps;
mod stores;
mod stretch;
mod trend;
pub mod unroll;
pub mod versioning;
pub mod widen;
