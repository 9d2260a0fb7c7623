//! An x86-64 processor in software, which runs any compiler's assembly and says what is wrong.
//!
//!     a.s --text--> listing --load--> steps --> cpu
//!
//! Each instruction is a row of a table: its names, the operands that it takes, and a function
//! that does it. The memory and the C library are `process`'s, as for the IR's interpreter.

mod arithmetic;
mod forms;
pub mod instruction;
mod state;
pub mod text;
mod word;

use super::process::{Process, stop::Stop};
use crate::toolbox::ir::program::Program;
use instruction::Step;
use state::Cpu;

/// Runs the steps, and returns the exit status or else the message for a fault.
pub fn interpret(programs: &[Program], steps: &[Step]) -> Result<i32, String> {
    let mut cpu = Cpu::new(Process::new(programs));
    let outcome = steps.iter().try_for_each(|step| (step.run)(&mut cpu, step));
    let stop = outcome.map_or_else(|stop| *stop, |()| Stop::Exit(0));
    cpu.process.verdict(stop, &[])
}
