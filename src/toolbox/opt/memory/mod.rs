//! The passes that spare accesses to memory.

mod cuts;
pub mod overwritten;
pub mod promote;
mod split;
pub mod webs;
