//! Three-address code: the IR as text.
//!
//!     function f(a, b):
//!     t.0 = a + b
//!     return t.0

pub mod bind;
mod body;
mod calls;
pub mod lab;
pub mod naming;
pub mod print;
pub mod read;
mod settle;
mod spelling;
mod statement;
mod symbols;
mod words;

use super::program::Program;
use crate::ir::Function;
use {naming::Naming, print::Printer};

/// Some of a program's functions, with a blank line between them.
pub fn text(program: &Program, functions: &[&Function]) -> String {
    let listing = |&f| {
        let naming = &Naming::new(program, f);
        let lines = Printer { program, f, naming }.listing();
        lines.into_iter().map(|(_, text)| text + "\n").collect()
    };
    functions.iter().map(listing).collect::<Vec<String>>().join("\n")
}
