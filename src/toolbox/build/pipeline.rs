//! Where the toolbox meets the compiler: one translation unit goes in, and assembly or an
//! object comes out.

use super::emit::Emitter;
use super::settings::Settings;
use crate::asm::Asm;
use crate::ast::{Ast, Definition};
use crate::gen_data::{gen_data, gen_header};
use crate::gen_ir::gen_ir;
use crate::ir::Function;
use crate::linkage::finish_globals;
use crate::parse::{Parser, file};
use crate::source::Result;
use crate::tokenize::Token;
use crate::toolbox::base::host::parallel;
use crate::toolbox::front::unit::Unit;
use crate::toolbox::front::{linkage, saved, trigraphs, unused};
use crate::toolbox::opt;
use crate::toolbox::report::recovery::later_errors;
use crate::toolbox::report::suspect::Inspector;
use crate::toolbox::x86::canary;
use crate::toolbox::x86::debug::{exit, scopes};
use crate::toolbox::x86::elf::relocatable;
use crate::toolbox::x86::object::Object;

/// How much stack `gen_ir` may need for each level of the tree.
const FRAME_BYTES: usize = if cfg!(debug_assertions) { 8192 } else { 1024 };

/// What is to come out.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Assembly for a person to read, and not for a build.
    Listing,
    Assembly,
    Object,
}

/// The pipeline of `main.rs`, with the passes put in.
pub fn compile(unit: &mut Unit, settings: &Settings, form: Form) -> Result<Vec<u8>> {
    // After a pass, a variable may be out of date, or gone.
    if settings.debug.is_wanted && settings.passes().is_empty() {
        return compile_for_debugger(unit, settings, form);
    }
    let ast = marked_tree(unit, settings)?;
    let inspector = Inspector::new(unit, &ast, &settings.warnings);
    let to_ir = |definition| {
        let function = gen_ir(&ast, definition);
        if !settings.warnings.hides_all {
            inspector.inspect(definition, &function);
        }
        function
    };
    let passes = settings.passes();
    let bytes = if passes.is_empty() {
        // Each function's IR is gone before the next is made, and never leaves the cache.
        let emitter = Emitter::new(unit, &ast, settings, form == Form::Listing);
        finish(&emitter, ast.definitions.iter().collect(), to_ir, form)
    } else {
        let mut functions = for_each_definition(&ast, to_ir);
        opt::optimize(&mut functions, &ast, &passes, None);
        assemble(unit, &ast, functions, settings, form)
    };
    let warnings = inspector.finish();
    unit.warnings.extend(warnings);
    Ok(bytes)
}

/// The warnings come first, as they follow only variables that are still in registers.
fn compile_for_debugger(unit: &mut Unit, settings: &Settings, form: Form) -> Result<Vec<u8>> {
    let mut ast = parse(unit, settings)?;
    let plans = scopes::prepare(unit, &mut ast);
    let mut emitter = Emitter::new(unit, &ast, settings, form == Form::Listing);
    emitter.plans = Some(&plans);
    let to_ir = |definition| {
        let mut function = gen_ir(&ast, definition);
        exit::share_exit(&mut function, definition.end);
        function
    };
    Ok(finish(&emitter, ast.definitions.iter().collect(), to_ir, form))
}

/// The tree and the warnings, for a command that makes no code of them at once.
pub fn parse(unit: &mut Unit, settings: &Settings) -> Result<Ast> {
    let ast = marked_tree(unit, settings)?;
    if !settings.warnings.hides_all {
        let inspector = Inspector::new(unit, &ast, &settings.warnings);
        for_each_definition(&ast, |definition| {
            inspector.inspect(definition, &gen_ir(&ast, definition))
        });
        let warnings = inspector.finish();
        unit.warnings.extend(warnings);
    }
    Ok(ast)
}

/// Makes the tree, and marks on it what the settings say of globals.
fn marked_tree(unit: &mut Unit, settings: &Settings) -> Result<Ast> {
    trigraphs::refuse(unit, settings.is_strict)?;
    for file in &unit.sources.files {
        unit.warnings.extend(saved::loose_joins(file));
    }
    let mut ast = tree(unit, &settings.linkage).inspect_err(|first| {
        let again =
            |unit: &Unit, tokens: &[Token]| tree_of(unit, tokens, &settings.linkage).map(drop);
        unit.later_errors = later_errors(unit, first, settings.warnings.most_later_errors(), again);
    })?;
    unused::drop_unused_inline(&mut ast);
    ast.modes.is_shared = settings.pic;
    settings.linkage.apply(&mut ast, settings.optimize);
    canary::declare_alarm(&mut ast, settings.protect);
    unit.warnings.append(&mut ast.notes.warnings);
    Ok(ast)
}

/// The tree of the parser that ran ahead, if that will do, or else a new one.
fn tree(unit: &mut Unit, linkage: &linkage::Settings) -> Result<Ast> {
    // That parser took `inline` in its usual sense, which also rules out C89.
    if let Some(ahead) = unit.ahead.take()
        && !linkage.has_gnu_inline()
        && let Some(ast) = ahead.finish(&unit.tokens, &unit.names)
    {
        return Ok(ast);
    }
    tree_of(unit, &unit.tokens, linkage)
}

fn tree_of(unit: &Unit, tokens: &[Token], linkage: &linkage::Settings) -> Result<Ast> {
    let mut empty = Ast::default();
    empty.modes.has_gnu_inline = linkage.has_gnu_inline();
    empty.modes.is_before_c99 = linkage.is_before_c99;
    let mut p = Parser::new(tokens, &unit.names, empty);
    file(&mut p, unit.text_from)?;
    finish_globals(p.ast)
}

/// The IR of every function.
pub fn lower(ast: &Ast) -> Vec<Function> {
    for_each_definition(ast, |definition| gen_ir(ast, definition))
}

fn for_each_definition<'a, R: Send>(
    ast: &'a Ast,
    work: impl Fn(&'a Definition) -> R + Sync,
) -> Vec<R> {
    let do_batch =
        |batch: Vec<&'a Definition>| -> Vec<R> { batch.into_iter().map(&work).collect() };
    let batches = parallel::in_batches(ast.definitions.iter().collect(), threads(ast), do_batch);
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

/// The file for functions that are IR already.
pub fn assemble(
    unit: &Unit,
    ast: &Ast,
    functions: Vec<Function>,
    settings: &Settings,
    form: Form,
) -> Vec<u8> {
    let emitter = Emitter::new(unit, ast, settings, form == Form::Listing);
    finish(&emitter, functions, |function| function, form)
}

/// The same as an object, before it is a file.
pub fn object<'a>(
    unit: &Unit,
    ast: &'a Ast,
    functions: Vec<Function>,
    settings: &Settings,
) -> Object<'a> {
    encode(&Emitter::new(unit, ast, settings, false), ast, functions, |function| function)
}

/// The whole file. `to_ir` turns each of the `items` into a function.
fn finish<T: Send>(
    emitter: &Emitter,
    items: Vec<T>,
    to_ir: impl Fn(T) -> Function + Sync,
    form: Form,
) -> Vec<u8> {
    match form {
        Form::Listing | Form::Assembly => print(emitter, emitter.ast, items, to_ir),
        Form::Object => relocatable::write(&encode(emitter, emitter.ast, items, to_ir)),
    }
}

fn encode<'a, T: Send>(
    emitter: &Emitter,
    ast: &'a Ast,
    items: Vec<T>,
    to_ir: impl Fn(T) -> Function + Sync,
) -> Object<'a> {
    let batches = parallel::in_batches(items, threads(ast), |batch| -> Vec<_> {
        batch.into_iter().map(|item| emitter.encode(&mut to_ir(item))).collect()
    });
    emitter.gather(ast, batches.into_iter().flatten())
}

fn print<T: Send>(
    emitter: &Emitter,
    ast: &Ast,
    items: Vec<T>,
    to_ir: impl Fn(T) -> Function + Sync,
) -> Vec<u8> {
    let mut asm = Asm::new(&ast.globals);
    gen_header(&mut asm);
    emitter.open(&mut asm);
    let parts = parallel::in_batches(items, threads(ast), |batch| {
        let mut part = Asm::new(&ast.globals);
        let mut functions = Vec::new();
        for item in batch {
            functions.push(emitter.emit(&mut to_ir(item), &mut part));
        }
        (part.out, functions)
    });
    asm.out.reserve(parts.iter().map(|(part, _)| part.len()).sum());
    let mut functions = Vec::new();
    for (part, of_part) in parts {
        functions.extend(of_part);
        asm.out.extend(part);
    }
    gen_data(ast, &mut asm);
    for blob in emitter.blobs(&functions) {
        blob.print(&mut asm);
    }
    asm.out
}
