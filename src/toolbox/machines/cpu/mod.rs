//! An x86-64 processor in software, which runs any compiler's assembly and says what is wrong.
//!
//!     a.s --text--> listing --load--> steps --> cpu
//!
//! Each instruction is a row of a table: its names, the operands that it takes, and a function
//! that does it. The memory and the C library are `process`'s, as for the IR's interpreter.

mod access;
mod arithmetic;
mod calls;
mod control;
mod flags;
mod forms;
mod instruction;
pub mod listing;
mod load;
mod moves;
mod products;
mod shifts;
mod stack;
mod state;
pub mod text;
mod word;

use super::process::{
    Process,
    stop::{self, Stop},
};
use crate::abi::RAX;
use crate::toolbox::ir::program::Program;
use listing::Listing;
use state::Cpu;

/// Runs `main` and returns its exit status, or else the message for its fault.
pub fn interpret(programs: &[Program], listings: &[Listing]) -> Result<i32, String> {
    let mut process = Process::new(programs);
    let image = load::load(&mut process, listings)?;
    process.memory.is_watched = true;
    let stack = match stack::Stack::new(&mut process.memory) {
        Ok(stack) => stack,
        Err(stop) => return process.verdict(*stop, &[]),
    };
    let mut cpu = Cpu::new(process, &image, stack);
    let stop = cpu.run_main().map_or_else(|stop| *stop, Stop::Exit);
    let calls: Vec<_> = cpu.running().map(|note| (note.function, note.site)).collect();
    cpu.process.verdict(stop, &calls)
}

impl Cpu<'_> {
    fn run_main(&mut self) -> stop::Result<i32> {
        self.enter(self.image.main, load::OUTSIDE)?;
        let stop = self.run();
        if !matches!(*stop, Stop::Jumped) {
            return Err(stop);
        }
        let status = self.get(RAX.0, 1);
        Ok(self.require(status, "the exit status")? as i32)
    }
}
