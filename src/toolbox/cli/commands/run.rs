//! `minic run`.

use super::Subcommand;
use crate::toolbox::base::host::system;
use crate::toolbox::base::message::complaint;
use crate::toolbox::cli::input::{Input, is_assembly};
use crate::toolbox::cli::options::Options;
use crate::toolbox::cli::{driver, load};
use crate::toolbox::machines::run::{Settings, interpret};
use crate::toolbox::machines::{cpu, native, stack};

pub const COMMAND: Subcommand = Subcommand {
    name: "run",
    flags: &["--stack", "--trace", "--native", "--x86", "--steps="],
    help: "interpret a program, and catch its faults

  minic run '40+2'
  minic run main.c list.c -- ARGUMENT...
  minic run lab.tac a=3 b=4        (or lab.risc)
  minic run --native -O a.c b.c
  minic run mine.s                 (any compiler's x86-64 assembly)

  --stack           run the bytecode that `minic stack` shows, not the IR
  --trace           with --stack, --x86 or a .s file: show what each step does
  --x86             interpret minic's machine code, as a .s file is interpreted
  --steps N         stop a program that is still running after N instructions
  --native          run machine code, with the system's libc and libm: at full
                    speed, with no checks, and with no assembler or linker

Text that ends in an expression prints its value; a program gets its own output
and exit status. The everyday C library is built in. -O runs the optimised IR.

An unset value, a null or out-of-bounds access, a use after free or after the
block, division by zero and runaway recursion stop the program, with the line
and the call stack. Signed overflow (unless -fwrapv), shifts that go too far and
leaks get a warning. With -O, only accesses, division and recursion are checked.",
    run,
};

/// A word that was meant for the program has been taken for C text, and has made no sense.
fn run(options: &Options) -> Result<(), String> {
    let is_word = |input: &Input| matches!(input, Input::Text(text) if !text.contains(&b';'));
    execute(options).map_err(|message| {
        if message.contains("<text>") && options.inputs.iter().skip(1).any(is_word) {
            return message + "\nminic: note: the program's own arguments come after '--', as in 'minic run a.c -- data.txt'";
        }
        message
    })
}

fn execute(options: &Options) -> Result<(), String> {
    refuse_libraries(options)?;
    let most_steps = options.value("--steps").map(str::parse).transpose();
    let most_steps = most_steps.map_err(|_| complaint("'--steps' takes a whole number"))?;
    let arguments = &options.program_arguments;
    if options.has("--native") {
        return native::execute(load::all_runnable(options)?, &options.build, arguments);
    }
    let has_assembly = options.inputs.iter().any(is_assembly);
    if !options.has("--stack") && (has_assembly || options.has("--x86")) {
        let (programs, listings) =
            if has_assembly { load::assembly(options)? } else { load::compiled(options)? };
        let settings =
            cpu::Settings { is_traced: options.has("--trace"), most_steps, watcher: None };
        system::exit(cpu::interpret(&programs, &listings, settings, arguments)?);
    }
    if options.has("--stack") {
        let program = load::unoptimized(options)?;
        driver::need_tree(options)?;
        let folds = options.build.folds();
        let status = stack::execute(program, arguments, options.has("--trace"), folds)?;
        system::exit(status);
    }
    if options.has("--trace") {
        return Err(complaint(
            "'--trace' shows the steps of a machine, so it needs '--stack', '--x86' or a .s file",
        ));
    }
    let settings = Settings {
        is_optimized: !options.build.passes().is_empty(),
        wraps: options.wraps,
        most_steps,
    };
    let status = interpret(&mut load::interpretable(options)?, settings, arguments)?;
    system::exit(status)
}

/// The linker's options that ask for no more than glibc's libc and libm hold.
const BUILT_IN: [&str; 6] = ["-lc", "-lm", "-ldl", "-lrt", "-lpthread", "-pthread"];

fn refuse_libraries(options: &Options) -> Result<(), String> {
    for input in &options.inputs {
        if let Input::Linker(option) = input
            && !BUILT_IN.iter().any(|known| option == known)
        {
            let option = option.display();
            return Err(complaint(format!("'{option}' needs a linker; build a program with '-o'")));
        }
    }
    Ok(())
}
