//! What `--help` prints. Each page fits a screen of 24 lines by 80, and leads with examples.
//!
//! A subcommand keeps its page beside its code, and `minic --help` lists the first line of each.

use super::commands::SUBCOMMANDS;

const EXAMPLES: &str = "\
minic, a small C compiler for x86-64 Linux

  minic '1+2+3'                print the assembly for some C text
  minic -O prog.c -o prog      build an optimised program; `run` interprets it

usage: minic [COMMAND] [OPTION...] INPUT...   (C text, a file, or - for stdin)
";

pub const COMPILE: &str = "\
print assembly, or build what -o names (the default command)

  minic '1+2+3'
  minic -O prog.c util.o -o prog
  minic compile --target risc lab.tac

  -o FILE           write a program; or assembly to FILE.s, an object to FILE.o
  -E, -S, -c        stop after preprocessing, at assembly, or at an object file
  -I DIR            look for headers in DIR
  -D NAME[=VALUE]   define a macro; -U NAME removes one
  -O                optimise; -fNAME and -fno-NAME switch one pass on or off
  -fverbose-asm     put each source line above its instructions
  --regs N          use only the first N registers of each pool
  --allocator NAME  priority (the default), colouring or linear-scan
  -l NAME, -L DIR   link with a library; look for libraries in DIR
  --target risc     print code for a four-register teaching machine
  -w, -Werror       hide warnings; make them errors

An input is C text, a file (.c .i .tac .risc .s .o .a .so), or - for stdin.
Most other options of cc work too, such as -g, -fPIC, -shared, -std= and -MD.";

pub const CC: &str = "\
compile with exactly cc's habits, for build systems

  minic cc prog.c && ./a.out
  CC='minic cc' ./configure

Every input is a file, and the output is a.out unless -o, -E, -S or -c says
otherwise. The options are those that `minic compile --help` lists.
A link to minic that is named minic-cc or cc has these habits too.";

pub fn overview() -> String {
    let mut rows = row("compile", COMPILE) + &row("cc", CC);
    for command in SUBCOMMANDS {
        rows += &row(command.name, command.help);
    }
    format!("{EXAMPLES}{rows}\n`minic COMMAND --help` lists a command's options.")
}

fn row(name: &str, help: &str) -> String {
    let summary = help.lines().next().unwrap_or_default();
    format!("  {name:10} {summary}\n")
}
