//! `minic ir`: the IR as three-address code.
//!
//!     function main():
//!     t.0 = 40 + 2
//!     return t.0

use crate::toolbox::tac::{naming::Naming, print::Printer};
use crate::toolbox::{commands::*, options::Options, program::Program};

pub const COMMAND: Subcommand = Subcommand {
    name: "ir",
    flags: &["--function=", "--raw"],
    help: "show the intermediate representation, as three-address code

  minic ir '(1+2)+(3+4)'

  --function NAME   show only this function
  --raw             show the flat array itself, before and after alloc_regs
  -O                show it after the passes",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let program = &Program::load(options)?;
    let listing = |f| {
        if options.value("--raw").is_some() {
            return super::raw::listing(program, f, options.registers());
        }
        let naming = &Naming::new(program, f);
        Printer { program, f, naming }.listing().join("\n") + "\n"
    };
    let listings: Vec<String> = program.shown(options)?.into_iter().map(listing).collect();
    deliver(options, listings.join("\n"))
}
