//! Which command honours which option. Any other is refused, so that none is silently ignored.
//!
//!     minic ir --regs 2 a.c       error: 'ir' has no use for '--regs'; it is for compile, ...
//!
//! Options come in families, and each way to use a command has a row with the families that it
//! honours. `table` gives each option its family.

use super::commands::SUBCOMMANDS;
use super::input::{is_c, is_three_address};
use super::options::{Command, Options};
use super::table::Family::{
    Allocators, Arguments, Compiling, Debugging, Defences, Harmless, Level, Linkage, Linker,
    MachinePasses, Output, Passes, Preprocessor, Registers, Risc, Values,
};
use super::table::{Family, listed};
use crate::toolbox::base::message::complaint;

/// What it takes to read a program, to make its IR, and to make its machine code.
const READING: &[Family] = &[Preprocessor, Linkage];
const IR: &[Family] = &[Preprocessor, Linkage, Level, Passes];
const CODE: &[Family] =
    &[Preprocessor, Linkage, Level, Passes, MachinePasses, Registers, Allocators];
/// `run` has the C library at hand, and the interpreters name lines with or without `-g`.
const RUNNING: &[Family] = &[Arguments, Values, Linker, Debugging];

struct Row {
    /// A command, and the options that choose this way to use it.
    usage: &'static str,
    families: &'static [&'static [Family]],
    /// Single options. A row for a bare command honours all the command's own without them.
    also: &'static str,
}

const fn row(usage: &'static str, families: &'static [&[Family]], also: &'static str) -> Row {
    Row { usage, families, also }
}

/// The first that fits counts. Compiling for x86 keeps cc's habits, and takes every option.
const ROWS: &[Row] = &[
    row("compile --target=risc", &[IR, &[Registers, Values, Output]], "-S -fpeephole"),
    row("compile", &[], "*"),
    row("tokens", &[READING, &[Output]], ""),
    row("ast --trace", &[READING, &[Output]], ""),
    row("ast", &[READING, &[Output]], ""),
    row("scopes", &[READING, &[Output]], ""),
    row("ir --dot", &[IR, &[Output]], "--function --target*"),
    row("ir --raw", &[IR, &[Registers, Allocators, Output]], "--function"),
    row("ir", &[IR, &[Output]], "--target*"),
    row("flow", &[IR, &[Output]], ""),
    row("opt --passes --trace", &[READING, &[Registers, Allocators, Output]], "--function"),
    row("opt --passes", &[READING, &[Output]], "--function"),
    row("opt --trace", &[CODE, &[Output]], "--function"),
    row("opt", &[IR, &[Output]], "--target*"),
    row("alloc", &[IR, &[Registers, Allocators, Output]], "-ffuse"),
    row("bytes", &[CODE, &[Defences, Output]], ""),
    row("explain --json --step", &[CODE, RUNNING, &[Output]], "--stages --until"),
    row("explain --json", &[CODE, &[Output]], "--function --stages"),
    row("explain", &[CODE, &[Output]], ""),
    row("playground", &[&[Output]], ""),
    row("stack", &[READING, &[Level, Output]], "-ffold -fno-fold"),
    row("run --native", &[CODE, RUNNING, &[Defences]], "-ffunction-sections -fdata-sections"),
    row("run --x86", &[CODE, RUNNING, &[Defences]], "--trace --steps"),
    row("run --stack", &[READING, RUNNING, &[Level]], "--trace -ffold -fno-fold"),
    row("run", &[IR, RUNNING], ""),
    row("compare", &[&[Values]], ""),
];

pub fn check(options: &Options) -> Result<(), String> {
    let given = given(options);
    let command = match options.command {
        Command::Compile | Command::Cc => "compile",
        Command::Other(index) => SUBCOMMANDS[index].name,
    };
    let is_said = |word: &str| word == command || given.iter().any(|&(option, _)| option == word);
    let row = ROWS.iter().find(|row| row.usage.split(' ').all(is_said));
    let row = row.expect("every command has a row");
    let lacks_c = options.inputs.iter().any(is_three_address) && !options.inputs.iter().any(is_c);
    for &(option, family) in &given {
        let is_own = row.usage == command && options.has(option);
        if !is_own && !row.honours(option, family) {
            return Err(refusal(row, option, family));
        }
        if family == Family::Lab && !options.inputs.iter().any(is_three_address) {
            return Err(complaint(format!("'{option}' is for a lab, in three-address code")));
        }
        if family == Preprocessor && lacks_c {
            return Err(complaint(format!("'{option}' is for C, not for three-address code")));
        }
    }
    Ok(())
}

/// All that the command line says, but for its command and its inputs.
fn given(options: &Options) -> Vec<(&str, Family)> {
    let mut given = Vec::new();
    if options.risc {
        given.push(("--target=risc", Risc));
    }
    // A later `--target` may have overruled an earlier one.
    let others = options.given.iter().filter(|(option, _)| option != "--target=risc");
    given.extend(others.map(|(option, family)| (option.as_str(), *family)));
    given.extend(options.own.iter().map(|&(option, _)| (option, Compiling)));
    given.extend(options.values.iter().map(|value| (value.as_str(), Values)));
    given
}

impl Row {
    fn honours(&self, option: &str, family: Family) -> bool {
        matches!(family, Harmless | Family::Lab)
            || self.families.iter().any(|families| families.contains(&family))
            || listed(self.also, option)
            || listed(self.usage, option)
    }
}

fn refusal(row: &Row, option: &str, family: Family) -> String {
    let mut message = format!("'{}' has no use for '{option}'", row.usage);
    let is_own = option.starts_with("--") && family == Compiling;
    if !is_own && family != Arguments {
        // For each command, the plainest way to use it.
        let commands = ROWS.chunk_by(|a, b| a.usage.split(' ').next() == b.usage.split(' ').next());
        let others = commands.filter_map(|rows| rows.iter().rfind(|it| it.honours(option, family)));
        let usages: Vec<&str> = others.map(|other| other.usage).collect();
        message += &format!("; it is for {}", usages.join(", "));
    }
    complaint(message)
}
