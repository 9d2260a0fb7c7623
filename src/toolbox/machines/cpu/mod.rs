//! An x86-64 processor in software, which runs any compiler's assembly and says what is wrong.
//!
//!     a.s --text--> listing --load--> steps --> cpu
//!     a.c --own---> listing
//!
//! Each instruction is a row of a table: its names, the operands that it takes, and a function
//! that does it. The memory and the C library are `process`'s, as for the IR's interpreter.

mod access;
mod arithmetic;
mod calls;
mod control;
mod flags;
mod floats;
mod forms;
mod guards;
pub mod instruction;
mod lanes;
mod library;
pub mod listing;
mod load;
mod moves;
mod often;
mod overflow;
pub mod own;
mod products;
mod shifts;
mod sight;
mod stack;
mod state;
pub mod suffixes;
pub mod text;
mod trace;
mod vector;
pub mod word;

use super::process::stop::Stop;
use super::process::{
    self, Process, Processor,
    stop::{self},
};
use crate::abi::RAX;
use crate::ast::GlobalId;
use crate::toolbox::ir::program::Program;
use instruction::Operand;
use listing::Listing;
use load::Note;
pub use sight::Watcher;
use stack::Stack;
pub use state::Cpu;

#[derive(Default)]
pub struct Settings<'a> {
    pub watcher: Option<Watcher<'a>>,
    pub is_traced: bool,
    pub most_steps: Option<u64>,
}

/// Runs `main` and returns its exit status, or else the message for its fault.
pub fn interpret(
    programs: &[Program],
    listings: &[Listing],
    settings: Settings,
    arguments: &[Vec<u8>],
) -> Result<i32, String> {
    let mut process = Process::new(programs);
    process.memory.is_watched = true;
    process.steps = settings.most_steps.map(|most| [most; 2]);
    let start = |process: &mut Process| -> stop::Result<_> {
        Ok((process.start(arguments)?, Stack::new(&mut process.memory)?))
    };
    let (arguments, stack) = match start(&mut process) {
        Ok(started) => started,
        Err(stop) => return process.verdict(*stop, &[]),
    };
    let image = load::load(&mut process, listings)?;
    let mut cpu = Cpu::new(process, &image, stack);
    cpu.stores = (settings.is_traced || settings.watcher.is_some()).then(Vec::new);
    cpu.watcher = settings.watcher;
    let status = cpu.run_main(&arguments);
    let stop = process::wind_up(&mut cpu, status);
    let Note { site, text, .. } = cpu.note();
    let is_in_c = !programs[site.file as usize].ast.nodes.is_empty();
    let stop = match stop {
        Stop::Fault(finding) if is_in_c => {
            Stop::Fault(finding.note(site, format!("the instruction is '{text}'")))
        }
        stop => stop,
    };
    cpu.process.verdict(stop, &cpu.calls())
}

impl Cpu<'_> {
    /// Only the lowest byte of a status is ever seen.
    fn run_main(&mut self, arguments: &[i64]) -> stop::Result<i64> {
        self.invoke(GlobalId(self.image.main as u32), arguments)?;
        Ok(self.read_set(Operand::register(RAX, 1), "the exit status")? as i64)
    }
}
