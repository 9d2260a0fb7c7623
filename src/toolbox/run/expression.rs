//! C text that ends in an expression is a question, and gets its value as the answer.
//!
//!     minic run '1L << 32'        4294967296
//!
//! A compiled `main` can only return that value cut down to an `int`.

use crate::toolbox::{options::Options, pipeline, program::Program};
use crate::{ast::*, names::*, tokenize::Token, tokenize::TokenKind, types::Type};

/// The built-in function that prints the answer. No name in C has a dot.
pub const ANSWER: &str = "minic.answer";

/// Text that ends in a call to one of these wants its output, not the count that it returns.
const WRITERS: &str = "printf vprintf fprintf vfprintf puts fputs putchar putc fputc fwrite fflush";

/// Makes the `return` that the parser supplied return the expression as it was written, and says
/// which node that `return` is. The tree is then ahead of `program.functions`.
pub fn uncut(program: &mut Program, options: &Options) -> Option<NodeId> {
    let before = items(&program.ast)?;
    let (count, last) = (before.len(), *before.last()?);
    // A `return` that was written out is at its keyword; the supplied one is at its expression.
    let Kind::Return(Some(value)) = program.ast[last].kind else { return None };
    if program.unit.text_from.is_none() || program.ast[value].pos != program.ast[last].pos {
        return None;
    }
    // Parsed again with an empty statement behind it, the expression is left as it is.
    let end = program.unit.tokens.len() - 1;
    let semicolon = Token { name: SEMICOLON, kind: TokenKind::Punct, ..program.unit.tokens[end] };
    program.unit.tokens.splice(end..end, [semicolon; 2]);
    let ast = pipeline::parse(&mut program.unit, options);
    program.unit.tokens.drain(end..end + 2);
    let mut ast = ast.ok()?;
    let last = items(&ast)?[count - 1];
    let Node { kind, ty, pos } = ast[last];
    let value = ast.add(kind, ty, pos);
    ast.nodes[last.0 as usize] = Node { kind: Kind::Return(Some(value)), ty: Type::VOID, pos };
    program.ast = ast;
    Some(last)
}

/// The statements of the last function.
fn items(ast: &Ast) -> Option<&[NodeId]> {
    let Kind::Block(list) = ast.nodes.get(ast.definitions.last()?.body.0 as usize)?.kind else {
        return None;
    };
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
pub fn add_answer(program: &mut Program, options: &Options) {
    let Some(last) = uncut(program, options) else { return };
    let (pos, ast) = (program.ast[last].pos, &mut program.ast);
    let Kind::Return(Some(value)) = ast[last].kind else { return };
    let mut kind = Kind::Cast(value);
    if is_question(ast, value) {
        let answer = ast.new_global(Global { symbol: ANSWER.into(), ..Global::default() });
        let answer = ast.global(answer, pos);
        let arguments = [ast.number(value.0.into(), Type::INT, pos), value];
        kind =
            Kind::Call(ast.add(Kind::Address(answer), Type::SIZE, pos), ast.add_list(&arguments));
    }
    ast.nodes[last.0 as usize].kind = kind;
    program.functions = pipeline::lower(&program.ast);
}
