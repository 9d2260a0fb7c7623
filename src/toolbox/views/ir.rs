//! `minic ir`: the IR as three-address code.
//!
//!     function main():
//!     t.0 = 40 + 2
//!     return t.0

use crate::toolbox::cli::commands::*;
use crate::toolbox::cli::options::Options;
use crate::toolbox::ir::tac;

pub const COMMAND: Subcommand = Subcommand {
    name: "ir",
    flags: &["--function=", "--raw", "--dot"],
    help: "show the intermediate representation, as three-address code

  minic ir '(1+2)+(3+4)'

  --function NAME   show only this function
  --dot             draw the control-flow graph: pipe it to `dot -Tsvg`
  --raw             show the flat array itself, before and after alloc_regs
  -O                show it after the passes",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let program = &crate::toolbox::cli::load::optimized(options)?;
    let functions = program.shown(options.value("--function"))?;
    if options.value("--dot").is_some() {
        return deliver(options, &program.unit, super::graphs::control_flow(program, &functions));
    }
    if options.value("--raw").is_none() {
        return deliver(options, &program.unit, tac::text(program, &functions));
    }
    let listing = |f| super::raw::listing(program, f, options.registers());
    deliver(
        options,
        &program.unit,
        functions.into_iter().map(listing).collect::<Vec<_>>().join("\n"),
    )
}
