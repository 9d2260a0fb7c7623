//! Reads the command line.
//!
//!     minic -O2 '-1+2' util.o -lm -o prog       an option, C text, a file, and two more options

use super::{complaint, preprocess::Settings};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

const USAGE: &str = "\
usage: minic [compile | cc] [OPTION...] INPUT...

An INPUT is C text, a file (.c .i .s .o .a .so), or - for standard input.
One C input with no -o prints its assembly. `minic cc` writes a.out instead.

  -o FILE           write a program; or assembly to FILE.s, an object to FILE.o
  -E, -S, -c        stop after preprocessing, at assembly, or at an object file
  -I DIR            look for headers in DIR
  -D NAME[=VALUE]   define a macro; -U NAME removes one
  -O                optimise
  -l NAME, -L DIR   link with a library; look for libraries in DIR
  -w, -Werror       hide warnings; make them errors";

/// The word that may come first.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Command {
    #[default]
    Compile,
    /// Has exactly cc's habits: every input is a file, and the default output is `a.out`.
    Cc,
}

const COMMANDS: &[(&str, Command)] = &[("compile", Command::Compile), ("cc", Command::Cc)];

/// How far to take the inputs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Preprocessed,
    Assembly,
    Object,
    Program,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Preprocessed,
    Assembly,
    /// An object or a library, which only the linker reads.
    Binary,
}

pub enum Input {
    Text(Vec<u8>),
    /// The path `-` is standard input.
    File(PathBuf, Language),
    /// An option for the linker, where its order among the files matters.
    Linker(OsString),
}

#[derive(Default)]
pub struct Options {
    pub command: Command,
    pub inputs: Vec<Input>,
    pub output: Option<PathBuf>,
    pub stop: Option<Stage>,
    /// What `-x` last said that the files are.
    pub language: Option<Language>,
    pub preprocessor: Settings,
    pub no_line_markers: bool,
    pub optimize: bool,
    pub debug_info: bool,
    pub pic: bool,
    pub no_warnings: bool,
    pub warnings_are_errors: bool,
}

type Rest<'a> = &'a mut dyn Iterator<Item = OsString>;

impl Options {
    pub fn parse(args: impl Iterator<Item = OsString>) -> Result<Options, String> {
        let (mut args, mut options) = (args.peekable(), Options::default());
        if args.next().is_some_and(|program| Path::new(&program).ends_with("cc")) {
            options.command = Command::Cc;
        }
        let first = args.peek().ok_or(USAGE)?;
        if let Some(&(_, command)) = COMMANDS.iter().find(|(word, _)| first == word) {
            options.command = command;
            args.next();
        }
        while let Some(arg) = args.next() {
            let text = arg.to_string_lossy();
            if !options.switch(&text) && !options.with_value(&arg, &mut args)? {
                options.inputs.push(options.input(&arg)?);
            }
        }
        Ok(options)
    }

    /// Obeys `arg` if it is an option that stands alone.
    fn switch(&mut self, arg: &str) -> bool {
        match arg {
            "-E" => self.stop_at(Stage::Preprocessed),
            "-P" => self.no_line_markers = true,
            "-S" => self.stop_at(Stage::Assembly),
            "-c" => self.stop_at(Stage::Object),
            "-O0" => self.optimize = false,
            "-O" | "-O1" | "-O2" | "-O3" | "-Os" | "-Oz" | "-Og" => self.optimize = true,
            "-g0" => self.debug_info = false,
            "-g" | "-g1" | "-g2" | "-g3" | "-ggdb" | "-ggdb3" => self.debug_info = true,
            "-fPIC" | "-fpic" => self.pic = true,
            "-w" => self.no_warnings = true,
            "-Werror" => self.warnings_are_errors = true,
            "-Wno-error" => self.warnings_are_errors = false,
            _ => return false,
        }
        true
    }

    fn stop_at(&mut self, stage: Stage) {
        self.stop = Some(self.stop.map_or(stage, |earlier| earlier.min(stage)));
    }

    /// Obeys `arg` if it is an option with a value, which is joined to it or comes next.
    fn with_value(&mut self, arg: &OsStr, rest: Rest) -> Result<bool, String> {
        const FLAGS: &[&str] = &["-o", "-x", "-l", "-L", "-D", "-U", "-I"];
        let split =
            |&flag: &&'static str| Some((flag, arg.as_bytes().strip_prefix(flag.as_bytes())?));
        let Some((flag, joined)) = FLAGS.iter().find_map(split) else { return Ok(false) };
        let value = match joined {
            [] => rest.next().ok_or_else(|| complaint(format!("'{flag}' needs a value")))?,
            _ => OsStr::from_bytes(joined).into(),
        };
        match flag {
            "-o" => self.output = Some(value.into()),
            "-D" | "-U" => self.preprocessor.directives.push(directive(flag, value.as_bytes())),
            "-I" => self.preprocessor.folders.push(value.into()),
            "-x" if !joined.is_empty() && !looks_like_option(arg) => return Ok(false),
            "-x" => self.language = language_named(&value)?,
            _ => self.inputs.extend([flag.into(), value].map(Input::Linker)),
        }
        Ok(true)
    }

    fn input(&self, arg: &OsStr) -> Result<Input, String> {
        let only_files = self.command == Command::Cc || self.language.is_some();
        if arg == "-" {
            return Ok(Input::File(arg.into(), self.language.unwrap_or(Language::C)));
        }
        if looks_like_option(arg) || only_files && arg.as_bytes().starts_with(b"-") {
            return Err(complaint(format!("the option '{}' is not supported", arg.display())));
        }
        Ok(match self.language.or(language_of(arg.as_ref())) {
            language if only_files => Input::File(arg.into(), language.unwrap_or(Language::Binary)),
            Some(language) if !arg.as_bytes().contains(&b';') => Input::File(arg.into(), language),
            _ => Input::Text(arg.as_bytes().into()),
        })
    }
}

/// `-DN=6` is `#define N 6`, `-DN` is `#define N 1`, and `-UN` is `#undef N`.
fn directive(flag: &str, value: &[u8]) -> Vec<u8> {
    let line = value.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let mut parts = line.splitn(2, |&byte| byte == b'=');
    let (name, body) = (parts.next().unwrap_or_default(), parts.next().unwrap_or(b"1"));
    if flag == "-D" {
        [b"#define ", name, b" ", body].concat()
    } else {
        [b"#undef ", line].concat()
    }
}

/// Tells `-fsome-option=3` from C text such as `-1+2`, `--1` and `-x+1`.
fn looks_like_option(arg: &OsStr) -> bool {
    let arg = arg.to_string_lossy();
    let name = arg.split(['=', ',']).next().unwrap_or_default();
    name.starts_with('-')
        && name.trim_start_matches('-').starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn language_of(path: &Path) -> Option<Language> {
    let name = path.file_name()?.to_string_lossy();
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    match name.rsplit_once('.')?.1 {
        "c" | "h" => Some(Language::C),
        "i" => Some(Language::Preprocessed),
        "s" => Some(Language::Assembly),
        "o" | "a" | "lo" => Some(Language::Binary),
        _ => unversioned.ends_with(".so").then_some(Language::Binary),
    }
}

fn language_named(name: &OsStr) -> Result<Option<Language>, String> {
    match name.as_bytes() {
        b"c" => Ok(Some(Language::C)),
        b"cpp-output" => Ok(Some(Language::Preprocessed)),
        b"assembler" => Ok(Some(Language::Assembly)),
        b"none" => Ok(None),
        _ => Err(complaint(format!("the language '{}' is not supported", name.display()))),
    }
}
