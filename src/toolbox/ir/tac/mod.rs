//! Three-address code: the IR as text.
//!
//!     function f(a, b):
//!     t.0 = a + b
//!     return t.0

mod data;
pub mod lab;
pub mod naming;
pub mod print;
pub mod settle;
pub mod spelling;

use crate::ir::Function;
use crate::toolbox::ir::program::Program;
use {naming::Naming, print::Printer};

/// Some of a program's functions, and then the data that they need.
pub fn text(program: &Program, functions: &[&Function]) -> String {
    let mut parts = Vec::new();
    for f in functions {
        let naming = &Naming::new(program, f);
        let lines = Printer { program, f, naming }.listing();
        parts.push(lines.into_iter().map(|(_, text)| text + "\n").collect());
    }
    with_data(program, functions, parts)
}

/// The listings of these functions, and then their data.
pub fn with_data(program: &Program, functions: &[&Function], mut parts: Vec<String>) -> String {
    let is_reached = program.reached_from(functions.iter().copied());
    let mut data_lines = String::new();
    for (global, is_reached) in program.ast.globals.iter().zip(is_reached) {
        if is_reached && let Some(line) = data::line(&program.ast, global) {
            data_lines += &line;
        }
    }
    parts.push(data_lines);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}
