//! Read-only views of each stage, printed from the compiler's own data.

pub mod ir;
mod raw;
pub mod tokens;
