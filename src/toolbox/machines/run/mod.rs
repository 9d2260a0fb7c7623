//! `minic run`: carries out the IR itself, with no assembler and no linker.
//!
//!     minic run 'int a[3]; a[3] = 1;'        error: out-of-bounds write of 4 bytes at offset 12 ...
//!
//! `machine` holds the calls and `memory` the objects. `step` does any one instruction, with every
//! check; `quick` does the everyday ones, which `decode` has typed beforehand. `marks` tells the
//! checks what the IR does not, and `library` stands in for the C library.

mod access;
mod address;
mod code;
mod crossing;
mod decode;
mod execute;
pub mod expression;
mod fuse;
mod leaks;
pub mod library;
mod link;
pub mod machine;
mod marks;
mod memory;
mod misuse;
pub mod numbers;
mod object;
mod origin;
mod overflow;
mod quick;
mod registers;
mod room;
mod rows;
mod scopes;
mod shadow;
mod step;
pub mod stop;
mod tidy;
mod value;

use crate::ast::{Ast, GlobalId};
use crate::globals::{Global, State};
use crate::toolbox::base::host::system;
use crate::toolbox::base::message::complaint;
use crate::toolbox::ir::program::Program;
use machine::Machine;
use object::Kind;
use registers::Registers;
use stop::{Site, Stop};

/// A shell reports a death by a signal as this plus the signal's number.
const SIGNALLED: i32 = 128;

pub struct Settings {
    pub is_optimized: bool,
    /// Whether signed overflow is meant, and so gets no warning.
    pub wraps: bool,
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
    machine.memory.is_watched = is_watched;
    machine.wraps = settings.wraps;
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
    /// What the C library does before `main`. Returns `main`'s arguments.
    pub fn start(&mut self, arguments: &[Vec<u8>]) -> stop::Result<[i64; 3]> {
        let name = self.programs[0].unit.name().as_bytes();
        let mut words = vec![name];
        words.extend(arguments.iter().map(Vec::as_slice));
        self.library.environment = self.environment()?;
        self.open_standard_streams()?;
        self.link()?;
        let argc = words.len() as i64;
        let argv = self.string_list(&words)?;
        Ok([argc, argv, self.library.environment])
    }

    /// What it does after `main`. `outer` are the calls that were running outside this machine.
    pub fn finish(
        &mut self,
        status: stop::Result<i64>,
        outer: &[(&str, Site)],
    ) -> Result<i32, String> {
        let stop = match status {
            Ok(status) => self.exit(status as i32),
            Err(stop) => stop,
        };
        _ = self.flush_all();
        if self.memory.is_watched && self.library.has_exited {
            self.report_leaks();
        }
        // The run may have ended for want of memory, and the list of calls needs some.
        self.registers = Registers::default();
        let calls = || [&self.calls(), outer].concat();
        let describe = |finding| stop::describe(self.programs, "error", finding, &calls());
        match *stop {
            Stop::Exit(_) if let Some(error) = self.lost_output() => {
                Err(complaint(format!("standard output: {} (os error {})", error.text(), error.0)))
            }
            Stop::Exit(status) => Ok(status),
            Stop::Fault(finding) => Err(describe(finding)),
            Stop::Signal(number, message) => {
                crate::toolbox::base::message::say(describe(message.into()));
                Ok(SIGNALLED + number)
            }
            Stop::Jumped => unreachable!("a jump ends in a function that is running"),
        }
    }

    fn environment(&mut self) -> stop::Result<i64> {
        let mut settings = Vec::new();
        for (name, value) in system::variables() {
            settings.push([name.as_encoded_bytes(), b"=", value.as_encoded_bytes()].concat());
        }
        self.string_list(&settings)
    }

    /// An array of pointers to these strings, and then a null one.
    fn string_list(&mut self, strings: &[impl AsRef<[u8]>]) -> stop::Result<i64> {
        let list = self.memory.allocate(Kind::Global, b"", 8 * strings.len() as u64 + 8)?;
        for (index, string) in strings.iter().enumerate() {
            let address = self.memory.allocate_string(Kind::Global, string.as_ref())?;
            self.memory.put(list + 8 * index as i64, &address.to_le_bytes())?;
        }
        Ok(list)
    }
}
