//! `minic explain`: one web page on which source, IR and assembly stand side by side.
//!
//! This side gathers what the other views print, as JSON. The files in `script/` show it.
//!
//!     minic explain prog.c -o prog.html

mod function;
mod graph;
mod json;
mod page;
pub mod playground;
mod source;
mod stages;
pub mod stepper;
mod words;

use super::study::Study;
use super::trace::{Step, trace};
use crate::alloc_regs::{FLOAT_POOL, POOL};
use crate::arith::Width;
use crate::ast::GlobalId;
use crate::ir::Function;
use crate::journal::Event;
use crate::toolbox::base::message::complaint;
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac::naming::Naming;
use crate::toolbox::machines::cpu::listing::Listing;
use crate::toolbox::opt::Pass;
use crate::toolbox::reader::bind::bind;
use crate::toolbox::x86::allocators::Allocator;
use json::Json;
use source::Source;
use std::collections::HashMap;
use stepper::{Walk, own::Own};

/// Past so many IR instructions, a page of all the functions is too much for a browser.
const MOST_INSTRUCTIONS: usize = 20_000;

pub struct Request<'a> {
    pub passes: &'a [&'static Pass],
    /// The one function to show, if not all are wanted.
    pub only: Option<&'a str>,
    pub allocator: Allocator,
    /// The names of the further stages to show, and the parser's steps for those that need them.
    pub stages: &'a [&'a str],
    pub events: &'a [Event],
    pub walk: Option<&'a Walk<'a>>,
}

pub fn page(program: &mut Program, request: &Request) -> Result<String, String> {
    if program.shown(request.only)?.is_empty() {
        return Err(complaint("the input defines no function to explain"));
    }
    let data = data(program, request)?;
    Ok(page::explain(&data, request.allocator.method))
}

/// One function is never refused, since there is nothing smaller to ask for.
fn check_size(program: &Program, functions: &[&Function]) -> Result<(), String> {
    let size: usize = functions.iter().map(|f| f.insts.len()).sum();
    if size <= MOST_INSTRUCTIONS || functions.len() == 1 {
        return Ok(());
    }
    let count = functions.len();
    let example = program.symbol(functions[count - 1].global);
    Err(complaint(format!(
        "these {count} functions have {size} IR instructions, and a page holds \
         {MOST_INSTRUCTIONS}; choose one, as with --function {example}"
    )))
}

pub fn data(program: &mut Program, request: &Request) -> Result<Json, String> {
    let &Request { passes, only, allocator, events, .. } = request;
    let early = |name: &&str| stages::early(name, program, events);
    let early_stages: Vec<_> = request.stages.iter().map(early).collect();
    let shown = program.shown(only)?;
    check_size(program, &shown)?;
    let wanted: Vec<_> = shown.iter().map(|f| f.global).collect();
    let mut steps: HashMap<_, Vec<Step>> = HashMap::new();
    let mut keep = |step: Step| steps.entry(step.f.global).or_default().push(step);
    let mut namings = Vec::new();
    for trace in trace(program, passes, &wanted, |old, _| keep(old)) {
        keep(trace.last);
        namings.push(trace.naming);
    }
    if let Some(walk) = request.walk {
        give_inputs(program, walk.values, &wanted, &mut namings)?;
    }
    // Inlining may have removed the one function that was asked for.
    program.shown(only)?;
    let by_global: HashMap<_, _> = program.functions.iter().map(|f| (f.global, f)).collect();
    let unit = &program.unit;
    let code = wanted.iter().flat_map(|global| &steps[global][0].lines);
    let mut source = Source::new(unit, code.map(|(pos, _)| *pos));
    let mut studies = Vec::new();
    for (global, naming) in wanted.iter().zip(namings) {
        let Some(f) = by_global.get(global) else { continue };
        studies.push(Study::new(program, f, naming, allocator, passes));
    }
    let mut functions = Vec::new();
    for study in &studies {
        let mut describer = function::Describer { study, source: &mut source };
        functions.push(describer.function(&steps[&study.f.global], passes));
    }
    let mut machine = None;
    if let Some(walk) = request.walk {
        let own = Own::new(&studies, passes);
        machine = Some(stepper::walk(program, &own.listing(program)?, &own, &mut source, walk)?);
    }
    let mut stages = Vec::new();
    for (name, early) in request.stages.iter().zip(early_stages) {
        let lines = early.unwrap_or_else(|| stages::late(name, program));
        stages.push(stages::describe(lines, &mut source));
    }
    Ok(whole(program, source, functions, stages, machine))
}

/// A lab can run only once it has its inputs. That adds code, which needs names too.
fn give_inputs(
    program: &mut Program,
    values: &[String],
    wanted: &[GlobalId],
    namings: &mut [Naming],
) -> Result<(), String> {
    let lab = program.lab.as_ref().map(|lab| lab.global);
    bind(program, values, false)?;
    if let Some(index) = wanted.iter().position(|&global| Some(global) == lab)
        && let Some(f) = program.functions.iter().find(|f| Some(f.global) == lab)
    {
        namings[index] = Naming::new(program, f);
    }
    Ok(())
}

/// The data for a file of assembly, which has no stages but its own text.
pub fn data_of_assembly(
    program: &Program,
    listing: &Listing,
    walk: Option<&Walk>,
) -> Result<Json, String> {
    let mut source = Source::new(&program.unit, listing.instructions().map(|it| it.pos));
    for instruction in listing.instructions() {
        source.explain(instruction.pos, words::foreign(instruction, listing));
    }
    let machine = walk
        .map(|walk| stepper::walk(program, listing, &Own::default(), &mut source, walk))
        .transpose()?;
    Ok(whole(program, source, Vec::new(), Vec::new(), machine))
}

fn whole(
    program: &Program,
    source: Source,
    functions: Vec<Json>,
    stages: Vec<Json>,
    machine: Option<Json>,
) -> Json {
    let registers = POOL.iter().chain(&FLOAT_POOL).map(|register| register.name(Width::I64));
    Json::object([
        ("file", program.unit.name().into()),
        ("source", source.finish()),
        ("registers", Json::array(registers)),
        ("functions", Json::array(functions)),
        ("stages", Json::array(stages)),
        ("machine", machine.into()),
        ("glossary", words::glossary()),
    ])
}
