//! Where the toolbox meets the compiler: one translation unit goes in, and assembly comes out.

use super::emit::Emitter;
use crate::source::Result;
use crate::toolbox::base::parallel;
use crate::toolbox::cli::options::Options;
use crate::toolbox::front::unit::Unit;
use crate::toolbox::opt;
use crate::toolbox::x86::debug::Files;
use crate::{asm::Asm, ast::*, gen_data::*, gen_ir::gen_ir, ir::Function, parse};

/// The pipeline of `main.rs`, with the passes put in.
///
/// `is_listing` says that the assembly is for a person to read, and not for a build.
pub fn compile(unit: &mut Unit, options: &Options, is_listing: bool) -> Result<Vec<u8>> {
    let ast = parse(unit, options)?;
    let passes = options.passes();
    if passes.is_empty() {
        // Each function's IR is gone before the next is made, and never leaves the cache.
        let lower = |definition| gen_ir(&ast, definition);
        return Ok(print(unit, &ast, ast.definitions.iter().collect(), lower, options, is_listing));
    }
    let mut functions = lower(&ast);
    opt::optimize(&mut functions, &ast, &passes, None);
    Ok(assemble(unit, &ast, functions, options, is_listing))
}

pub fn parse(unit: &mut Unit, options: &Options) -> Result<Ast> {
    crate::toolbox::front::trigraphs::refuse(unit, options.standard.contains("__STRICT_ANSI__"))?;
    unit.warnings
        .extend(unit.sources.files.iter().flat_map(crate::toolbox::front::saved::loose_joins));
    let has_gnu_inline = options.linkage.has_gnu_inline();
    // The parser that ran ahead took `inline` in its usual sense.
    let ahead = unit.ahead.take().filter(|_| !has_gnu_inline);
    let mut ast = match ahead.and_then(|it| it.finish(&unit.tokens, &unit.names)) {
        Some(ast) => ast,
        None => {
            let mut empty = Ast::default();
            empty.has_gnu_inline = has_gnu_inline;
            let start = parse::Progress::start(empty);
            start.advance(&unit.tokens, &unit.names, unit.text_from)?.finish()?
        }
    };
    crate::toolbox::front::unused::drop_unused_inline(&mut ast);
    ast.is_shared = options.pic;
    options.linkage.apply(&mut ast);
    crate::toolbox::x86::canary::declare_alarm(&mut ast, options.protect);
    unit.warnings.append(&mut ast.warnings);
    if !options.warnings.hides_all {
        // What one function shows bears on the next, so this cannot be spread over threads.
        let mut inspector = crate::toolbox::report::suspect::Inspector::new(unit, &ast);
        ast.definitions.iter().for_each(|each| inspector.inspect(each, &gen_ir(&ast, each)));
        unit.warnings.extend(inspector.warnings);
    }
    Ok(ast)
}

pub fn lower(ast: &Ast) -> Vec<Function> {
    let lower = |batch: Vec<_>| {
        batch.into_iter().map(|definition| gen_ir(ast, definition)).collect::<Vec<_>>()
    };
    parallel::in_batches(ast.definitions.iter().collect(), threads(ast), lower)
        .into_iter()
        .flatten()
        .collect()
}

/// `gen_ir` recurses as deep as the tree, and only the first thread has the stack for any tree.
fn threads(ast: &Ast) -> usize {
    let frame_bytes = if cfg!(debug_assertions) { 8192 } else { 1024 };
    let is_shallow = |definition: &Definition| {
        (definition.body.0 - definition.first_node.0) as usize * frame_bytes < parallel::STACK_BYTES
    };
    if ast.definitions.iter().all(is_shallow) { parallel::threads() } else { 1 }
}

pub fn assemble(
    unit: &Unit,
    ast: &Ast,
    functions: Vec<Function>,
    options: &Options,
    is_listing: bool,
) -> Vec<u8> {
    print(unit, ast, functions, |function| function, options, is_listing)
}

fn print<T: Send>(
    unit: &Unit,
    ast: &Ast,
    items: Vec<T>,
    function: impl Fn(T) -> Function + Sync,
    options: &Options,
    is_listing: bool,
) -> Vec<u8> {
    let mut asm = Asm::new(&ast.globals);
    gen_header(&mut asm);
    let files =
        options.debug_info.then(|| Files::declare(unit, ast, &options.debug_prefixes, &mut asm));
    let (passes, quoted) = (&options.passes(), options.verbose_asm.then_some(unit));
    let has_unwind_tables = options.debug_info || options.unwind.are_wanted(is_listing);
    if options.debug_info && !options.unwind.are_wanted(false) {
        // The debugger gets its tables even so, in a section that is not loaded.
        asm.text(".cfi_sections .debug_frame\n");
    }
    let emitter = Emitter {
        passes,
        registers: options.registers(),
        files,
        has_unwind_tables,
        protect: options.protect,
        alarm: crate::toolbox::x86::canary::alarm_in(ast),
        has_probes: options.has_probes,
        checks: options.checks,
        quoted,
    };
    let parts = parallel::in_batches(items, threads(ast), |batch| {
        let mut asm = Asm::new(&ast.globals);
        batch.into_iter().for_each(|item| emitter.emit(&mut function(item), &mut asm));
        asm.out
    });
    asm.out.reserve(parts.iter().map(Vec::len).sum());
    parts.into_iter().for_each(|part| asm.out.extend(part));
    gen_data(ast, &mut asm);
    options.checks.print_note(&mut asm);
    asm.out
}
