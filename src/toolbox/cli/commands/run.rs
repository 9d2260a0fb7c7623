//! `minic run`.

use super::Subcommand;
use crate::toolbox::base::message::complaint;
use crate::toolbox::cli::options::Options;
use crate::toolbox::cli::{driver, load};
use crate::toolbox::ir::tac::bind::bind;
use crate::toolbox::machines::run::{expression, interpret};
use crate::toolbox::machines::stack;
use crate::toolbox::opt;
use std::process;

pub const COMMAND: Subcommand = Subcommand {
    name: "run",
    flags: &["--stack", "--trace"],
    help: "interpret a program, and catch its faults

  minic run '40+2'
  minic run prog.c -- ARGUMENT...
  minic run lab.tac a=3 b=4

  --stack           run the bytecode that `minic stack` shows, not the IR
  --trace           with --stack: show the stack after each step

Text that ends in an expression prints its value; a program gets its own output
and exit status. The everyday C library is built in. -O runs the optimised IR.

Division by zero, a null or out-of-bounds access, use after free and runaway
recursion stop the program, with the line and the call stack.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    if options.output.is_some() {
        return Err(complaint("'run' writes no file, so it takes no '-o'; use '>' instead"));
    }
    let mut program = load::unoptimized(options)?;
    let arguments = &options.program_arguments;
    if options.has("--stack") {
        driver::need_tree(options)?;
        let status = stack::execute(program, arguments, options.has("--trace"))?;
        process::exit(status);
    }
    if options.has("--trace") {
        return Err(complaint(
            "'--trace' shows the steps of the stack machine, so it needs '--stack'",
        ));
    }
    expression::add_answer(&mut program);
    let passes = load::passes(&program, options, options.build.optimize);
    opt::program::optimize(&mut program, &passes, None);
    bind(&mut program, &options.values, false)?;
    let status = interpret(&program, arguments)?;
    process::exit(status)
}
