//! `minic stack`: another back end for the same tree, one that needs no registers.
//!
//!     if (x) y = 1;        0: Load(0)
//!                          1: JumpIfFalse(6)
//!                          2: Push(1) ...

mod builder;
mod bytecode;
mod fold;
mod lower;
mod vm;

use super::process::{library::answer, stop};
use super::run::{self, expression, machine::Machine};
use crate::ast::{Kind, NodeId};
use crate::toolbox::ir::program::Program;
use crate::toolbox::report;
use bytecode::Chunk;
use std::fmt::Write;
use vm::Vm;

/// The bytecode of the function that is `wanted`, or else of all.
pub fn listing(program: &mut Program, wanted: Option<&str>, folds: bool) -> Result<String, String> {
    expression::uncut(program);
    let chunks = compile(program, wanted, folds)?;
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
    folds: bool,
) -> Result<i32, String> {
    let last = expression::uncut(&mut program);
    let ast = &program.ast;
    let chunks = compile(&program, None, folds)?;
    let main = run::find_main(ast)?;
    // The host lends its memory and its library, and runs no IR.
    let mut vm = Vm::new(Machine::new(std::slice::from_ref(&program)), &chunks);
    let status = vm.host.start(arguments).and_then(|arguments| {
        let result = vm.run(main, &arguments, is_traced)?;
        conclude(&mut vm, result, last)
    });
    let calls = vm.calls();
    vm.host.finish(status, &calls)
}

/// The exit status. If the run ended at the text's `last` expression, its result is an answer.
fn conclude(vm: &mut Vm, result: i64, last: Option<NodeId>) -> stop::Result<i64> {
    let ast = vm.host.ast;
    let Some(last) = last else { return Ok(result) };
    let Kind::Return(Some(value)) = ast[last].kind else { return Ok(result) };
    if ast[last].pos != vm.pos {
        return Ok(result);
    }
    if expression::is_question(ast, value) {
        vm.host.process.print_line(&answer::spell(result as u128, ast.ty(value)))?;
    }
    Ok(0)
}

/// The functions that a header defines in vain are left out, and so may use anything.
fn compile(program: &Program, only: Option<&str>, folds: bool) -> Result<Vec<Chunk>, String> {
    let ast = &program.ast;
    let mut is_wanted = vec![false; ast.globals.len()];
    for function in program.shown(only)? {
        is_wanted[function.global.index()] = true;
    }
    let mut chunks = Vec::new();
    for definition in &ast.definitions {
        if is_wanted[definition.global.index()] {
            let chunk = lower::lower(ast, definition, folds);
            chunks.push(chunk.map_err(|error| report::error(&program.unit, &error))?);
        }
    }
    Ok(chunks)
}
