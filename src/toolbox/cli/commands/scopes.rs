//! `minic scopes`.

use super::{Subcommand, deliver};
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::views::{ast, scopes};

pub const COMMAND: Subcommand = Subcommand {
    name: "scopes",
    flags: &[],
    help: "show what each name means, and each struct's layout

  minic scopes 'int x; int main(void) { long x; { char x; } }'
  minic scopes 'struct s { char c; long n; };'

Each name has its kind, its type, its line and column, and what it shadows.
A struct's members have their offsets. The system's headers are left out.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let (program, events) = load::journalled(options)?;
    deliver(options, &program.unit, ast::text(&scopes::entries(&program, &events)))
}
