//! `minic run`: carries out the IR itself, with no assembler and no linker.
//!
//!     minic run 'int a[3]; a[3] = 1;'        error: out-of-bounds write of 4 bytes at offset 12 ...
//!
//! `machine` holds the calls. `step` does any one instruction, with every check; `quick` does the
//! everyday ones, which `decode` has typed beforehand. `marks` tells the checks what the IR does
//! not. The memory and the C library are `process`'s.

mod code;
mod crossing;
mod decode;
mod execute;
pub mod expression;
mod fuse;
mod leaks;
mod link;
pub mod machine;
mod marks;
mod overflow;
mod quick;
mod registers;
mod rows;
mod scopes;
mod step;
mod tidy;
mod wording;

use super::process::stop::Site;
use super::process::stop::Stop;
use super::process::{self, Processor, stop};
use crate::ast::{Ast, GlobalId};
use crate::globals::{Global, State};
use crate::toolbox::base::message::complaint;
use crate::toolbox::ir::program::Program;
use machine::Machine;
use registers::Registers;

pub struct Settings {
    pub is_optimized: bool,
    /// Whether signed overflow is meant, and so gets no warning.
    pub wraps: bool,
    pub most_steps: Option<u64>,
}

/// Runs `main` and returns its exit status, or else the message for its fault.
pub fn interpret(
    programs: &mut [Program],
    settings: Settings,
    arguments: &[Vec<u8>],
) -> Result<i32, String> {
    let is_watched = !settings.is_optimized && !programs[0].ast.nodes.is_empty();
    let mut marks = Vec::new();
    if is_watched {
        marks.extend(programs.iter_mut().map(marks::mark));
    }
    let has_main = |program: &Program| find_main(&program.ast).is_ok();
    let file = programs.iter().position(has_main).unwrap_or(0);
    let main = find_main(&programs[file].ast)?;
    let mut machine = Machine::new(programs);
    machine.process.memory.is_watched = is_watched;
    machine.process.wraps = settings.wraps;
    machine.process.steps = settings.most_steps.map(|most| [most; 2]);
    let arguments = match machine.start(arguments) {
        Ok(arguments) => arguments,
        Err(stop) => return machine.finish(Err(stop), &[]),
    };
    let code = code::prepare(&machine, &marks);
    machine.code = &code;
    let status = machine.invoke(machine.symbols.meaning(file, main), &arguments);
    machine.finish(status, &[])
}

pub fn find_main(ast: &Ast) -> Result<GlobalId, String> {
    let is_main = |global: &Global| {
        global.symbol == "main"
            && global.state == State::Defined
            && ast.types.signature(global.ty).is_some()
    };
    let main = ast.globals.iter().position(is_main).map(|index| GlobalId(index as u32));
    main.ok_or_else(|| complaint("there is no function 'main' to run"))
}

impl Machine<'_> {
    /// Loads the program. Returns `main`'s arguments.
    pub fn start(&mut self, arguments: &[Vec<u8>]) -> stop::Result<[i64; 3]> {
        let arguments = self.process.start(arguments)?;
        self.link()?;
        Ok(arguments)
    }

    /// Ends the run. `outer` are the calls that were running outside this machine.
    pub fn finish(
        &mut self,
        status: stop::Result<i64>,
        outer: &[(&str, Site)],
    ) -> Result<i32, String> {
        let stop = match process::wind_up(self, status) {
            Stop::Fault(finding) if self.process.memory.is_watched => {
                Stop::Fault(self.reword(finding))
            }
            stop => stop,
        };
        if self.process.memory.is_watched && self.process.library.has_exited {
            self.report_leaks();
        }
        // The run may have ended for want of memory, and the list of calls needs some.
        self.registers = Registers::default();
        self.process.verdict(stop, &[&self.calls(), outer].concat())
    }
}
