//! Where the toolbox meets the compiler: one translation unit goes in, and assembly comes out.

use super::emit::Emitter;
use super::settings::Settings;
use crate::source::Result;
use crate::toolbox::base::parallel;
use crate::toolbox::front::unit::Unit;
use crate::toolbox::opt;
use crate::toolbox::x86::debug::Files;
use crate::{asm::Asm, ast::*, gen_data::*, gen_ir::gen_ir, ir::Function, parse};

/// The pipeline of `main.rs`, with the passes put in.
///
/// `is_listing` says that the assembly is for a person to read, and not for a build.
pub fn compile(unit: &mut Unit, settings: &Settings, is_listing: bool) -> Result<Vec<u8>> {
    let ast = parse(unit, settings)?;
    let passes = settings.passes();
    if passes.is_empty() {
        // Each function's IR is gone before the next is made, and never leaves the cache.
        let lower = |definition| gen_ir(&ast, definition);
        return Ok(print(
            unit,
            &ast,
            ast.definitions.iter().collect(),
            lower,
            settings,
            is_listing,
        ));
    }
    let mut functions = lower(&ast);
    opt::optimize(&mut functions, &ast, &passes, None);
    Ok(assemble(unit, &ast, functions, settings, is_listing))
}

pub fn parse(unit: &mut Unit, settings: &Settings) -> Result<Ast> {
    crate::toolbox::front::trigraphs::refuse(unit, settings.is_strict)?;
    unit.warnings
        .extend(unit.sources.files.iter().flat_map(crate::toolbox::front::saved::loose_joins));
    let has_gnu_inline = settings.linkage.has_gnu_inline();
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
    ast.is_shared = settings.pic;
    settings.linkage.apply(&mut ast);
    crate::toolbox::x86::canary::declare_alarm(&mut ast, settings.protect);
    unit.warnings.append(&mut ast.warnings);
    if !settings.warnings.hides_all {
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
    settings: &Settings,
    is_listing: bool,
) -> Vec<u8> {
    print(unit, ast, functions, |function| function, settings, is_listing)
}

fn print<T: Send>(
    unit: &Unit,
    ast: &Ast,
    items: Vec<T>,
    function: impl Fn(T) -> Function + Sync,
    settings: &Settings,
    is_listing: bool,
) -> Vec<u8> {
    let mut asm = Asm::new(&ast.globals);
    gen_header(&mut asm);
    let files = settings
        .debug
        .is_wanted
        .then(|| Files::declare(unit, ast, &settings.debug.prefixes, &mut asm));
    let (passes, quoted) = (&settings.passes(), settings.verbose_asm.then_some(unit));
    let has_unwind_tables = settings.debug.is_wanted || settings.unwind.are_wanted(is_listing);
    if settings.debug.is_wanted && !settings.unwind.are_wanted(false) {
        // The debugger gets its tables even so, in a section that is not loaded.
        asm.text(".cfi_sections .debug_frame\n");
    }
    let emitter = Emitter {
        passes,
        registers: settings.registers(),
        files,
        has_unwind_tables,
        protect: settings.protect,
        alarm: crate::toolbox::x86::canary::alarm_in(ast),
        has_probes: settings.has_probes,
        checks: settings.checks,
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
    settings.checks.print_note(&mut asm);
    asm.out
}
