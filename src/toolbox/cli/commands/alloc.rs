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
  -O                allocate after the passes
  --dot             draw the interference graph: pipe it to `dot -Tsvg`
  --all             do not stop at 500 lines a section and 24 names a set

A weight is how often a value is expected to be read or written, which is more
in a loop, raised if its life is short. The heaviest value chooses first.
#7 is the constant 7, while it is held in a register.
In the chart of ranges, = is a value in a register and ~ a spilled one.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let program = &load::optimized(options)?;
    let limits = if options.has("--all") { NO_LIMITS } else { LIMITS };
    let study = |f| Study::new(program, f, Naming::new(program, f), options.build.allocator());
    let studies = program.shown(options.function())?.into_iter().map(study);
    let text = if options.has("--dot") {
        graphs::interference(studies, limits)
    } else {
        let reports: Vec<String> = studies.map(|study| alloc::report(&study, limits)).collect();
        reports.join("\n")
    };
    deliver(options, &program.unit, text)
}
