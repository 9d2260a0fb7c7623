//! The passes on loops, and what they find out about them. Start at `nest.rs`.

mod body;
mod bounds;
pub mod calls;
mod early;
pub mod edits;
pub mod hoist;
mod hopes;
mod index;
pub mod invert;
pub mod keep;
pub mod nest;
mod preview;
mod stores;
mod stretch;
pub mod unroll;
pub mod versioning;
pub mod widen;
