//! `minic explain`.

use super::{Subcommand, deliver};
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::views::explain;

pub const COMMAND: Subcommand = Subcommand {
    name: "explain",
    flags: &["--function="],
    help: "write a web page of source, IR, flow graph, assembly and live ranges

  minic explain prog.c -o prog.html

  --function NAME   show only this function
  --regs N          use only the first N registers of each pool
  --allocator NAME  priority (the default), colouring or linear-scan
  -O0               run no passes; otherwise the page steps through those of -O

The page is one file, and works offline. An input of more than 20,000 IR
instructions (several thousand lines of C) needs --function.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let mut program = load::unoptimized(options)?;
    let passes = load::passes(&program, options, options.build.optimize || !options.has_level);
    let page = explain::page(&mut program, &passes, options.function(), options.build.allocator())?;
    deliver(options, &program.unit, page)
}
