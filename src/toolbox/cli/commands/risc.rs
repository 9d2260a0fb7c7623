//! `minic --target risc`.

use super::deliver;

use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::machines::risc;
use crate::toolbox::opt::MachinePass;

pub fn run(options: &Options) -> Result<(), String> {
    let program = load::optimized(options)?;
    let is_tidied = options.build.passes().iter().any(|pass| pass.is(MachinePass::Peephole));
    let text = risc::compile(&program, &options.values, is_tidied, options.build.register_limit)?;
    deliver(options, &program.unit, text)
}
