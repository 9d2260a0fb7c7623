//! `minic stack`: another back end for the same tree, one that needs no registers.
//!
//!     if (x) y = 1;        0: Load(0)
//!                          1: JumpIfFalse(6)
//!                          2: Push(1) ...

mod builder;
mod bytecode;
mod lower;
mod vm;

use super::run::{self, code, expression, library::answer, machine::Machine};
use crate::ast::Kind;
use crate::toolbox::ir::program::Program;
use crate::toolbox::report;
use bytecode::Chunk;
use std::fmt::Write;

/// The bytecode of the function that is `wanted`, or else of all.
pub fn listing(program: &mut Program, wanted: Option<&str>) -> Result<String, String> {
    expression::uncut(program);
    let chunks = compile(program, wanted)?;
    let mut out = String::new();
    for chunk in &chunks {
        if !out.is_empty() {
            out.push('\n');
        }
        if chunks.len() > 1 {
            _ = writeln!(out, "{}:", program.symbol(chunk.global));
        }
        for (index, (inst, _)) in chunk.code.iter().enumerate() {
            _ = writeln!(out, "{index}: {}", inst.spell(&program.ast));
        }
    }
    Ok(out)
}

/// `minic run --stack`. Returns the exit status.
pub fn execute(
    mut program: Program,
    arguments: &[Vec<u8>],
    is_traced: bool,
) -> Result<i32, String> {
    let last = expression::uncut(&mut program);
    let (ast, chunks) = (&program.ast, compile(&program, None)?);
    let (main, no_code) = (run::find_main(ast)?, code::prepare(ast, &[]));
    let mut vm = vm::Vm::new(Machine::new(ast, &program.unit.names, &no_code), &chunks);
    let status = vm.host.start(&program.unit, arguments).and_then(|arguments| {
        let result = vm.run(main, &arguments, is_traced)?;
        let last = last.map(|last| ast[last]).filter(|last| last.pos == vm.pos);
        let Some(Kind::Return(Some(value))) = last.map(|last| last.kind) else { return Ok(result) };
        if expression::is_question(ast, value) {
            vm.host.print_line(&answer::spell(result as u128, ast.ty(value)))?;
        }
        Ok(0)
    });
    let calls = vm.calls();
    vm.host.finish(&program.unit, status, &calls)
}

/// The functions that a header defines in vain are left out, and so may use anything.
fn compile(program: &Program, only: Option<&str>) -> Result<Vec<Chunk>, String> {
    let (ast, mut wanted) = (&program.ast, vec![false; program.ast.globals.len()]);
    program.shown(only)?.iter().for_each(|function| wanted[function.global.index()] = true);
    let definitions = ast.definitions.iter().filter(|definition| wanted[definition.global.index()]);
    let chunks: Result<_, _> =
        definitions.map(|definition| lower::lower(ast, definition)).collect();
    chunks.map_err(|error| report::error(&program.unit, &error))
}
