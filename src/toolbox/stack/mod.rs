//! `minic stack`: another back end for the same tree, one that needs no registers.
//!
//!     if (x) y = 1;        0: Load(0)
//!                          1: JumpIfFalse(6)
//!                          2: Push(1) ...

mod builder;
mod bytecode;
mod lower;

use super::{commands::*, options::Options, program::Program, report, run::expression};
use bytecode::Chunk;
use std::fmt::Write;

pub const COMMAND: Subcommand = Subcommand {
    name: "stack",
    flags: &["--function="],
    help: "show the program as bytecode for a stack machine

  minic stack 'int x = 2; x * x'
  --function NAME   show only that function

It covers integers, control flow and functions. Variables are slot numbers, parameters
first. An operator shows its type unless that is int.",
    run: list,
};

fn list(options: &Options) -> Result<(), String> {
    let mut program = Program::unoptimized(options)?;
    expression::uncut(&mut program, options);
    let (chunks, mut out) = (compile(&program, options)?, String::new());
    for chunk in &chunks {
        if chunks.len() > 1 {
            _ = writeln!(
                out,
                "{}{}:",
                if out.is_empty() { "" } else { "\n" },
                program.symbol(chunk.global)
            );
        }
        for (index, (inst, _)) in chunk.code.iter().enumerate() {
            _ = writeln!(out, "{index}: {}", inst.spell(&program.ast));
        }
    }
    deliver(options, out)
}

/// The functions that a header defines in vain are left out, and so may use anything.
fn compile(program: &Program, options: &Options) -> Result<Vec<Chunk>, String> {
    let (ast, mut wanted) = (&program.ast, vec![false; program.ast.globals.len()]);
    program.shown(options)?.iter().for_each(|function| wanted[function.global.index()] = true);
    let definitions = ast.definitions.iter().filter(|definition| wanted[definition.global.index()]);
    let chunks: Result<_, _> =
        definitions.map(|definition| lower::lower(ast, definition)).collect();
    chunks.map_err(|error| report::error(&program.unit, &error))
}
