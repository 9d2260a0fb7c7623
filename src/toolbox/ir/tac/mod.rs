//! Three-address code: the IR as text.
//!
//!     function f(a, b):
//!     t.0 = a + b
//!     return t.0

pub mod bind;
mod body;
mod calls;
mod data;
pub mod lab;
mod memory;
pub mod naming;
pub mod print;
pub mod read;
pub mod settle;
mod spelling;
mod statement;
mod symbols;
mod widen;
mod words;

use crate::ir::Function;
use crate::toolbox::ir::program::Program;
use {naming::Naming, print::Printer};

/// Some of a program's functions, and then the data that they need.
pub fn text(program: &Program, functions: &[&Function]) -> String {
    let listing = |&f| {
        let naming = &Naming::new(program, f);
        let lines = Printer { program, f, naming }.listing();
        lines.into_iter().map(|(_, text)| text + "\n").collect()
    };
    let mut parts: Vec<String> = functions.iter().map(listing).collect();
    let globals = program.ast.globals.iter().zip(program.reached_from(functions.iter().copied()));
    let needed = globals.filter(|&(_, is_reached)| is_reached);
    parts.push(needed.filter_map(|(global, _)| data::line(&program.ast, global)).collect());
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}
