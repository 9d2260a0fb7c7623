//! Tells what an argument is, once it is known to be no option.
//!
//!     '1+2'        C text
//!     a.c          a file of C
//!     libm.so.6    a file for the linker

use super::options::{Command, Options};
use crate::toolbox::base::message::complaint;
use crate::toolbox::reader::read::Syntax;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Preprocessed,
    ThreeAddress(Syntax),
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

impl Input {
    pub fn for_linker_itself(word: OsString) -> [Input; 2] {
        [Input::Linker("-Xlinker".into()), Input::Linker(word)]
    }

    /// As one word, so that the linker cannot take a name such as `@x` for something else.
    pub fn joined(flag: &str, value: OsString) -> Vec<Input> {
        if value.is_empty() {
            return vec![Input::Linker(flag.into()), Input::Linker(value)];
        }
        let mut option = OsString::from(flag);
        option.push(value);
        vec![Input::Linker(option)]
    }
}

impl Options {
    pub fn input(&self, arg: &OsStr) -> Result<Input, String> {
        let bytes = arg.as_encoded_bytes();
        if arg == "-" {
            return Ok(Input::File(arg.into(), self.language.unwrap_or(Language::C)));
        }
        if looks_like_option(arg) {
            return Err(unsupported(arg));
        }
        // A value for three-address code, such as `a=3`.
        if matches!(self.language, Some(Language::ThreeAddress(_))) && bytes.contains(&b'=') {
            return Ok(Input::Text(bytes.into()));
        }
        let only_files = self.command == Command::Cc || self.language.is_some();
        if only_files && bytes.starts_with(b"-") {
            return Err(unsupported(arg));
        }
        // C text may end like a file's name, as `struct s x; x.c` does.
        let has_semicolon = bytes.contains(&b';');
        if self.language.is_none() && is_foreign(arg.as_ref()) && !has_semicolon {
            let path = arg.display();
            return Err(complaint(format!("{path}: this kind of file is not supported")));
        }
        let language = self.language.or(language_of(arg.as_ref()));
        if only_files {
            return Ok(Input::File(arg.into(), language.unwrap_or(Language::Binary)));
        }
        match language {
            Some(language) if !has_semicolon => Ok(Input::File(arg.into(), language)),
            _ => Ok(Input::Text(bytes.into())),
        }
    }
}

pub fn is_c(input: &Input) -> bool {
    matches!(input, Input::Text(_) | Input::File(_, Language::C | Language::Preprocessed))
}

pub fn is_source(input: &Input) -> bool {
    is_c(input) || is_three_address(input)
}

pub fn is_three_address(input: &Input) -> bool {
    matches!(input, Input::File(_, Language::ThreeAddress(_)))
}

pub fn is_assembly(input: &Input) -> bool {
    matches!(input, Input::File(_, Language::Assembly))
}

pub fn is_binary(input: &Input) -> bool {
    matches!(input, Input::File(_, Language::Binary))
}

/// The input's file name, without its folder and ending.
pub fn stem(input: &Input) -> Option<&Path> {
    path_of(input)?.file_stem().map(Path::new)
}

pub fn path_of(input: &Input) -> Option<&Path> {
    match input {
        Input::File(path, _) if path != "-" => Some(path),
        _ => None,
    }
}

pub fn unsupported(option: &OsStr) -> String {
    complaint(format!("the option '{}' is not supported", option.display()))
}

/// Tells `-fsome-option=3` from C text such as `-1+2`, `--1` and `-x+1`.
pub fn looks_like_option(arg: &OsStr) -> bool {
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
    let (_, ending) = name.rsplit_once('.')?;
    match ending {
        "c" | "h" => Some(Language::C),
        "i" => Some(Language::Preprocessed),
        "tac" | "TAC" => Some(Language::ThreeAddress(Syntax::Tac)),
        "risc" | "RISC" => Some(Language::ThreeAddress(Syntax::Risc)),
        "s" => Some(Language::Assembly),
        "o" | "a" | "lo" => Some(Language::Binary),
        _ if unversioned.ends_with(".so") => Some(Language::Binary),
        _ => None,
    }
}

/// Whether the file is in a language that the linker's driver would compile behind our back.
fn is_foreign(path: &Path) -> bool {
    const ENDINGS: &str = "S sx C cc cp cpp cxx c++ hpp ii m mm f F f90 d go";
    path.extension().is_some_and(|ending| ENDINGS.split(' ').any(|known| ending == known))
}

pub fn language_named(name: &OsStr) -> Result<Option<Language>, String> {
    match name.as_encoded_bytes() {
        b"c" => Ok(Some(Language::C)),
        b"cpp-output" => Ok(Some(Language::Preprocessed)),
        b"tac" => Ok(Some(Language::ThreeAddress(Syntax::Tac))),
        b"risc" => Ok(Some(Language::ThreeAddress(Syntax::Risc))),
        b"assembler" => Ok(Some(Language::Assembly)),
        b"none" => Ok(None),
        _ => Err(complaint(format!("the language '{}' is not supported", name.display()))),
    }
}
