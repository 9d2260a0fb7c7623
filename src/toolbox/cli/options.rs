//! Reads the command line.
//!
//!     minic -O2 '-1+2' util.o -lm -o prog       an option, C text, a file, and two more options

use super::{commands::SUBCOMMANDS, depend, flags, help};
use crate::alloc_regs::POOL;
use crate::toolbox::base::message::complaint;
use crate::toolbox::build::settings::Settings;
use crate::toolbox::front::preprocess;
use crate::toolbox::opt;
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

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Preprocessed,
    ThreeAddress,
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
    position_macros: String,
    /// Whether to compile for the teaching machine.
    pub risc: bool,
    /// Whether to colour messages, if the command line says.
    pub colour: Option<bool>,
}

type Rest<'a> = &'a mut dyn Iterator<Item = OsString>;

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
        if self.inputs.iter().any(super::driver::is_three_address) {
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

    /// Obeys `arg` if it is an option that stands alone.
    fn switch(&mut self, arg: &str) -> bool {
        match arg {
            "-E" => self.stop_at(Stage::Preprocessed),
            "-P" => self.no_line_markers = true,
            "-S" => self.stop_at(Stage::Assembly),
            "-c" => self.stop_at(Stage::Object),
            "-O0" | "-O" | "-O1" | "-O2" | "-O3" | "-Os" | "-Oz" | "-Og" => {
                (self.build.optimize, self.has_level) = (arg != "-O0", true)
            }
            "-g0" => self.build.debug.is_wanted = false,
            "-g" | "-g1" | "-g2" | "-g3" | "-ggdb" | "-ggdb3" => self.build.debug.is_wanted = true,
            "-gdwarf" => self.build.debug.is_wanted = true,
            "-gdwarf-2" | "-gdwarf-3" | "-gdwarf-4" | "-gdwarf-5" => {
                self.build.debug.is_wanted = true;
                self.build.debug.dwarf_version = arg.chars().last();
            }
            "-fasynchronous-unwind-tables" => self.build.unwind.asynchronous = Some(true),
            "-fno-asynchronous-unwind-tables" => self.build.unwind.asynchronous = Some(false),
            "-funwind-tables" => self.build.unwind.plain = true,
            "-fno-unwind-tables" => self.build.unwind.plain = false,
            "-fexceptions" => self.build.unwind.exceptions = true,
            "-fno-exceptions" => self.build.unwind.exceptions = false,
            "-fverbose-asm" | "-fno-verbose-asm" => self.build.verbose_asm = arg == "-fverbose-asm",
            "-fPIC" | "-fpic" => {
                self.build.pic = true;
                self.position_macros = flags::position_macros(arg);
            }
            // All of minic's code can be loaded anywhere, so these only say that it can.
            "-fPIE" | "-fpie" => self.position_macros = flags::position_macros(arg),
            "-fno-PIE" | "-fno-pie" if self.build.pic => {}
            "-fno-PIC" | "-fno-pic" | "-fno-PIE" | "-fno-pie" => {
                self.build.pic = false;
                self.position_macros.clear();
            }
            // This is all that libtool says to an unknown compiler about code for a shared library.
            "-DPIC" => {
                self.preprocessor.directives.push("#define PIC 1".into());
                return self.build.pic || self.switch("-fPIC");
            }
            _ if let Some(asked) = crate::toolbox::report::colour::asked(arg) => {
                self.colour = asked
            }
            _ if let Some(protect) = crate::toolbox::x86::canary::Protect::named(arg) => {
                self.build.protect = protect
            }
            "-fstack-clash-protection" => self.build.has_probes = true,
            "-fno-stack-clash-protection" => self.build.has_probes = false,
            _ if let Some(checks) = crate::toolbox::x86::landings::Checks::named(arg) => {
                self.build.checks = checks
            }
            "-fsyntax-only" => self.stop_at(Stage::Checked),
            "-nostdinc" => self.preprocessor.no_system_folders = true,
            "-pthread" => {
                self.preprocessor.directives.push("#define _REENTRANT 1".into());
                self.inputs.push(Input::Linker(arg.into()));
            }
            "-MD" | "-MMD" => {
                (self.depend.wanted, self.depend.with_system_headers) = (true, arg == "-MD")
            }
            "-M" | "-MM" => {
                self.depend.alone = true;
                return self.switch("-E") && self.switch(&format!("{arg}D"));
            }
            "-MP" => self.depend.phony = true,
            "-ansi" => return self.switch("-std=c89"),
            "-v" => self.verbose = true,
            "-h" | "--help" => {
                self.answer = Some(String::from(match self.command {
                    Command::Compile => help::COMPILE,
                    Command::Cc => help::CC,
                    Command::Other(index) => SUBCOMMANDS[index].help,
                }))
            }
            "--version" => self.answer = Some(VERSION.into()),
            "-dumpversion" => self.answer = Some(env!("CARGO_PKG_VERSION").into()),
            "-dumpmachine" => self.answer = Some("x86_64-linux-gnu".into()),
            _ if let Some(pass) =
                arg.strip_prefix("-fno-").or(arg.strip_prefix("-f")).and_then(opt::named) =>
            {
                self.build.pass_switches.push((pass.name, !arg.starts_with("-fno-")))
            }
            _ if let Some(standard) = arg.strip_prefix("-std=").and_then(flags::standard) => {
                self.build.linkage.is_before_c99 = !standard.contains("#define __STDC_VERSION__");
                self.build.is_strict = standard.contains("__STRICT_ANSI__");
                self.standard = standard;
            }
            _ if let Some(pair) = arg.strip_prefix("-fdebug-prefix-map=") => {
                return self.build.debug.prefixes.add(pair);
            }
            _ if let Some(pair) = arg.strip_prefix("-fmacro-prefix-map=") => {
                return self.preprocessor.prefixes.add(pair);
            }
            _ if let Some(pair) = arg.strip_prefix("-ffile-prefix-map=") => {
                return self.build.debug.prefixes.add(pair) && self.preprocessor.prefixes.add(pair);
            }
            _ if let Some(list) = arg.strip_prefix("-Wa,") => {
                self.for_assembler.extend(list.split(',').map(String::from));
            }
            _ if !looks_like_option(arg.as_ref()) => return false,
            _ => {
                return self.build.warnings.obey(arg)
                    || self.build.linkage.obey(arg)
                    || flags::is_harmless(arg);
            }
        }
        true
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

    fn stop_at(&mut self, stage: Stage) {
        self.stop = Some(self.stop.map_or(stage, |earlier| earlier.min(stage)));
    }

    /// Obeys `arg` if it is an option with a value, which is joined to it or comes next.
    fn with_value(&mut self, arg: &OsStr, rest: Rest) -> Result<bool, String> {
        const FLAGS: &str = "--target= --target --regs= --regs -o -x -l -L -D -U -I \
            -iquote -isystem -idirafter -include -Xlinker -MF -MT -MQ";
        let split =
            |flag: &'static str| Some((flag, arg.as_bytes().strip_prefix(flag.as_bytes())?));
        let Some((flag, joined)) = FLAGS.split(' ').find_map(split) else { return Ok(false) };
        let value = match joined {
            [] => rest.next().ok_or_else(|| complaint(format!("'{flag}' needs a value")))?,
            _ => OsStr::from_bytes(joined).into(),
        };
        match flag {
            "--regs" | "--regs=" => {
                let count = value
                    .to_str()
                    .and_then(|count| count.parse().ok())
                    .and_then(|count| POOL.len().checked_sub(count));
                self.build.withheld_registers =
                    count.ok_or_else(|| complaint("'--regs' takes a number from 0 to 8"))?;
            }
            "--target" | "--target=" if value == "risc" || value == "x86-64" => {
                self.risc = value == "risc"
            }
            "--target" | "--target=" => return Err(complaint("'--target' takes x86-64 or risc")),
            "-o" => self.output = Some(value.into()),
            "-D" | "-U" => self.preprocessor.directives.push(directive(flag, value.as_bytes())),
            "-I" => self.preprocessor.folders.push(value.into()),
            "-iquote" => self.preprocessor.quote_folders.push(value.into()),
            "-isystem" => self.preprocessor.system_folders.push(value.into()),
            "-idirafter" => self.preprocessor.last_folders.push(value.into()),
            "-include" => self.preprocessor.first_headers.push(value.into()),
            "-MF" => self.depend.file = Some(value.into()),
            "-MT" => self.depend.targets.push(value.into_encoded_bytes()),
            "-MQ" => self.depend.targets.push(depend::escape(value.as_ref())),
            "-x" if !joined.is_empty() && !looks_like_option(arg) => return Ok(false),
            "-x" => self.language = language_named(&value)?,
            // Joined, so that the linker cannot take a name such as `@x` for something else.
            "-l" | "-L" if !value.is_empty() => {
                self.inputs.push(Input::Linker([flag.as_ref(), &*value].into_iter().collect()));
            }
            _ => self.inputs.extend([flag.into(), value].map(Input::Linker)),
        }
        Ok(true)
    }

    fn input(&self, arg: &OsStr) -> Result<Input, String> {
        let only_files = self.command == Command::Cc || self.language.is_some();
        if arg == "-" {
            return Ok(Input::File(arg.into(), self.language.unwrap_or(Language::C)));
        }
        if self.language == Some(Language::ThreeAddress)
            && !looks_like_option(arg)
            && arg.as_bytes().contains(&b'=')
        {
            return Ok(Input::Text(arg.as_bytes().into()));
        }
        if looks_like_option(arg) || only_files && arg.as_bytes().starts_with(b"-") {
            return Err(unsupported(arg));
        }
        if self.language.is_none() && is_foreign(arg.as_ref()) && !arg.as_bytes().contains(&b';') {
            return Err(complaint(format!(
                "{}: this kind of file is not supported",
                arg.display()
            )));
        }
        Ok(match self.language.or(language_of(arg.as_ref())) {
            language if only_files => Input::File(arg.into(), language.unwrap_or(Language::Binary)),
            Some(language) if !arg.as_bytes().contains(&b';') => Input::File(arg.into(), language),
            _ => Input::Text(arg.as_bytes().into()),
        })
    }
}

fn unsupported(option: &OsStr) -> String {
    complaint(format!("the option '{}' is not supported", option.display()))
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
    // The only plus signs in an option's name are those of `-Wc++-compat` and its kin.
    let arg = arg.to_string_lossy().replace("c++", "c");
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
        "tac" | "TAC" => Some(Language::ThreeAddress),
        "s" => Some(Language::Assembly),
        "o" | "a" | "lo" => Some(Language::Binary),
        _ => unversioned.ends_with(".so").then_some(Language::Binary),
    }
}

/// Whether the file is in a language that the linker's driver would compile behind our back.
fn is_foreign(path: &Path) -> bool {
    const ENDINGS: &str = "S sx C cc cp cpp cxx c++ hpp ii m mm f F f90 d go";
    path.extension().is_some_and(|ending| ENDINGS.split(' ').any(|known| ending == known))
}

fn language_named(name: &OsStr) -> Result<Option<Language>, String> {
    match name.as_bytes() {
        b"c" => Ok(Some(Language::C)),
        b"cpp-output" => Ok(Some(Language::Preprocessed)),
        b"tac" => Ok(Some(Language::ThreeAddress)),
        b"assembler" => Ok(Some(Language::Assembly)),
        b"none" => Ok(None),
        _ => Err(complaint(format!("the language '{}' is not supported", name.display()))),
    }
}
