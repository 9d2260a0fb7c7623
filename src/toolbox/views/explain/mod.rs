//! `minic explain`: one web page on which source, IR and assembly stand side by side.
//!
//! This side gathers what the other views print, as JSON. `page.js` shows it.
//!
//!     minic explain prog.c -o prog.html

mod function;
mod json;
mod source;

use super::study::Study;
use super::trace::trace;
use crate::toolbox::base::message::complaint;
use crate::toolbox::cli::commands::*;
use crate::toolbox::cli::options::Options;
use crate::toolbox::ir::program::Program;
use crate::{alloc_regs::*, arith::Width};
use json::Json;
use std::collections::HashMap;

pub const COMMAND: Subcommand = Subcommand {
    name: "explain",
    flags: &["--function="],
    help: "write a web page that links source, IR, assembly and live ranges

  minic explain prog.c -o prog.html

  --function NAME   show only this function
  --regs N          use only the first N registers of each pool
  -O0               run no passes; otherwise the page steps through those of -O

The page is one file, and works offline.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let mut program = crate::toolbox::cli::load::unoptimized(options)?;
    let data = data(&mut program, options)?;
    // The data goes in last, so that nothing in it is taken for a word to fill in.
    let page = include_str!("page.html")
        .replacen("{style}\n", include_str!("page.css"), 1)
        .replacen("{script}\n", include_str!("page.js"), 1)
        .replacen("{data}", data.text(), 1);
    deliver(options, &program.unit, page)
}

fn data(program: &mut Program, options: &Options) -> Result<Json, String> {
    let passes =
        crate::toolbox::cli::load::passes(program, options, options.optimize || !options.has_level);
    let wanted: Vec<_> =
        program.shown(options.value("--function"))?.iter().map(|f| f.global).collect();
    let traces = trace(program, &passes, &wanted);
    // Inlining may have removed the one function that was asked for.
    program.shown(options.value("--function"))?;
    let by_global: HashMap<_, _> = program.functions.iter().map(|f| (f.global, f)).collect();
    let (unit, mut functions) = (&program.unit, Vec::new());
    let mut source = source::Source::new(unit);
    for trace in traces {
        let Some(f) = by_global.get(&trace.global) else { continue };
        let study = &Study::new(program, f, trace.naming, options.registers());
        let mut describer = function::Describer { study, source: &mut source };
        functions.push(describer.function(&trace.steps, &passes));
    }
    if functions.is_empty() {
        return Err(complaint("the input defines no function to explain"));
    }
    let registers = POOL.iter().chain(&FLOAT_POOL).map(|register| register.name(Width::I64));
    Ok(Json::object([
        ("file", unit.sources.files[unit.main_file].name.as_str().into()),
        ("source", Json::array(source.lines)),
        ("registers", Json::array(registers)),
        ("functions", Json::array(functions)),
    ]))
}
