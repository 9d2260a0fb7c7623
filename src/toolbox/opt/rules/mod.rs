//! Rules, which rewrite one instruction at a time, and the walk that they share (`walk.rs`).

pub mod bytes;
pub mod common;
pub mod constants;
pub mod copies;
mod drafts;
pub mod fold;
mod lanes;
pub mod narrow;
pub mod rotate;
mod scattered;
pub mod select;
pub mod strength;
mod truth;
pub mod versions;
mod votes;
pub mod walk;
