//! The passes that move what lives in slots into registers.

mod cuts;
pub mod overwritten;
pub mod promote;
mod split;
