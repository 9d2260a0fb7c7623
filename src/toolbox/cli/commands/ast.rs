//! `minic ast`.

use super::{Subcommand, deliver};
use crate::toolbox::cli::driver;
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::views::ast;

pub const COMMAND: Subcommand = Subcommand {
    name: "ast",
    flags: &["--function=", "--dot"],
    help: "show the syntax tree, with types and implicit casts

  minic ast 'char c = 2; c + 1'

  --function NAME   show only this function
  --dot             draw it: pipe the output to `dot -Tsvg`

Below 32 levels the indentation stops, and each line gives its depth instead.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    driver::need_tree(options)?;
    let program = load::unoptimized(options)?;
    let entries = ast::entries(&program, options.function())?;
    let text = if options.has("--dot") { ast::drawing(&entries) } else { ast::text(&entries) };
    deliver(options, &program.unit, text)
}
