//! Where the toolbox meets the compiler: one translation unit goes in, and assembly comes out.

use super::{debug::Files, emit::Emitter, opt, options::Options, origins::Origins};
use crate::{asm::Asm, gen_data::*, gen_ir::gen_ir, parse::parse};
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
    let mut ast = parse(&unit.tokens, &unit.names, unit.text_from)?;
    super::unused::drop_unused_inline(&mut ast);
    ast.is_shared = options.pic;
    let passes = opt::chosen(options.optimize, &options.pass_switches);
    let mut asm = Asm::new(&ast.globals);
    gen_header(&mut asm);
    let emitter = Emitter {
        passes: &passes,
        files: options.debug_info.then(|| Files::declare(unit, &ast, &mut asm)),
    };
    for definition in &ast.definitions {
        let mut function = gen_ir(&ast, definition);
        opt::optimize(&mut function, &passes, None);
        emitter.emit(&mut function, &mut asm);
    }
    gen_data(&ast, &mut asm);
    Ok(asm.out)
}
