//! The command line.
//!
//! `options` reads the command line. `driver` then takes each input as far as was asked, or else
//! one of the `commands` shows it or runs it.

mod actions;
mod commands;
mod depend;
mod driver;
mod help;
mod honour;
mod input;
mod load;
mod options;
mod response;
mod table;
mod together;

use crate::toolbox::base::host::output::{self, Product};
use crate::toolbox::base::host::system;
use crate::toolbox::base::host::{capped, sweep};
use crate::toolbox::base::message::say;
use options::{Command, Options, VERSION};

/// Does what the command line asks. An error is the whole message to print.
pub fn run() -> Result<(), String> {
    if sweep::is_sweeper() {
        sweep::sweep();
        return Ok(());
    }
    let outcome = obey();
    sweep::dismiss();
    system::conclude(outcome)
}

fn obey() -> Result<(), String> {
    capped::delegate()?;
    let args = response::expand(system::arguments())?;
    let options = Options::parse(args.into_iter())?;
    if options.verbose {
        say(VERSION);
    }
    if let Some(answer) = &options.answer {
        let bytes = format!("{answer}\n").into();
        return output::save(&[Product { path: "-".into(), bytes }], &[]);
    }
    if options.verbose && options.inputs.is_empty() {
        return Ok(());
    }
    honour::check(&options)?;
    match options.command {
        Command::Compile | Command::Cc if options.risc => commands::risc::run(&options),
        Command::Compile | Command::Cc => driver::build(&options),
        Command::Other(index) => (commands::SUBCOMMANDS[index].run)(&options),
    }
}
