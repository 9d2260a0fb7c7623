//! Reads the command line.
//!
//!     minic -O2 '-1+2' util.o -lm -o prog       an option, C text, a file, and two more options

use super::commands::SUBCOMMANDS;
use super::input::{Input, Language, is_three_address, looks_like_option, unsupported};
use super::table::{self, Action, BARE_SWITCHES, BARE_WITH_VALUE, Family, listed};
use super::{depend, help};
use crate::toolbox::base::host::os;
use crate::toolbox::base::message::complaint;
use crate::toolbox::build::settings::Settings;
use crate::toolbox::front::preprocess;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub const VERSION: &str = concat!("minic ", env!("CARGO_PKG_VERSION"));

/// The word that may come first.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Command {
    #[default]
    Compile,
    /// Has exactly cc's habits: every input is a file, and the default output is `a.out`.
    Cc,
    /// An index into `SUBCOMMANDS`.
    Other(usize),
}

impl Command {
    fn named(word: &OsStr) -> Option<Command> {
        match word.as_encoded_bytes() {
            b"compile" => Some(Command::Compile),
            b"cc" => Some(Command::Cc),
            _ => SUBCOMMANDS.iter().position(|other| word == other.name).map(Command::Other),
        }
    }
}

/// How far to take the inputs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Preprocessed,
    /// Compiled for the sake of the messages alone.
    Checked,
    Assembly,
    Object,
    Program,
}

#[derive(Default)]
pub struct Options {
    pub command: Command,
    /// The subcommand's own options, each with its value if it takes one.
    pub own: Vec<(&'static str, String)>,
    /// The other options as they were spelt, without any value that came as the next argument.
    pub given: Vec<(String, Family)>,
    pub inputs: Vec<Input>,
    /// What follows `--`, for the program that a subcommand runs.
    pub program_arguments: Vec<Vec<u8>>,
    /// Arguments such as `a=3`, which give three-address code its inputs.
    pub values: Vec<String>,
    /// From `--results`: the names that are live at a lab's end.
    pub results: Option<Vec<String>>,
    pub output: Option<PathBuf>,
    pub stop: Option<Stage>,
    /// What `-x` last said that the files are.
    pub language: Option<Language>,
    pub preprocessor: preprocess::Settings,
    pub build: Settings,
    pub depend: depend::Settings,
    pub no_line_markers: bool,
    /// What to print instead of compiling, as for `--version`.
    pub answer: Option<String>,
    pub verbose: bool,
    /// The directives for the last `-std=`.
    pub standard: String,
    pub for_assembler: Vec<String>,
    /// Whether any `-O` was given, even `-O0`.
    pub has_level: bool,
    /// Whether `-fwrapv` says that signed overflow is meant.
    pub wraps: bool,
    /// The directives for the last of `-fPIC`, `-fPIE` and their kin.
    pub position_macros: String,
    /// Whether to compile for the teaching machine.
    pub risc: bool,
    /// Whether to colour messages, if the command line says.
    pub colour: Option<bool>,
}

/// The arguments that have not been read yet.
pub type Rest<'a> = &'a mut dyn Iterator<Item = OsString>;

impl Options {
    /// `args` starts with the name that minic was started by.
    pub fn parse(args: impl Iterator<Item = OsString>) -> Result<Options, String> {
        let mut args = args.peekable();
        let mut options = Options::default();
        let program = args.next().unwrap_or_default();
        if Path::new(&program).file_stem().is_some_and(|name| name == "cc" || name == "minic-cc") {
            options.command = Command::Cc;
        }
        let first = args.peek().ok_or_else(help::overview)?;
        if options.command == Command::Compile && (first == "-h" || first == "--help") {
            options.answer = Some(help::overview());
            return Ok(options);
        }
        if let Some(command) = Command::named(first) {
            options.command = command;
            args.next();
        }
        let mut for_preprocessor = Vec::new();
        while let Some(arg) = args.next() {
            if arg == "--" && matches!(options.command, Command::Other(_)) {
                options.given.push(("--".into(), Family::Arguments));
                options.program_arguments = args.map(OsString::into_encoded_bytes).collect();
                break;
            }
            if arg.as_encoded_bytes().starts_with(b"-Wp,") {
                for_preprocessor.push(arg);
            } else {
                options.argument(&arg, &mut args)?;
            }
        }
        // As in gcc, these come after the plain `-D` and `-U`.
        for arg in for_preprocessor {
            options.pass_to_preprocessor(&arg)?;
        }
        options.finish_preprocessor();
        options.take_values();
        Ok(options)
    }

    /// Obeys `arg` if it is an option, and else adds it to the inputs.
    fn argument(&mut self, arg: &OsStr, rest: Rest) -> Result<(), String> {
        let text = arg.to_string_lossy();
        if self.own_option(&text, rest)? {
            return Ok(());
        }
        if let Some(family) = self.shared_option(arg, rest)? {
            self.given.push((text.into(), family));
            return Ok(());
        }
        let input = self.input(arg)?;
        self.inputs.push(input);
        Ok(())
    }

    /// Obeys `arg` if it is an option that is no one command's own, and returns its family.
    fn shared_option(&mut self, arg: &OsStr, rest: Rest) -> Result<Option<Family>, String> {
        if self.bare_linker_option(arg, rest)? {
            return Ok(Some(Family::Compiling));
        }
        let text = arg.to_string_lossy();
        let is_option = looks_like_option(arg);
        for &(family, spellings, action) in table::rows() {
            // Whatever follows an option with a value is that value, but `-x+1` is C text.
            let starts_arg = |flag: &&str| text.starts_with(flag) && (is_option || *flag != "-x");
            let flag = || spellings.split(' ').find(starts_arg);
            match action {
                Action::Keep(keep) if let Some(flag) = flag() => {
                    keep(self, value(arg, flag, rest)?)
                }
                Action::Check(check) if let Some(flag) = flag() => {
                    check(self, &value(arg, flag, rest)?)?
                }
                _ if !is_option || !listed(spellings, &text) => continue,
                Action::Nothing => {}
                Action::Link => self.inputs.push(Input::Linker(arg.into())),
                Action::Set(set) => set(self),
                Action::Read(read) if read(self, &text).is_some() => {}
                _ => continue,
            }
            return Ok(Some(family));
        }
        Ok(None)
    }

    /// Adds what is known only once the whole command line has been read.
    fn finish_preprocessor(&mut self) {
        self.preprocessor.add_folders_from_environment();
        self.preprocessor.is_about_speed = Some(table::is_about_speed);
        // These come first, so that `-D` and `-U` can overrule them.
        self.preprocessor.directives.insert(0, self.standard.clone().into());
        self.preprocessor.directives.insert(0, self.position_macros.clone().into());
    }

    /// Obeys `-Wp,-DN=6,-MD,a.d`.
    fn pass_to_preprocessor(&mut self, arg: &OsStr) -> Result<(), String> {
        let parts = arg.as_encoded_bytes().split(|&byte| byte == b',').skip(1);
        let mut words = parts.map(os::name);
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            let found = self.shared_option(&word, &mut words);
            let Ok(Some(family @ (Family::Preprocessor | Family::Listing))) = found else {
                return Err(unsupported(arg));
            };
            self.given.push((text.to_string(), family));
            // To the preprocessor itself, these two also name the file.
            if text == "-MD" || text == "-MMD" {
                self.shared_option("-MF".as_ref(), &mut words)?;
            }
        }
        Ok(())
    }

    /// Beside three-address code, `a=3` is not C text.
    fn take_values(&mut self) {
        if !self.inputs.iter().any(is_three_address) {
            return;
        }
        for input in std::mem::take(&mut self.inputs) {
            match input {
                Input::Text(text) => self.values.push(String::from_utf8_lossy(&text).into()),
                other => self.inputs.push(other),
            }
        }
    }

    /// Records `arg` if it is one of the subcommand's own options.
    fn own_option(&mut self, arg: &str, rest: Rest) -> Result<bool, String> {
        let Command::Other(index) = self.command else { return Ok(false) };
        let (name, joined) = match arg.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (arg, None),
        };
        let known = SUBCOMMANDS[index].flags;
        let Some(flag) = known.iter().find(|flag| flag.trim_end_matches('=') == name) else {
            return Ok(false);
        };
        let takes_value = flag.ends_with('=');
        let value = match joined {
            Some(value) if takes_value => value.into(),
            Some(_) => return Err(complaint(format!("'{name}' takes no value"))),
            None if takes_value => next_value(name, rest)?.to_string_lossy().into(),
            None => String::new(),
        };
        self.own.push((flag.trim_end_matches('='), value));
        Ok(true)
    }

    /// Passes `arg` on if it is one of the linker's own options. libtool leaves out the `-Wl,`
    /// when it speaks to a compiler that it does not know.
    fn bare_linker_option(&mut self, arg: &OsStr, rest: Rest) -> Result<bool, String> {
        let text = arg.to_string_lossy();
        let Some(option) = text.strip_prefix("--").or(text.strip_prefix('-')) else {
            return Ok(false);
        };
        let name = option.split('=').next().unwrap_or_default();
        let has_value = listed(BARE_WITH_VALUE, name);
        if !has_value && !listed(BARE_SWITCHES, name) {
            return Ok(false);
        }
        self.inputs.extend(Input::for_linker_itself(arg.into()));
        if has_value && name == option {
            self.inputs.extend(Input::for_linker_itself(next_value(&text, rest)?));
        }
        Ok(true)
    }

    /// What was last given for one of the subcommand's own options; empty if it takes no value.
    pub fn value(&self, flag: &str) -> Option<&str> {
        let (_, value) = self.own.iter().rfind(|(name, _)| *name == flag)?;
        Some(value)
    }

    /// Whether one of the subcommand's own options was given.
    pub fn has(&self, flag: &str) -> bool {
        self.value(flag).is_some()
    }

    pub fn interprets(&self) -> bool {
        let is_run = Command::named("run".as_ref()) == Some(self.command);
        is_run && !self.has("--native") || self.has("--step")
    }

    /// The one function to show, if `--function` names one.
    pub fn function(&self) -> Option<&str> {
        self.value("--function")
    }
}

/// The value that is joined to `flag` in `arg`, or else the next argument.
fn value(arg: &OsStr, flag: &str, rest: Rest) -> Result<OsString, String> {
    match &arg.as_encoded_bytes()[flag.len()..] {
        [] => next_value(flag, rest),
        joined => Ok(os::name(joined)),
    }
}

fn next_value(flag: &str, rest: Rest) -> Result<OsString, String> {
    rest.next().ok_or_else(|| complaint(format!("'{flag}' needs a value")))
}
