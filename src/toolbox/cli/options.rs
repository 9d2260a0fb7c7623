//! Reads the command line.
//!
//!     minic -O2 '-1+2' util.o -lm -o prog       an option, C text, a file, and two more options

use super::commands::SUBCOMMANDS;
use super::input::{Input, Language, is_three_address, unsupported};
use super::{depend, flags, help};
use crate::toolbox::base::message::complaint;
use crate::toolbox::build::settings::Settings;
use crate::toolbox::front::preprocess;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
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

const COMMANDS: &[(&str, Command)] = &[("compile", Command::Compile), ("cc", Command::Cc)];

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
    pub inputs: Vec<Input>,
    /// What follows `--`, for the program that a subcommand runs.
    pub program_arguments: Vec<Vec<u8>>,
    /// Arguments such as `a=3`, which give three-address code its inputs.
    pub values: Vec<String>,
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
    pub fn parse(args: impl Iterator<Item = OsString>) -> Result<Options, String> {
        let (mut args, mut options) = (args.peekable(), Options::default());
        if args.next().is_some_and(|program| Path::new(&program).ends_with("cc")) {
            options.command = Command::Cc;
        }
        let first = args.peek().ok_or_else(help::overview)?;
        if options.command == Command::Compile && (first == "-h" || first == "--help") {
            return Ok(Options { answer: Some(help::overview()), ..options });
        }
        if let Some(&(_, command)) = COMMANDS.iter().find(|(word, _)| first == word) {
            options.command = command;
            args.next();
        } else if let Some(index) = SUBCOMMANDS.iter().position(|other| first == other.name) {
            options.command = Command::Other(index);
            args.next();
        }
        let mut for_preprocessor = Vec::new();
        while let Some(arg) = args.next() {
            let text = arg.to_string_lossy();
            if text == "--" && matches!(options.command, Command::Other(_)) {
                options.program_arguments = args.map(OsString::into_encoded_bytes).collect();
                break;
            }
            if options.own_option(&text, &mut args)?
                || options.bare_linker_option(&arg, &mut args)?
            {
                continue;
            }
            if text.starts_with("-Wp,") {
                for_preprocessor.push(arg);
            } else if flags::is_for_linker(&text) {
                options.inputs.push(Input::Linker(arg));
            } else if !options.switch(&text) && !options.with_value(&arg, &mut args)? {
                options.inputs.push(options.input(&arg)?);
            }
        }
        // As in gcc, these come after the plain `-D` and `-U`.
        for arg in for_preprocessor {
            options.pass_to_preprocessor(&arg)?;
        }
        options.preprocessor.add_folders_from_environment();
        options.preprocessor.is_about_speed = Some(flags::is_about_speed);
        options.take_values();
        options.preprocessor.directives.insert(0, options.standard.clone().into());
        options.preprocessor.directives.insert(0, options.position_macros.clone().into());
        Ok(options)
    }

    /// Obeys `-Wp,-DN=6,-MD,a.d`.
    fn pass_to_preprocessor(&mut self, arg: &OsStr) -> Result<(), String> {
        let parts = arg.as_bytes().split(|&byte| byte == b',').skip(1);
        let mut words = parts.map(|part| OsStr::from_bytes(part).to_owned());
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            let is_obeyed = flags::is_for_preprocessor(&text)
                && (self.switch(&text) || self.with_value(&word, &mut words)?);
            if !is_obeyed {
                return Err(unsupported(arg));
            }
            // To the preprocessor itself, these two also name the file.
            if text == "-MD" || text == "-MMD" {
                self.with_value("-MF".as_ref(), &mut words)?;
            }
        }
        Ok(())
    }

    /// Beside three-address code, `a=3` is not C text.
    fn take_values(&mut self) {
        if self.inputs.iter().any(is_three_address) {
            self.inputs.retain(|input| {
                let Input::Text(text) = input else { return true };
                self.values.push(String::from_utf8_lossy(text).into());
                false
            });
        }
    }

    /// Records `arg` if it is one of the subcommand's own options.
    fn own_option(&mut self, arg: &str, rest: Rest) -> Result<bool, String> {
        let Command::Other(index) = self.command else { return Ok(false) };
        let (name, joined) =
            arg.split_once('=').map_or((arg, None), |(name, value)| (name, Some(value)));
        let Some(flag) =
            SUBCOMMANDS[index].flags.iter().find(|flag| flag.trim_end_matches('=') == name)
        else {
            return Ok(false);
        };
        let value = match (flag.ends_with('='), joined) {
            (true, Some(value)) => value.into(),
            (true, None) => rest
                .next()
                .ok_or_else(|| complaint(format!("'{name}' needs a value")))?
                .to_string_lossy()
                .into(),
            (false, None) => String::new(),
            (false, Some(_)) => return Err(complaint(format!("'{name}' takes no value"))),
        };
        self.own.push((flag.trim_end_matches('='), value));
        Ok(true)
    }

    /// Passes `arg` on if it is one of the linker's own options. libtool leaves out the `-Wl,`
    /// when it speaks to a compiler that it does not know.
    fn bare_linker_option(&mut self, arg: &OsStr, rest: Rest) -> Result<bool, String> {
        let text = arg.to_string_lossy();
        let Some(needs_value) = flags::bare_linker_option(&text) else { return Ok(false) };
        let mut words = vec![arg.to_owned()];
        if needs_value {
            let value = rest.next().ok_or_else(|| complaint(format!("'{text}' needs a value")))?;
            words.push(value);
        }
        for word in words {
            self.inputs.push(Input::Linker("-Xlinker".into()));
            self.inputs.push(Input::Linker(word));
        }
        Ok(true)
    }

    /// What was last given for one of the subcommand's own options; empty if it takes no value.
    pub fn value(&self, flag: &str) -> Option<&str> {
        self.own.iter().rfind(|(name, _)| *name == flag).map(|(_, value)| value.as_str())
    }

    /// Whether one of the subcommand's own options was given.
    pub fn has(&self, flag: &str) -> bool {
        self.value(flag).is_some()
    }

    /// The one function to show, if `--function` names one.
    pub fn function(&self) -> Option<&str> {
        self.value("--function")
    }
}
