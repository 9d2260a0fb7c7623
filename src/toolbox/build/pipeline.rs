//! Where the toolbox meets the compiler: one translation unit goes in, and assembly comes out.

use super::emit::Emitter;
use super::settings::Settings;
use crate::asm::Asm;
use crate::ast::{Ast, Definition};
use crate::gen_data::{gen_data, gen_header};
use crate::gen_ir::gen_ir;
use crate::ir::Function;
use crate::progress::Progress;
use crate::source::Result;
use crate::toolbox::base::parallel;
use crate::toolbox::front::unit::Unit;
use crate::toolbox::front::{saved, trigraphs, unused};
use crate::toolbox::opt;
use crate::toolbox::report::suspect::Inspector;
use crate::toolbox::x86::canary;

/// How much stack `gen_ir` may need for each level of the tree.
const FRAME_BYTES: usize = if cfg!(debug_assertions) { 8192 } else { 1024 };

/// The pipeline of `main.rs`, with the passes put in.
///
/// `is_listing` says that the assembly is for a person to read, and not for a build.
pub fn compile(unit: &mut Unit, settings: &Settings, is_listing: bool) -> Result<Vec<u8>> {
    let ast = parse(unit, settings)?;
    let passes = settings.passes();
    if passes.is_empty() {
        // Each function's IR is gone before the next is made, and never leaves the cache.
        let definitions = ast.definitions.iter().collect();
        let to_ir = |definition| gen_ir(&ast, definition);
        return Ok(print(unit, &ast, definitions, to_ir, settings, is_listing));
    }
    let mut functions = lower(&ast);
    opt::optimize(&mut functions, &ast, &passes, None);
    Ok(assemble(unit, &ast, functions, settings, is_listing))
}

/// Makes the tree, marks on it what the settings say of globals, and gathers the warnings.
pub fn parse(unit: &mut Unit, settings: &Settings) -> Result<Ast> {
    trigraphs::refuse(unit, settings.is_strict)?;
    for file in &unit.sources.files {
        unit.warnings.extend(saved::loose_joins(file));
    }
    let mut ast = tree(unit, settings.linkage.has_gnu_inline())?;
    unused::drop_unused_inline(&mut ast);
    ast.is_shared = settings.pic;
    settings.linkage.apply(&mut ast);
    canary::declare_alarm(&mut ast, settings.protect);
    unit.warnings.append(&mut ast.warnings);
    if !settings.warnings.hides_all {
        inspect(unit, &ast);
    }
    Ok(ast)
}

/// The tree of the parser that ran ahead, if that will do, or else a new one.
fn tree(unit: &mut Unit, has_gnu_inline: bool) -> Result<Ast> {
    // That parser took `inline` in its usual sense.
    if let Some(ahead) = unit.ahead.take()
        && !has_gnu_inline
        && let Some(ast) = ahead.finish(&unit.tokens, &unit.names)
    {
        return Ok(ast);
    }
    let mut empty = Ast::default();
    empty.has_gnu_inline = has_gnu_inline;
    let progress = Progress::start(empty).advance(&unit.tokens, &unit.names, unit.text_from)?;
    progress.finish()
}

/// What one function shows bears on the next, so this cannot be spread over threads.
fn inspect(unit: &mut Unit, ast: &Ast) {
    let mut inspector = Inspector::new(unit, ast);
    for definition in &ast.definitions {
        inspector.inspect(definition, &gen_ir(ast, definition));
    }
    unit.warnings.extend(inspector.warnings);
}

/// The IR of every function.
pub fn lower(ast: &Ast) -> Vec<Function> {
    let lower_batch = |batch: Vec<&Definition>| -> Vec<Function> {
        batch.into_iter().map(|definition| gen_ir(ast, definition)).collect()
    };
    let definitions = ast.definitions.iter().collect();
    let batches = parallel::in_batches(definitions, threads(ast), lower_batch);
    batches.into_iter().flatten().collect()
}

/// `gen_ir` recurses as deep as the tree, and only the first thread has the stack for any tree.
fn threads(ast: &Ast) -> usize {
    let is_shallow = |definition: &Definition| {
        let nodes = (definition.body.0 - definition.first_node.0) as usize;
        nodes * FRAME_BYTES < parallel::STACK_BYTES
    };
    if ast.definitions.iter().all(is_shallow) { parallel::threads() } else { 1 }
}

/// The assembly for functions that are IR already.
pub fn assemble(
    unit: &Unit,
    ast: &Ast,
    functions: Vec<Function>,
    settings: &Settings,
    is_listing: bool,
) -> Vec<u8> {
    print(unit, ast, functions, |function| function, settings, is_listing)
}

/// The whole file of assembly. `to_ir` turns each of the `items` into a function.
fn print<T: Send>(
    unit: &Unit,
    ast: &Ast,
    items: Vec<T>,
    to_ir: impl Fn(T) -> Function + Sync,
    settings: &Settings,
    is_listing: bool,
) -> Vec<u8> {
    let mut asm = Asm::new(&ast.globals);
    gen_header(&mut asm);
    let emitter = Emitter::start(unit, ast, settings, is_listing, &mut asm);
    let parts = parallel::in_batches(items, threads(ast), |batch| {
        let mut part = Asm::new(&ast.globals);
        for item in batch {
            emitter.emit(&mut to_ir(item), &mut part);
        }
        part.out
    });
    asm.out.reserve(parts.iter().map(Vec::len).sum());
    for part in parts {
        asm.out.extend(part);
    }
    gen_data(ast, &mut asm);
    settings.checks.print_note(&mut asm);
    asm.out
}
