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

use cli::options::{self, Command, Options};
use cli::{capped, commands, driver, output, response};
use machines::risc;
use std::io::Write;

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
        Command::Compile | Command::Cc if options.risc => risc::compile(&options),
        Command::Compile | Command::Cc => driver::build(&options),
        Command::Other(index) => (commands::SUBCOMMANDS[index].run)(&options),
    }
}

/// Prints a line on standard error. `eprintln!` would panic if that were a closed pipe.
fn say(message: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "{message}");
}

/// A message about something that has no place in the C source.
fn complaint(message: impl std::fmt::Display) -> String {
    format!("minic: error: {message}")
}

/// A message about a file that could not be read, written or run.
fn trouble(path: &std::path::Path, error: std::io::Error) -> String {
    complaint(format!("{}: {error}", path.display()))
}

/// The IR of the last function in `text`, for unit tests.
#[cfg(test)]
fn sample(text: &str) -> crate::ir::Function {
    let (mut sources, mut names) =
        (crate::source::Sources::default(), crate::names::Names::default());
    let file = sources.add("sample", text.into());
    let tokens = crate::tokenize::tokenize(&mut sources, file, &mut names).unwrap();
    let ast = crate::parse::parse(&tokens, &names, None).unwrap();
    crate::gen_ir::gen_ir(&ast, ast.definitions.last().unwrap())
}
