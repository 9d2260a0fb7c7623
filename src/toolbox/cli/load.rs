//! Takes the one input of a subcommand as far as IR.

use super::driver;
use super::input::{Input, Language, is_three_address};
use super::options::{Options, Stage};
use super::table::Family;
use crate::ir::Reg;
use crate::journal::{self, Event};
use crate::toolbox::base::host::read::read_source;
use crate::toolbox::base::message::{complaint, say};
use crate::toolbox::build::emit::Emitter;
use crate::toolbox::build::pipeline;
use crate::toolbox::front::unit::Unit;
use crate::toolbox::ir::crowd;
use crate::toolbox::ir::program::Program;
use crate::toolbox::machines::cpu::{self, listing::Listing};
use crate::toolbox::machines::run::expression;
use crate::toolbox::opt::{self, Pass};
use crate::toolbox::reader::bind::bind;
use crate::toolbox::reader::read::{Syntax, read};
use crate::toolbox::reader::risc::REGISTERS;
use crate::toolbox::report;
use crate::toolbox::x86::canary;
use std::path::Path;

/// Reads the input, and runs the passes that the options ask for.
pub fn optimized(options: &Options) -> Result<Program, String> {
    let mut program = unoptimized(options)?;
    let passes = passes(&program, options, options.build.optimize);
    opt::program::optimize(&mut program, &passes, None);
    Ok(program)
}

/// As `optimized`, and ready to run: a lab has its inputs, and prints its variables at the end.
pub fn runnable(options: &Options) -> Result<Program, String> {
    let mut program = optimized(options)?;
    let is_listing = options.stop == Some(Stage::Assembly);
    bind(&mut program, &options.values, is_listing)?;
    for f in &mut program.functions {
        crowd::disperse(f);
    }
    Ok(program)
}

pub fn unoptimized(options: &Options) -> Result<Program, String> {
    if !options.inputs.iter().any(is_three_address) {
        return lowered(driver::load_only_input(options)?, options);
    }
    let [Input::File(path, Language::ThreeAddress(syntax))] = driver::files(options)[..] else {
        return Err(complaint("a .tac or .risc file must be the only input"));
    };
    let mut program = three_address(path, *syntax, options)?;
    check_results(&program, options)?;
    options.build.linkage.apply(&mut program.ast, options.build.optimize);
    canary::declare_alarm(&mut program.ast, options.build.protect);
    Ok(program)
}

/// Each name after `--results` must be one of the lab's.
pub fn check_results(program: &Program, options: &Options) -> Result<(), String> {
    let regs = program.lab.iter().flat_map(|lab| lab.results.iter().chain(&lab.arrays));
    let name = |reg: &Reg| program.unit.names.text(program.functions[0].regs[reg.index()].name);
    match options
        .results
        .iter()
        .flatten()
        .find(|wanted| !regs.clone().any(|reg| name(reg) == **wanted))
    {
        Some(unknown) => {
            Err(complaint(format!("'--results' names '{unknown}', which no lab here has")))
        }
        None => Ok(()),
    }
}

pub fn three_address(path: &Path, syntax: Syntax, options: &Options) -> Result<Program, String> {
    let name = if path == "-" { "<stdin>".into() } else { path.to_string_lossy() };
    let mut program = Program::default();
    let outcome =
        read(&mut program, &name, &read_source(path)?, syntax, options.results.as_deref());
    outcome.map_err(|error| report::error(&program.unit, &error))?;
    if syntax == Syntax::Risc {
        note_moves(&program);
    }
    Ok(program)
}

/// `load r2, r1` is right if a lab has a variable `r1`, but is more often meant as a move.
fn note_moves(program: &Program) {
    for input in program.lab.iter().flat_map(|lab| &lab.inputs) {
        let name = program.unit.names.text(program.functions[0].regs[input.index()].name);
        if REGISTERS.contains(&&*name) {
            say(format!("minic: note: 'load' reads the variable '{name}', not the register"));
        }
    }
}

/// Each of the inputs, ready to run, and to print its value if it ends in one.
pub fn all_runnable(options: &Options) -> Result<Vec<Program>, String> {
    if options.inputs.iter().any(is_three_address) {
        return Ok(vec![runnable(options)?]);
    }
    let mut programs = Vec::new();
    for unit in driver::load_inputs(options)? {
        let mut program = lowered(unit, options)?;
        expression::add_answer(&mut program);
        opt::program::optimize(&mut program, &options.build.passes(), None);
        bind(&mut program, &options.values, false)?;
        programs.push(program);
    }
    Ok(programs)
}

/// Each of the inputs, ready for the interpreter.
pub fn interpretable(options: &Options) -> Result<Vec<Program>, String> {
    if !options.inputs.iter().any(is_three_address) {
        return all_runnable(options);
    }
    let mut program = optimized(options)?;
    bind(&mut program, &options.values, false)?;
    Ok(vec![program])
}

/// The inputs, which are assembly, and what they hold.
pub fn assembly(options: &Options) -> Result<(Vec<Program>, Vec<Listing>), String> {
    let is_moot = |(_, family): &&(String, Family)| {
        !matches!(family, Family::Harmless | Family::Arguments | Family::Linker | Family::Output)
    };
    if let Some((option, _)) = options.given.iter().find(is_moot) {
        return Err(complaint(format!("'{option}' is for C, not for assembly")));
    }
    let mut programs = Vec::new();
    let mut listings = Vec::new();
    for input in driver::files(options) {
        let Input::File(path, Language::Assembly) = input else {
            return Err(complaint("assembly can be run only with other assembly"));
        };
        let name = if path == "-" { "<stdin>".into() } else { path.to_string_lossy() };
        let colour = options.colour.unwrap_or_else(report::colour::is_welcome);
        let mut unit = Unit { colour, ..Unit::default() };
        unit.sources.add(&name, read_source(path)?);
        let read = cpu::text::read(&unit.sources.files[0]);
        listings.push(read.map_err(|error| report::render(&unit, "error", &error))?);
        programs.push(Program { unit, ..Program::default() });
    }
    Ok((programs, listings))
}

/// Each of the inputs, and the machine code that minic makes of it.
pub fn compiled(options: &Options) -> Result<(Vec<Program>, Vec<Listing>), String> {
    let mut programs = all_runnable(options)?;
    let mut listings = Vec::new();
    for Program { unit, ast, functions, .. } in &mut programs {
        let emitter = Emitter::new(unit, ast, &options.build, false);
        let listing = cpu::own::compile(&emitter, std::mem::take(functions));
        listings.push(listing.map_err(|error| report::render(unit, "error", &error))?);
    }
    Ok((programs, listings))
}

/// The one input, and the steps in which it was parsed.
pub fn journalled(options: &Options) -> Result<(Program, Vec<Event>), String> {
    driver::need_tree(options)?;
    // The journal is this thread's own, so no other may parse.
    let unit = Unit { ahead: None, ..driver::load_only_input(options)? };
    let (program, events) = journal::keep(|| lowered(unit, options));
    Ok((program?, events))
}

fn lowered(mut unit: Unit, options: &Options) -> Result<Program, String> {
    let outcome = pipeline::parse(&mut unit, &options.build);
    let mut ast = report::conclude(&mut unit, &options.build.warnings, outcome)?;
    // An interpreter has one thread, whose own variables may as well be plain globals.
    if options.interprets() {
        ast.globals.iter_mut().for_each(|global| global.finder = None);
    }
    let functions = pipeline::lower(&ast);
    Ok(Program { unit, ast, functions, ..Program::default() })
}

/// The passes to run. A lab and the teaching machine get the others only by asking for them.
pub fn passes(program: &Program, options: &Options, by_default: bool) -> Vec<&'static Pass> {
    let mut passes = opt::chosen(by_default, &options.build.pass_switches);
    if program.lab.is_some() || options.risc {
        let is_asked_for = |pass: &Pass| options.build.pass_switches.contains(&(pass.name, true));
        passes.retain(|pass| pass.is_plain || is_asked_for(pass));
    }
    passes
}
