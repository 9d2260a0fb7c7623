//! `minic opt`.

use super::{Subcommand, deliver};
use crate::toolbox::base::message::complaint;
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac;
use crate::toolbox::opt::{self, Pass};
use crate::toolbox::views;

pub const COMMAND: Subcommand = Subcommand {
    name: "opt",
    flags: &["--function=", "--passes=", "--trace"],
    help: "show the optimised IR

  minic opt 'int f(int a) { return a * (2 + 3) + 0; }'

  --function NAME   show only this function
  --passes A,B      run just these passes, in this order
  --trace           show what each pass changed, as a diff
  -fno-NAME         leave one pass out

An unknown name after --passes lists all the passes.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let mut program = load::unoptimized(options)?;
    let passes = passes(&program, options)?;
    let text = if options.has("--trace") {
        views::opt::traced(&mut program, &passes, options.function(), options.build.allocator())?
    } else {
        opt::program::optimize(&mut program, &passes, None);
        tac::text(&program, &program.shown(options.function())?)
    };
    deliver(options, &program.unit, text)
}

fn passes(program: &Program, options: &Options) -> Result<Vec<&'static Pass>, String> {
    let Some(list) = options.value("--passes") else {
        return Ok(load::passes(program, options, options.build.optimize || !options.has_level));
    };
    let unknown = |name| {
        let line = |pass: &Pass| format!("\n  {:10} {}", pass.name, pass.about);
        let known: String = opt::PASSES.iter().map(line).collect();
        complaint(format!("there is no pass '{name}'; the passes are:{known}"))
    };
    let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
    let mut passes = Vec::new();
    for name in names {
        let pass = opt::named(name).ok_or_else(|| unknown(name))?;
        if pass.works_on_assembly() && !options.has("--trace") {
            return Err(complaint(format!("'{name}' works on assembly, which '--trace' shows")));
        }
        passes.push(pass);
    }
    Ok(passes)
}
