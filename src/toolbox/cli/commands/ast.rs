//! `minic ast`.

use super::{Subcommand, deliver};
use crate::toolbox::cli::driver;
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::views::{ast, descent};

pub const COMMAND: Subcommand = Subcommand {
    name: "ast",
    flags: &["--function=", "--dot", "--trace"],
    help: "show the syntax tree, with types and implicit casts

  minic ast 'char c = 2; c + 1'

  --function NAME   show only this function
  --dot             draw it: pipe the output to `dot -Tsvg`
  --trace           show the parser's steps: its rules, the tokens that they
                    take, and the nodes that they make

Below 32 levels the indentation stops, and each line gives its depth instead.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    if options.has("--trace") {
        let (program, events) = load::journalled(options)?;
        return deliver(options, &program.unit, ast::text(&descent::entries(&program, &events)));
    }
    driver::need_tree(options)?;
    let program = load::unoptimized(options)?;
    let entries = ast::entries(&program, options.function())?;
    let text = if options.has("--dot") { ast::drawing(&entries) } else { ast::text(&entries) };
    deliver(options, &program.unit, text)
}
