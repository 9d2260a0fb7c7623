//! `minic --target risc`.

use super::deliver;
use crate::toolbox::base::message::complaint;
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::{Options, Stage};
use crate::toolbox::machines::risc;
use crate::toolbox::opt::MachinePass;

pub fn run(options: &Options) -> Result<(), String> {
    if options.stop.is_some_and(|stage| stage != Stage::Assembly) {
        return Err(complaint("the risc target makes only assembly"));
    }
    let program = load::optimized(options)?;
    let is_tidied = options.build.passes().iter().any(|pass| pass.is(MachinePass::Peephole));
    let text = risc::compile(&program, &options.values, is_tidied, options.build.register_limit)?;
    deliver(options, &program.unit, text)
}
