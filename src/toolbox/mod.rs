//! Everything that the compiler in `main.rs` can do without.
//!
//! The folders are layers. Each uses only those before it in this list:
//!
//!     base        the host, messages, origins of tokens, diff
//!     front       the preprocessor and its headers, a translation unit, parsing ahead
//!     ir          ways to look at the IR, check it and print it
//!     reader      three-address code, in minic's spelling and the textbooks', into IR
//!     report      errors, hints and warnings
//!     opt         passes from IR to IR
//!     x86         passes on machine instructions, and the tables that go with the code
//!     build       the five stages, with the passes put in
//!     machines    interpreters of the IR and of x86, the stack machine and the risc machine
//!     views       what each stage made, as text, graphs or a web page
//!     cli         options, commands, the driver

mod base;
mod build;
mod cli;
mod front;
mod ir;
mod machines;
mod opt;
mod reader;
mod report;
mod views;
pub mod x86;

pub use cli::run;
