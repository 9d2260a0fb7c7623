//! `minic bytes`.

use super::{Subcommand, deliver};
use crate::toolbox::build::emit::Emitter;
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::views::bytes::listing;

pub const COMMAND: Subcommand = Subcommand {
    name: "bytes",
    flags: &["--function=", "--fields"],
    help: "show each instruction beside its machine code

  minic bytes '1+2'

  --function NAME   show only this function
  --fields          name the bytes: prefix, opcode, ModRM, SIB, displacement
                    and immediate
  -O                show the code after the passes

Offsets are in hexadecimal, and count from the start of the function.
A line with R_X86_64_ is a relocation: the four zeros at that offset are a hole,
for the distance to a thing whose place is not known yet.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let program = load::optimized(options)?;
    let emitter = Emitter::new(&program.unit, &program.ast, &options.build, true);
    let mut listings = Vec::new();
    for f in program.shown(options.function())? {
        let (code, _) = emitter.machine_code(&mut f.clone());
        listings.push(listing(&code, &program.ast.globals, options.has("--fields")));
    }
    deliver(options, &program.unit, listings.join("\n"))
}
