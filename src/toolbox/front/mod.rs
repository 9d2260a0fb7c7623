//! What happens to C text before it is parsed, and to its tree just after.

pub mod ahead;
pub mod headers;
pub mod linkage;
pub mod preprocess;
pub mod saved;
pub mod trigraphs;
pub mod unit;
pub mod unused;
