//! `minic stack`.

use super::{Subcommand, deliver};
use crate::toolbox::cli::driver;
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::machines::stack;

pub const COMMAND: Subcommand = Subcommand {
    name: "stack",
    flags: &["--function="],
    help: "show the program as bytecode for a stack machine

  minic stack 'int x = 2; x * x'

  --function NAME   show only this function
  -O                work out operators on constants

It covers integers, control flow and functions. Variables are slot numbers,
parameters first. An operator shows its type unless that is int.
`minic run --stack` executes it.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let mut program = load::unoptimized(options)?;
    driver::need_tree(options)?;
    let text = stack::listing(&mut program, options.function(), options.build.folds())?;
    deliver(options, &program.unit, text)
}
