//! Everything that the compiler in `main.rs` can do without.
//!
//! `options` reads the command line. `driver` then takes each input through `preprocess`,
//! `pipeline` and the system's `tools`, as far as was asked.

mod opt;
mod report;

mod base;
mod build;
mod cli;
mod front;
mod ir;
mod machines;
mod views;
mod x86;

use base::message::say;
use cli::options::{self, Command, Options};
use cli::{capped, commands, driver, output, response};

pub fn run() -> Result<(), String> {
    capped::delegate()?;
    let args = response::expand(std::env::args_os())?;
    let options = Options::parse(args.into_iter())?;
    if options.verbose {
        say(options::VERSION);
    }
    match options.command {
        _ if let Some(answer) = &options.answer => {
            let bytes = format!("{answer}\n").into();
            output::save(&[output::Product { path: "-".into(), bytes, executable: false }], &[])
        }
        _ if options.verbose && options.inputs.is_empty() => Ok(()),
        Command::Compile | Command::Cc if options.risc => commands::risc::run(&options),
        Command::Compile | Command::Cc => driver::build(&options),
        Command::Other(index) => (commands::SUBCOMMANDS[index].run)(&options),
    }
}
