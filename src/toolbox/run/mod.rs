//! `minic run`: carries out the IR itself, with no assembler and no linker.
//!
//!     minic run 'int a[3]; a[3] = 1;'        error: out-of-bounds write of 4 bytes at offset 12 ...
//!
//! `machine` holds the calls and `memory` the objects; `execute` takes one instruction at a time.
//! `library` stands in for the C library.

mod code;
mod execute;
pub mod expression;
mod library;
mod machine;
mod memory;
mod numbers;
mod stop;

use super::{commands::Subcommand, complaint, options::Options, program::Program};
use crate::ast::{Ast, GlobalId};
use machine::Machine;
use memory::Kind;
use stop::Stop;

/// What a shell reports for a native program that aborts.
const ABORTED: i32 = 134;

pub const COMMAND: Subcommand = Subcommand {
    name: "run",
    flags: &[],
    help: "interpret a program, and catch its faults

  minic run '40+2'
  minic run prog.c -- ARGUMENT...

Text that ends in an expression prints its value; a program gets its own output and exit
status. The everyday C library is built in. With -O it runs the optimised IR.

Division by zero, a null or out-of-bounds access, use after free and runaway recursion
stop the program, with the line and the call stack.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let mut program = Program::unoptimized(options)?;
    expression::add_answer(&mut program, options);
    program.optimize(&options.passes(), None);
    std::process::exit(interpret(&program, &options.program_arguments)?)
}

/// Runs `main` and returns its exit status, or else the message for its fault.
pub fn interpret(program: &Program, arguments: &[Vec<u8>]) -> Result<i32, String> {
    let Program { unit, ast, functions, .. } = program;
    let (main, code) = (find_main(ast)?, code::prepare(ast, functions));
    let mut machine = Machine::new(ast, &unit.names, &code);
    let name = unit.sources.files[unit.main_file].name.as_bytes();
    let words: Vec<&[u8]> = [name].into_iter().chain(arguments.iter().map(Vec::as_slice)).collect();
    let Err(stop) = machine.start(main, &words);
    _ = machine.flush_all();
    match *stop {
        Stop::Exit(status) => Ok(status),
        Stop::Abort(message) => {
            eprintln!("{}", stop::describe(unit, message, &machine.calls()));
            Ok(ABORTED)
        }
        Stop::Jumped => unreachable!("a jump ends in a function that is running"),
        Stop::Fault(message) => Err(stop::describe(unit, message, &machine.calls())),
    }
}

fn find_main(ast: &Ast) -> Result<GlobalId, String> {
    let mut functions = ast.definitions.iter().map(|definition| definition.global);
    let main = functions.find(|id| ast.globals[id.index()].symbol == "main");
    main.ok_or_else(|| complaint("there is no function 'main' to run"))
}

impl Machine<'_> {
    /// What the C library does around `main`. Every run ends in some `Stop`.
    fn start(&mut self, main: GlobalId, words: &[&[u8]]) -> stop::Result<std::convert::Infallible> {
        let (arguments, environment) = (self.string_list(words)?, self.environment()?);
        self.library.environment = environment;
        self.open_standard_streams()?;
        self.link()?;
        let status = self.invoke(main, &[words.len() as i64, arguments, environment])?;
        Err(self.exit(status as i32))
    }

    fn environment(&mut self) -> stop::Result<i64> {
        let setting = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            [name.as_encoded_bytes(), b"=", value.as_encoded_bytes()].concat()
        };
        self.string_list(&std::env::vars_os().map(setting).collect::<Vec<_>>())
    }

    /// An array of pointers to these strings, and then a null one.
    fn string_list(&mut self, strings: &[impl AsRef<[u8]>]) -> stop::Result<i64> {
        let list = self.memory.allocate(Kind::Global, b"", 8 * strings.len() as u64 + 8)?;
        for (at, string) in (list..).step_by(8).zip(strings) {
            let address = self.memory.allocate_string(Kind::Global, string.as_ref())?;
            self.memory.put(at, &address.to_le_bytes())?;
        }
        Ok(list)
    }
}
