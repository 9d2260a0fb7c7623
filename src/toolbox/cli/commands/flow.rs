//! `minic flow`.

use super::{Subcommand, deliver};
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::views::flow::{Shape, text};

pub const COMMAND: Subcommand = Subcommand {
    name: "flow",
    flags: &["--function="],
    help: "show blocks, dominators, loops and data flow

  minic flow 'int f(int n) { while (n > 9) n = n / 2; return n; }'

  --function NAME   show only this function
  -O                show it after the passes

A block dominates another if every path from the entry to that one passes it.
Its frontier is where that ends: the blocks where its paths meet others.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let program = load::optimized(options)?;
    let mut reports = Vec::new();
    for f in program.shown(options.function())? {
        reports.push(text::report(&Shape::new(&program, f)?));
    }
    deliver(options, &program.unit, reports.join("\n"))
}
