//! Where the toolbox meets the compiler: one translation unit goes in, and assembly comes out.

use super::{debug::Files, emit::Emitter, opt, options::Options, origins::Origins};
use crate::{asm::Asm, ast::Ast, gen_data::*, gen_ir::gen_ir, ir::Function, parse};
use crate::{names::Names, source::*, tokenize::Token};

/// One C input, as tokens.
#[derive(Default)]
pub struct Unit {
    pub tokens: Vec<Token>,
    pub names: Names,
    pub sources: Sources,
    /// The index of the input itself among the sources.
    pub main_file: usize,
    /// Turns the position of a token that a macro made into one that `sources` can locate.
    pub origins: Origins,
    pub warnings: Vec<Error>,
    /// The header files that it asked for, each with whether it is the system's.
    pub headers: Vec<(std::path::PathBuf, bool)>,
    /// For C text, which may be the body of `main`: its first token after any leading headers.
    pub text_from: Option<usize>,
}

/// The pipeline of `main.rs`, with the passes put in.
pub fn compile(unit: &mut Unit, options: &Options) -> Result<Vec<u8>> {
    let ast = parse(unit, options)?;
    let mut functions = lower(&ast);
    opt::optimize(&mut functions, &ast, &options.passes(), None);
    Ok(assemble(unit, &ast, functions, options))
}

pub fn parse(unit: &mut Unit, options: &Options) -> Result<Ast> {
    let mut ast = parse::parse(&unit.tokens, &unit.names, unit.text_from)?;
    super::unused::drop_unused_inline(&mut ast);
    ast.is_shared = options.pic;
    Ok(ast)
}

pub fn lower(ast: &Ast) -> Vec<Function> {
    ast.definitions.iter().map(|definition| gen_ir(ast, definition)).collect()
}

pub fn assemble(unit: &Unit, ast: &Ast, functions: Vec<Function>, options: &Options) -> Vec<u8> {
    let mut asm = Asm::new(&ast.globals);
    gen_header(&mut asm);
    let files = options.debug_info.then(|| Files::declare(unit, ast, &mut asm));
    let (passes, quoted) = (&options.passes(), options.verbose_asm.then_some(unit));
    let emitter = Emitter { passes, registers: options.registers(), files, quoted };
    functions.into_iter().for_each(|mut function| emitter.emit(&mut function, &mut asm));
    gen_data(ast, &mut asm);
    asm.out
}
