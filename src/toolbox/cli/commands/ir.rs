//! `minic ir`: the IR as three-address code.

use super::{Subcommand, deliver};
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::ir::tac;
use crate::toolbox::views::{graphs, raw, ssa};

pub const COMMAND: Subcommand = Subcommand {
    name: "ir",
    flags: &["--function=", "--raw", "--dot", "--ssa"],
    help: "show the intermediate representation, as three-address code

  minic ir '(1+2)+(3+4)'

  --function NAME   show only this function
  --dot             draw the control-flow graph: pipe it to `dot -Tsvg`
  --raw             show the flat array itself, before and after alloc_regs
  --ssa             write each name once, with φ-functions where paths meet
  -O                show it after the passes",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let program = load::optimized(options)?;
    let functions = program.shown(options.function())?;
    let text = if options.has("--dot") {
        graphs::control_flow(&program, &functions)
    } else if options.has("--raw") {
        let listing = |f| raw::listing(&program, f, options.build.allocator());
        let listings: Vec<String> = functions.into_iter().map(listing).collect();
        listings.join("\n")
    } else if options.has("--ssa") {
        ssa::text(&program, &functions)?
    } else {
        tac::text(&program, &functions)
    };
    deliver(options, &program.unit, text)
}
