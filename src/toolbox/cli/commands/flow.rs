//! `minic flow`.

use super::{Subcommand, deliver};
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::views::flow::{Shape, picture::Picture, text};

pub const COMMAND: Subcommand = Subcommand {
    name: "flow",
    flags: &["--function=", "--dot"],
    help: "show blocks, dominators, loops and data flow

  minic flow 'int f(int n) { while (n > 9) n = n / 2; return n; }'

  --function NAME   show only this function
  --dot             draw it: pipe it to `dot -Tsvg`
  -O                show it after the passes

A block dominates another if every path from the entry to that one passes it.
Its frontier is where that ends: the blocks where its paths meet others.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let program = load::optimized(options)?;
    let mut reports = Vec::new();
    let mut picture = Picture::new();
    for f in program.shown(options.function())? {
        let shape = Shape::new(&program, f)?;
        if options.has("--dot") {
            picture.add_shape(&shape);
        } else {
            reports.push(text::report(&shape));
        }
    }
    let text = if options.has("--dot") { picture.finish() } else { reports.join("\n") };
    deliver(options, &program.unit, text)
}
