//! The subcommands that show or run a program instead of compiling it.

mod alloc;
mod ast;
mod bytes;
mod compare;
mod explain;
mod flow;
mod ir;
mod opt;
mod playground;
pub mod risc;
mod run;
mod scopes;
mod stack;
mod tokens;

use super::{driver, options::Options};
use crate::toolbox::base::host::output;
use crate::toolbox::front::unit::Unit;

pub struct Subcommand {
    pub name: &'static str,
    /// Its own options. One that ends in `=` takes a value, after `=` or as the next argument.
    pub flags: &'static [&'static str],
    /// What `minic NAME --help` prints. The first line is its summary in `minic --help`.
    pub help: &'static str,
    pub run: fn(&Options) -> Result<(), String>,
}

pub const SUBCOMMANDS: &[&Subcommand] = &[
    // In the order of the pipeline.
    &tokens::COMMAND,
    &ast::COMMAND,
    &scopes::COMMAND,
    &ir::COMMAND,
    &flow::COMMAND,
    &opt::COMMAND,
    &alloc::COMMAND,
    &bytes::COMMAND,
    &explain::COMMAND,
    &playground::COMMAND,
    &stack::COMMAND,
    &run::COMMAND,
    &compare::COMMAND,
];

/// Writes a subcommand's result to the file that `-o` names, or else to standard output.
pub fn deliver(options: &Options, unit: &Unit, text: impl Into<Vec<u8>>) -> Result<(), String> {
    let path = options.output.clone().unwrap_or("-".into());
    let mut read = driver::input_paths(options);
    read.extend(unit.headers.iter().map(|(path, _)| path.clone()));
    output::save(&[output::Product { path, bytes: text.into() }], &read)
}
