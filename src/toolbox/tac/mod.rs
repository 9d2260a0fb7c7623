//! Three-address code: the IR as text.
//!
//!     function f(a, b):
//!     t.0 = a + b
//!     return t.0

pub mod naming;
pub mod print;
mod spelling;
