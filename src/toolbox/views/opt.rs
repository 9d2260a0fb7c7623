//! `minic opt`: the IR after the passes.
//!
//!     t.0 = 2 * 3
//!     t.1 = a + t.0           t.0 = a + 6

use crate::toolbox::opt::{self, Pass};
use crate::toolbox::{commands::*, complaint, options::Options, program::Program, tac};

pub const COMMAND: Subcommand = Subcommand {
    name: "opt",
    flags: &["--function=", "--passes="],
    help: "show the optimised IR

  minic opt 'int f(int a) { return a * (2 + 3) + 0; }'

  --function NAME   show only this function
  --passes A,B      run just these passes, in this order
  -fno-NAME         leave one pass out",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let passes = passes(options)?;
    let mut program = Program::unoptimized(options)?;
    program.optimize(&passes, None);
    deliver(options, tac::text(&program, &program.shown(options)?))
}

fn passes(options: &Options) -> Result<Vec<&'static Pass>, String> {
    let Some(list) = options.value("--passes") else {
        return Ok(opt::chosen(true, &options.pass_switches));
    };
    let unknown = |name| {
        let known: Vec<&str> = opt::PASSES.iter().map(|pass| pass.name).collect();
        complaint(format!("there is no pass '{name}'; the passes are {}", known.join(", ")))
    };
    let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
    names.map(|name| opt::named(name).ok_or_else(|| unknown(name))).collect()
}
