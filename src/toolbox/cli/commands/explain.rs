//! `minic explain`.

use super::{Subcommand, deliver};
use crate::toolbox::base::message::complaint;
use crate::toolbox::cli::input::is_assembly;
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::views::explain;
use crate::toolbox::views::explain::stepper::{Walk, course::Goal};

pub const COMMAND: Subcommand = Subcommand {
    name: "explain",
    flags: &["--function=", "--json", "--stages=", "--step=", "--until="],
    help: "write a web page of source, IR, flow, assembly and live ranges

  minic explain prog.c -o prog.html

  --function NAME   show only this function
  --regs N          use only the first N registers of each pool
  --allocator NAME  priority (the default), colouring or linear-scan
  -O0               run no passes; otherwise the page steps through those of -O
  --json            print only the page's data, as the playground asks for it
  --stages LIST     with --json: add any of tokens, tree, parser, scopes, ssa,
                    dominators, live, reaching and available
  --step N          with --json: add the machine's state after N instructions
  --until GOAL      with --step: go on by line, over, out, to the end, or to the
                    line with that number

The page is one file, and works offline. An input of more than 20,000 IR
instructions (several thousand lines of C) needs --function.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let walk = walk(options)?;
    if options.has("--json") && matches!(&options.inputs[..], [only] if is_assembly(only)) {
        let (programs, listings) = load::assembly(options)?;
        let data = explain::data_of_assembly(&programs[0], &listings[0], walk.as_ref())?;
        return deliver(options, &programs[0].unit, data.text());
    }
    let stages: Vec<&str> = options.value("--stages").unwrap_or("").split_terminator(',').collect();
    let (mut program, events) = if stages.contains(&"parser") || stages.contains(&"scopes") {
        load::journalled(options)?
    } else {
        (load::unoptimized(options)?, Vec::new())
    };
    let request = explain::Request {
        passes: &load::passes(&program, options, options.build.optimize || !options.has_level),
        only: options.function(),
        allocator: options.build.allocator(),
        stages: &stages,
        events: &events,
        walk: walk.as_ref(),
    };
    let text = if options.has("--json") {
        explain::data(&mut program, &request)?.text().into()
    } else {
        explain::page(&mut program, &request)?
    };
    deliver(options, &program.unit, text)
}

fn walk(options: &Options) -> Result<Option<Walk<'_>>, String> {
    let Some(steps) = options.value("--step") else { return Ok(None) };
    let steps = steps.parse().map_err(|_| complaint("'--step' takes a whole number"))?;
    let goal = options.value("--until").map_or(Some(Goal::Here), Goal::named);
    let goal = goal.ok_or_else(|| complaint("'--until' takes line, over, out, end or a number"))?;
    Ok(Some(Walk { steps, goal, arguments: &options.program_arguments, values: &options.values }))
}
