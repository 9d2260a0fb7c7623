//! IR for unit tests to work on.

use crate::gen_ir::gen_ir;
use crate::ir::Function;
use crate::names::Names;
use crate::parse::parse;
use crate::source::Sources;
use crate::tokenize::tokenize;

/// The IR of the last function in `text`.
pub fn sample(text: &str) -> Function {
    let mut sources = Sources::default();
    let mut names = Names::default();
    let file = sources.add("sample", text.into());
    let tokens = tokenize(&mut sources, file, &mut names).unwrap();
    let ast = parse(&tokens, &names, None).unwrap();
    gen_ir(&ast, ast.definitions.last().unwrap())
}
