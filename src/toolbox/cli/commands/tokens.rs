//! `minic tokens`.

use super::{Subcommand, deliver};
use crate::toolbox::cli::driver;
use crate::toolbox::cli::options::Options;
use crate::toolbox::views::{placed, tokens};

pub const COMMAND: Subcommand = Subcommand {
    name: "tokens",
    flags: &[],
    help: "list the tokens, with their lines and columns

  minic tokens 'x += 12'

Macros are expanded. The tokens of headers are left out.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let unit = driver::load_only_input(options)?;
    deliver(options, &unit, placed::text(&tokens::lines(&unit)))
}
