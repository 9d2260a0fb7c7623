//! `minic alloc`.

use super::{Subcommand, deliver};
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::ir::tac::naming::Naming;
use crate::toolbox::views::alloc::{self, LIMITS, NO_LIMITS};
use crate::toolbox::views::graphs;
use crate::toolbox::views::study::Study;

pub const COMMAND: Subcommand = Subcommand {
    name: "alloc",
    flags: &["--function=", "--all", "--dot"],
    help: "show which register each value got, and why

  minic alloc --regs 2 '1+(2+(3+4))'

  --function NAME   show only this function
  --regs N          use only the first N registers of each pool
  --allocator NAME  priority (the default), colouring or linear-scan
  -O                allocate after the passes
  --dot             draw the interference graph: pipe it to `dot -Tsvg`
  --all             do not stop at 500 lines a section and 24 names a set

A legend below the first function's values explains the numbers.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let program = &load::optimized(options)?;
    let limits = if options.has("--all") { NO_LIMITS } else { LIMITS };
    let passes = load::passes(program, options, options.build.optimize);
    let allocator = options.build.allocator();
    let study = |f| Study::new(program, f, Naming::new(program, f), allocator, &passes);
    let studies = program.shown(options.function())?.into_iter().map(study);
    let text = if options.has("--dot") {
        graphs::interference(studies, limits)
    } else {
        let report = |(index, study)| alloc::report(&study, limits, index == 0);
        let reports: Vec<String> = studies.enumerate().map(report).collect();
        reports.join("\n")
    };
    deliver(options, &program.unit, text)
}
