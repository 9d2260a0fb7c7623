//! C text that ends in an expression is a question, and gets its value as the answer.
//!
//!     minic run '1L << 32'        4294967296
//!
//! A compiled `main` can only return that value cut down to an `int`.

use crate::ast::{Ast, Kind, NodeId};
use crate::globals::Global;
use crate::toolbox::build::pipeline;
use crate::toolbox::ir::program::Program;
use crate::toolbox::machines::process::library::answer::ANSWER;
use crate::types::Type;

/// Text that ends in a call to one of these wants its output, not the count that it returns.
const WRITERS: &str = "printf vprintf fprintf vfprintf puts fputs putchar putc fputc fwrite fflush";

/// Makes the `return` that the parser supplied return the expression as it was written, and says
/// which node that `return` is. The tree is then ahead of `program.functions`.
pub fn uncut(program: &mut Program) -> Option<NodeId> {
    let answer = program.ast.notes.answer?;
    let last = *items(&program.ast)?.last()?;
    program.ast[last].kind = Kind::Return(Some(answer));
    Some(last)
}

/// The statements of the last function.
fn items(ast: &Ast) -> Option<&[NodeId]> {
    let body = ast.definitions.last()?.body;
    let Kind::Block(list) = ast.nodes.get(body.0 as usize)?.kind else { return None };
    Some(ast.list(list))
}

/// Whether the value of `node` is worth printing.
pub fn is_question(ast: &Ast, node: NodeId) -> bool {
    match ast[node].kind {
        Kind::Comma(_, last) | Kind::Call(last, _) | Kind::Address(last) => is_question(ast, last),
        Kind::Global(id) => !WRITERS.split(' ').any(|name| name == ast.globals[id.index()].symbol),
        _ => true,
    }
}

/// Turns `return value` into `answer(which node, value)`, if the text has such an end.
pub fn add_answer(program: &mut Program) {
    let Some(last) = uncut(program) else { return };
    let ast = &mut program.ast;
    let pos = ast[last].pos;
    let Kind::Return(Some(value)) = ast[last].kind else { return };
    let mut kind = Kind::Cast(value);
    if is_question(ast, value) {
        let answer = ast.new_global(Global { symbol: ANSWER.into(), ..Global::default() });
        let answer = ast.global(answer, pos);
        let arguments = [ast.number(value.0.into(), Type::INT, pos), value];
        let callee = ast.add(Kind::Address(answer), Type::SIZE, pos);
        kind = Kind::Call(callee, ast.add_list(&arguments));
    }
    ast.nodes[last.0 as usize].kind = kind;
    program.functions = pipeline::lower(&program.ast);
}
