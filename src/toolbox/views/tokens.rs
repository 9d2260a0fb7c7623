//! `minic tokens`: what the parser is given, after preprocessing.
//!
//!     1:1     Word    x
//!     1:3     Punct   +=

use crate::toolbox::cli::{commands::*, driver, options::Options};
use std::fmt::Write;

pub const COMMAND: Subcommand = Subcommand {
    name: "tokens",
    flags: &[],
    help: "list the tokens, with their lines and columns

  minic tokens 'x += 12'

Macros are expanded. The tokens of headers are left out.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let (unit, mut out) = (driver::load_only_input(options)?, String::new());
    for token in &unit.tokens {
        let site = unit.origins.site(token.pos);
        if unit.sources.file_at(site) == unit.main_file {
            let place = unit.sources.locate(site);
            let (place, kind) =
                (format!("{}:{}", place.line, place.column), format!("{:?}", token.kind));
            let line = format!("{place:7} {kind:7} {}", unit.names.text(token.name));
            _ = writeln!(out, "{}", line.trim_end());
        }
    }
    deliver(options, &unit, out)
}
